#include "utils/device/allocations.h"

#include <search.h>
#include <stdlib.h>

#include "utils/base/lock.h"
#include "utils/device/command.h"
#include "utils/record/session.h"

struct range {
	uintptr_t start;
	size_t size;
};

static void *device_memory, *pinned_memory;

/* Ranges that overlap compare equal. */
static int compare(const void *left, const void *right)
{
	const struct range *a = left;
	const struct range *b = right;

	if (a->start < b->start)
		return b->start - a->start < a->size ? 0 : -1;
	return a->start - b->start < b->size ? 0 : 1;
}

static void remove_overlaps(void **tree, struct range range)
{
	for (struct range **node; (node = tfind(&range, tree, compare));) {
		struct range *found = *node;

		tdelete(found, tree, compare);
		free(found);
	}
}

static void add(void **tree, const void *start, size_t size)
{
	struct range *range = size ? malloc(sizeof(*range)) : NULL;

	if (!range)
		return;
	*range = (struct range){ (uintptr_t)start, size };
	tracer_lock();
	/* Memory can go with its context, without a call that frees it. */
	remove_overlaps(tree, *range);
	if (!tsearch(range, tree, compare))
		free(range);
	tracer_unlock();
}

static void remove_around(void **tree, const void *start)
{
	tracer_lock();
	remove_overlaps(tree, (struct range){ (uintptr_t)start, 1 });
	tracer_unlock();
}

static size_t size_around(void **tree, const void *address)
{
	struct range byte = { (uintptr_t)address, 1 };

	tracer_lock();

	struct range **node = tfind(&byte, tree, compare);
	size_t size = node ? (*node)->size : 0;

	tracer_unlock();
	return size;
}

void allocations_add(const void *start, size_t size)
{
	add(&device_memory, start, size);
}

void allocations_remove(const void *start)
{
	remove_around(&device_memory, start);
}

size_t allocations_size_around(const void *address)
{
	return size_around(&device_memory, address);
}

void allocations_add_pinned(const void *start, size_t size)
{
	if (session_keeps_events)
		add(&pinned_memory, start, size);
}

void allocations_remove_pinned(const void *start)
{
	if (session_keeps_events)
		remove_around(&pinned_memory, start);
}

bool allocations_is_pinned(const void *address)
{
	return size_around(&pinned_memory, address);
}

enum direction allocations_direction(const void *source, const void *destination)
{
	return direction_between(allocations_size_around(source),
				 allocations_size_around(destination));
}
