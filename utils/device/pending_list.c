#include "utils/device/pending_list.h"

#include <stdlib.h>

#include "utils/base/forks.h"
#include "utils/base/handle_map.h"
#include "utils/record/backend.h"

#define MAX_SPARE 4096

static struct pending_queue **active_queues;
static size_t active_count; /* also read without the lock */
static size_t active_capacity;
static struct handle_map by_shared_event;
static struct pool spare;

static bool reserve_active_place(void)
{
	if (active_count < active_capacity)
		return true;

	size_t capacity = active_capacity * 2 + 8;
	void *larger = reallocarray(active_queues, capacity, sizeof(struct pending_queue *));

	if (larger) {
		active_queues = larger;
		active_capacity = capacity;
	}
	return larger;
}

static void activate(struct pending_queue *queue)
{
	queue->active_index = active_count;
	active_queues[active_count] = queue;
	__atomic_store_n(&active_count, active_count + 1, __ATOMIC_RELAXED);
}

static void deactivate(struct pending_queue *queue)
{
	struct pending_queue *moved = active_queues[active_count - 1];

	moved->active_index = queue->active_index;
	active_queues[moved->active_index] = moved;
	__atomic_store_n(&active_count, active_count - 1, __ATOMIC_RELAXED);
}

static struct pending *new_pending(void)
{
	struct pending *pending = pool_take(&spare);

	return pending ? pending : malloc(sizeof(*pending));
}

struct pending *pending_list_append(struct pending_queue *queue, const struct timer *timer)
{
	struct pending *pending = reserve_active_place() ? new_pending() : NULL;

	if (!pending || (timer->shared &&
			 !handle_map_put(&by_shared_event, (uintptr_t)timer->event, pending))) {
		free(pending);
		return NULL;
	}
	if (!queue->first)
		activate(queue);
	/* Field by field: clearing the whole first showed in profiles. */
	pending->previous = queue->last;
	pending->next = NULL;
	pending->queue = queue;
	pending->timer = *timer;
	pending->pollers = 0;
	pending->recorded = false;
	*(queue->last ? &queue->last->next : &queue->first) = pending;
	queue->last = pending;
	timer->runtime->users++;
	return pending;
}

void pending_list_remove(struct pending *pending)
{
	struct pending_queue *queue = pending->queue;

	*(pending->previous ? &pending->previous->next : &queue->first) = pending->next;
	*(pending->next ? &pending->next->previous : &queue->last) = pending->previous;
	if (!queue->first)
		deactivate(queue);
	if (pending->timer.shared)
		handle_map_remove(&by_shared_event, (uintptr_t)pending->timer.event);
}

void pending_list_recycle(struct pending *pending)
{
	pending->timer.runtime->users--;
	if (spare.count == MAX_SPARE)
		free(pending);
	else
		pool_put(&spare, &pending->link);
}

struct pending *pending_list_find(const void *shared_event)
{
	return handle_map_get(&by_shared_event, (uintptr_t)shared_event);
}

size_t pending_list_queue_count(void)
{
	return __atomic_load_n(&active_count, __ATOMIC_RELAXED);
}

struct pending_queue *pending_list_queue(size_t index)
{
	return active_queues[index];
}

/*
 * The events are not released: a runtime cannot be trusted after a fork. They stay reachable, or a
 * leak checker in the child would blame the application for them.
 */
static void reset_in_child(void)
{
	static struct pending *volatile inherited;

	for (size_t i = 0; i < active_count; i++) {
		active_queues[i]->last->next = inherited;
		inherited = active_queues[i]->first;
		active_queues[i]->first = active_queues[i]->last = NULL;
	}
	active_count = 0;
	fork_abandon_map(&by_shared_event);
}
RESET_AFTER_FORK(reset_in_child);
