#include "utils/device/pending.h"

#include <limits.h>
#include <stdlib.h>

#include "utils/base/handle_map.h"
#include "utils/base/lock.h"
#include "utils/device/devices.h"
#include "utils/device/drain.h"
#include "utils/intercept/guard.h"
#include "utils/intercept/runtime.h"
#include "utils/record/command_rows.h"
#include "utils/record/row.h"

/* A program that never waits is harvested at every so many submissions. */
#define HARVEST_PERIOD 32
/* How many unfinished commands an ordinary harvest looks past on an out-of-order queue. */
#define USUAL_PATIENCE 64
#define MAX_SPARE 4096

/*
 * The lock is dropped around a poll. Several threads may poll one command, so that none returns
 * from a wait before its commands are counted: the first to see the end records it, the last frees
 * it.
 */
struct pending {
	struct pending *previous;
	struct pending *next;
	struct pending_queue *queue;
	struct timer timer;
	struct counter_row *row;
	struct device *device;
	uint64_t submit_ticks;
	unsigned pollers;
	bool recorded;
};

static struct pending_queue **active_queues;
static size_t active_count;
static size_t active_capacity;
static struct handle_map by_shared_event;
static struct pending *spare;
static unsigned spare_count;
static unsigned submissions;

static bool activate(struct pending_queue *queue)
{
	if (queue->active_position)
		return true;
	if (active_count == active_capacity) {
		size_t capacity = active_capacity * 2 + 8;
		void *larger =
			reallocarray(active_queues, capacity, sizeof(struct pending_queue *));

		if (!larger)
			return false;
		active_queues = larger;
		active_capacity = capacity;
	}
	active_queues[active_count] = queue;
	queue->active_position = active_count + 1;
	__atomic_store_n(&active_count, active_count + 1, __ATOMIC_RELAXED);
	return true;
}

static void deactivate(struct pending_queue *queue)
{
	struct pending_queue *moved = active_queues[active_count - 1];

	active_queues[queue->active_position - 1] = moved;
	moved->active_position = queue->active_position;
	queue->active_position = 0;
	__atomic_store_n(&active_count, active_count - 1, __ATOMIC_RELAXED);
}

static struct pending *append(struct pending_queue *queue, const struct timer *timer)
{
	struct pending *pending = spare;

	if (pending) {
		spare = pending->next;
		spare_count--;
	} else {
		pending = malloc(sizeof(*pending));
	}
	if (!pending || !activate(queue) ||
	    (timer->shared &&
	     !handle_map_put(&by_shared_event, (uintptr_t)timer->event, pending))) {
		if (!queue->first && queue->active_position)
			deactivate(queue);
		free(pending);
		return NULL;
	}
	*pending = (struct pending){ .previous = queue->last, .queue = queue, .timer = *timer };
	*(queue->last ? &queue->last->next : &queue->first) = pending;
	queue->last = pending;
	timer->runtime->users++;
	return pending;
}

static void take_out(struct pending *pending)
{
	struct pending_queue *queue = pending->queue;

	*(pending->previous ? &pending->previous->next : &queue->first) = pending->next;
	*(pending->next ? &pending->next->previous : &queue->last) = pending->previous;
	if (!queue->first)
		deactivate(queue);
	if (pending->timer.shared)
		handle_map_remove(&by_shared_event, (uintptr_t)pending->timer.event);
}

/*
 * Polls one command, with the lock held on entry and return. A command that is done with goes onto
 * `finished`. `next` receives its successor, which is valid until the lock is dropped again.
 */
static bool poll_command(struct pending *pending, struct pending **next, struct pending **finished)
{
	const struct timer *timer = &pending->timer;
	struct interval work;

	pending->pollers++;
	tracer_unlock();

	const struct binding *guard = guard_raise(timer->runtime->backend);
	enum poll_result result =
		timer->ops->poll(timer->runtime, timer->event, pending->submit_ticks, &work);

	guard_restore(timer->runtime->backend, guard);
	tracer_lock();
	if (result == POLL_TIMED && !pending->recorded) {
		row_add(pending->row, work.end - work.start);
		device_add_work(pending->device, work, pending->submit_ticks);
	}
	pending->recorded |= result != POLL_RUNNING;
	*next = pending->next;
	if (--pending->pollers == 0 && pending->recorded) {
		take_out(pending);
		pending->next = *finished;
		*finished = pending;
	}
	return result != POLL_RUNNING;
}

static void release_event(const struct timer *timer)
{
	const struct binding *guard = guard_raise(timer->runtime->backend);

	timer->ops->release(timer->runtime, timer->event);
	guard_restore(timer->runtime->backend, guard);
}

static void unlock_and_release(struct pending *finished)
{
	tracer_unlock();
	if (!finished)
		return;
	for (struct pending *pending = finished; pending; pending = pending->next)
		release_event(&pending->timer);
	tracer_lock();
	while (finished) {
		struct pending *pending = finished;

		finished = pending->next;
		pending->timer.runtime->users--;
		if (spare_count < MAX_SPARE) {
			pending->next = spare;
			spare = pending;
			spare_count++;
		} else {
			free(pending);
		}
	}
	tracer_unlock();
}

static void poll_queue(struct pending_queue *queue, unsigned patience, struct pending **finished)
{
	/* A runtime may run a callback with other events locked, and polling those would deadlock.
	 */
	if (guard_callback_depth)
		return;
	if (!queue->out_of_order)
		patience = 1;
	for (struct pending *pending = queue->first; pending && patience;)
		patience -= !poll_command(pending, &pending, finished);
}

/* Downwards, because a queue that empties meanwhile is replaced by the last one. */
static void poll_backend(const struct backend *backend, unsigned patience,
			 struct pending **finished)
{
	for (size_t i = active_count; i > 0; i = i - 1 < active_count ? i - 1 : active_count) {
		struct pending_queue *queue = active_queues[i - 1];

		if (!backend || queue->first->timer.runtime->backend == backend)
			poll_queue(queue, patience, finished);
	}
}

void pending_submit(struct pending_queue *queue, const struct command *command,
		    const struct timer *timer)
{
	struct pending *finished = NULL;

	drain_expect_work();
	tracer_lock();

	struct counter_row *row = command_row(RECORD_COMMANDS, command);
	struct pending *pending = row ? append(queue, timer) : NULL;

	if (row)
		row->submitted++;
	if (!pending) {
		tracer_unlock();
		release_event(timer);
		return;
	}
	pending->row = row;
	pending->device = command->device;
	pending->submit_ticks = command->submit_ticks;
	if (timer->already_waited)
		poll_command(pending, &pending, &finished);
	if (++submissions % HARVEST_PERIOD == 0)
		poll_backend(command->backend, USUAL_PATIENCE, &finished);
	unlock_and_release(finished);
}

void pending_harvest_event(const void *shared_event)
{
	struct pending *finished = NULL;

	tracer_lock();

	struct pending *pending = handle_map_get(&by_shared_event, (uintptr_t)shared_event);

	if (pending)
		poll_command(pending, &pending, &finished);
	unlock_and_release(finished);
}

void pending_harvest_queue(struct pending_queue *queue)
{
	struct pending *finished = NULL;

	tracer_lock();
	poll_queue(queue, USUAL_PATIENCE, &finished);
	unlock_and_release(finished);
}

static void harvest(const struct backend *backend, unsigned patience)
{
	struct pending *finished = NULL;

	if (!pending_any())
		return;
	tracer_lock();
	poll_backend(backend, patience, &finished);
	unlock_and_release(finished);
}

void pending_harvest_backend(const struct backend *backend)
{
	harvest(backend, USUAL_PATIENCE);
}

void pending_harvest_thoroughly(const struct backend *backend)
{
	harvest(backend, UINT_MAX);
}

bool pending_any(void)
{
	return __atomic_load_n(&active_count, __ATOMIC_RELAXED);
}

bool pending_holds_event(const void *shared_event)
{
	tracer_lock();

	bool held = handle_map_get(&by_shared_event, (uintptr_t)shared_event);

	tracer_unlock();
	return held;
}

/* The events are not released: a runtime cannot be trusted after a fork. */
void pending_leave_to_parent(void)
{
	while (active_count) {
		struct pending_queue *queue = active_queues[0];

		queue->first = queue->last = NULL;
		deactivate(queue);
	}
	by_shared_event = (struct handle_map){ NULL, 0, 0 };
}
