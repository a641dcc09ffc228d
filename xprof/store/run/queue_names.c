#include "xprof/store/run/queue_names.h"

struct named_queue {
	struct queue_name_record record;
	const char *name;
};

/* Of one handle, oldest first. */
typedef ARRAY(struct named_queue) queue_list;

void queue_names_add(struct run *run, uint32_t pid, const struct queue_name_record *record,
		     const char *name)
{
	run->queue_names.value_size = sizeof(queue_list);

	queue_list *queues = index_get(&run->queue_names, INDEX_KEY(NULL, pid, record->queue));

	ARRAY_APPEND(*queues, (struct named_queue){ *record, name });
}

static const struct named_queue *queue_at(const struct run *run, uint32_t pid, uint64_t handle,
					  uint64_t ticks)
{
	const queue_list *queues = index_find(&run->queue_names, INDEX_KEY(NULL, pid, handle));
	size_t low = 0;

	for (size_t high = queues ? queues->count : 0; low < high;) {
		size_t middle = (low + high) / 2;

		if (queues->items[middle].record.since_ticks <= ticks)
			low = middle + 1;
		else
			high = middle;
	}

	const struct named_queue *queue = low ? &queues->items[low - 1] : NULL;

	return queue && (!queue->record.until_ticks || ticks < queue->record.until_ticks) ? queue
											  : NULL;
}

const char *queue_names_find(const struct run *run, uint32_t pid, uint64_t handle, uint64_t ticks)
{
	const struct named_queue *queue = queue_at(run, pid, handle, ticks);

	if (queue && !queue->name)
		queue = queue_at(run, pid, queue->record.same_as, ticks);
	return queue ? queue->name : NULL;
}
