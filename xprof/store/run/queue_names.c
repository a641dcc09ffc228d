#include "xprof/store/run/queue_names.h"

struct named_queue {
	struct queue_name_record record;
	const char *name;
};

/* Of one handle, oldest first. */
typedef ARRAY(struct named_queue) queue_list;

static queue_list *queues_with(const struct run *run, uint32_t pid, uint64_t handle)
{
	return index_get(run->queue_names, &(struct index_key){ { pid, handle }, NULL });
}

void queue_names_add(struct run *run, uint32_t pid, const struct queue_name_record *record,
		     const char *name)
{
	if (!run->queue_names) {
		run->queue_names = allocate(sizeof(*run->queue_names));
		run->queue_names->value_size = sizeof(queue_list);
	}

	queue_list *queues = queues_with(run, pid, record->queue);

	ARRAY_APPEND(*queues, (struct named_queue){ *record, name });
}

static const struct named_queue *queue_at(const queue_list *queues, uint64_t ticks)
{
	size_t low = 0;

	for (size_t high = queues->count; low < high;) {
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
	const struct named_queue *queue =
		run->queue_names ? queue_at(queues_with(run, pid, handle), ticks) : NULL;

	if (queue && !queue->name)
		queue = queue_at(queues_with(run, pid, queue->record.same_as), ticks);
	return queue ? queue->name : NULL;
}
