#include "utils/record/queue_names.h"

#include <errno.h>

#include "utils/base/forks.h"
#include "utils/base/handle_map.h"
#include "utils/base/lock.h"
#include "utils/record/counter_file.h"
#include "utils/record/names.h"
#include "utils/record/session.h"

/* Of handles, and of records, which must not take the room of counters. */
#define MAX_QUEUES 65536

struct queue {
	uint64_t since_ticks; /* when the last one with its handle ended */
	struct queue_name_record *record;
};

static struct handle_map queues;
static unsigned record_count;

static struct queue *find(const void *handle)
{
	if (!handle || !session_keeps_events)
		return NULL;
	return queues.count < MAX_QUEUES
		       ? handle_map_get_or_make(&queues, (uintptr_t)handle, sizeof(struct queue))
		       : handle_map_get(&queues, (uintptr_t)handle);
}

/* A new name is a new record, since a record may refer only to earlier ones. */
static void store(const void *handle, const char *name, const void *same_as)
{
	int saved_errno = errno;

	tracer_lock();

	struct queue *queue = record_count < MAX_QUEUES ? find(handle) : NULL;
	uint32_t offset = queue && name ? name_offset(name_intern_annotation(name)) : 0;

	if (queue && (offset || same_as) && (!queue->record || queue->record->name != offset)) {
		struct queue_name_record record = { .name = offset,
						    .queue = (uintptr_t)handle,
						    .same_as = (uintptr_t)same_as,
						    .since_ticks = queue->since_ticks };

		queue->record =
			counter_file_append(RECORD_QUEUE_NAME, &record, sizeof(record), NULL, 0);
		record_count++;
	}
	tracer_unlock();
	errno = saved_errno;
}

void queue_name_set(const void *queue, const char *name)
{
	store(queue, name, NULL);
}

void queue_name_as_default(const void *queue)
{
	store(queue, NULL, DEFAULT_QUEUES);
}

void queue_name_end(const void *handle)
{
	int saved_errno = errno;

	tracer_lock();

	struct queue *queue = find(handle);

	if (queue) {
		queue->since_ticks = session_ticks();
		if (queue->record)
			queue->record->until_ticks = queue->since_ticks;
		queue->record = NULL;
	}
	tracer_unlock();
	errno = saved_errno;
}

/* Only its address matters. The C library gives an ended thread's storage to a new one. */
const void *queue_of_this_thread(void)
{
	static THREAD_LOCAL char own;

	return &own;
}

static void reset_in_child(void)
{
	fork_abandon_map(&queues);
	record_count = 0;
}
RESET_AFTER_FORK(reset_in_child);
