#include "utils/annotate/labelled_memory.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/param.h>

#include "utils/base/forks.h"
#include "utils/base/handle_map.h"
#include "utils/base/lock.h"
#include "utils/record/counter_file.h"
#include "utils/record/loss.h"
#include "utils/record/names.h"
#include "utils/toggle/toggle.h"

struct memory_label {
	uint64_t held;
	struct labelled_memory_record *record; /* NULL until it is used while recording is on */
};

struct block {
	struct memory_label *label;
	uint64_t bytes;
};

static struct handle_map labels;  /* by name */
static struct handle_map blocks;  /* by address */
static struct block *spare_block; /* saves a malloc() where temporaries come and go */

static void count(struct memory_label *label, const char *source, struct name *name, uint64_t bytes)
{
	if (!label->record) {
		const struct labelled_memory_record record = {
			.backend = name_offset(name_intern_api(source)),
			.name = name_offset(name),
		};

		if (record.backend && record.name)
			label->record = counter_file_append(RECORD_LABELLED_MEMORY, &record,
							    sizeof(record), NULL, 0);
	}
	if (!label->record) {
		counter_file_count_loss();
		return;
	}
	label->record->peak = MAX(label->record->peak, label->held);
	label->record->bytes += bytes;
	label->record->allocations++;
}

static void release(const void *address)
{
	struct block *block = address ? handle_map_remove(&blocks, (uintptr_t)address) : NULL;

	if (!block)
		return;
	block->label->held -= block->bytes;
	free(spare_block);
	spare_block = block;
}

static bool hold(struct memory_label *label, const void *address, uint64_t bytes)
{
	/* What had the address before went in a way not seen. */
	release(address);

	spare_block = spare_block ?: malloc(sizeof(*spare_block));
	if (!spare_block || !handle_map_put(&blocks, (uintptr_t)address, spare_block))
		return false;
	*spare_block = (struct block){ label, bytes };
	spare_block = NULL;
	label->held += bytes;
	return true;
}

void labelled_memory_add(const char *source, const char *text, const void *address, uint64_t bytes)
{
	int saved_errno = errno;
	struct name *name = name_intern_annotation(text);
	bool is_on = toggle_is_on();

	tracer_lock();

	struct memory_label *label =
		handle_map_get_or_make(&labels, (uintptr_t)name, sizeof(*label));

	if (!label || (address && !hold(label, address, bytes)))
		loss_count(LOSS_MEMORY, 0);
	else if (is_on)
		count(label, source, name, bytes);
	tracer_unlock();
	errno = saved_errno;
}

void labelled_memory_remove(const void *address)
{
	int saved_errno = errno;

	tracer_lock();
	release(address);
	tracer_unlock();
	errno = saved_errno;
}

static void reset_in_child(void)
{
	fork_abandon_map(&labels);
	fork_abandon_map(&blocks);
	fork_abandon(spare_block);
	spare_block = NULL;
}
RESET_AFTER_FORK(reset_in_child);
