/*
 * The lock is dropped while commands are polled. Several threads may poll one command, so that none
 * returns from a wait before its commands are counted: the first to see the end records it, and the
 * last to leave it frees it.
 */
#include "utils/device/pending.h"

#include "utils/base/lock.h"
#include "utils/device/command_notices.h"
#include "utils/device/drain.h"
#include "utils/device/filter.h"
#include "utils/device/pending_list.h"
#include "utils/device/transfer_hashes.h"
#include "utils/record/guard.h"
#include "utils/record/session.h"

/* For a program that never waits, times are collected at every so many submissions. */
#define POLL_PERIOD 256
#define THOROUGH_PERIOD 65536
/* How many unfinished commands a usual poll skips on an out-of-order queue. */
#define USUALLY_SKIPPED 64
/* Each submission adds to a budget for skipping more. Without one, many waits on a long queue would
 * take quadratic time. */
#define BUDGET_PER_SUBMISSION 16
#define MAX_BUDGET (1u << 20)
#define BATCH_SIZE 32
/* With more busy queues than this, only some are polled: see poll_some(). */
#define FEW_QUEUES 32
#define RECENT_QUEUES 4
#define MAX_EMPTY_POLLS 6

/* How far an out-of-order queue is polled behind its unfinished commands. */
enum poll_depth { DEPTH_USUAL, DEPTH_BY_BUDGET, DEPTH_ALL };

static unsigned skip_budget;
static struct pending_queue *recent[RECENT_QUEUES];
static unsigned newest;
static int deadlock_risks[BACKEND_COUNT];

struct poll {
	struct pending *pending;
	enum poll_result result;
	struct device_times times;
};

static bool poll_one(struct poll *poll, bool likely_finished)
{
	const struct timer *timer = &poll->pending->timer;

	poll->times.start_ticks = 0;
	poll->times.ran_alone = false;
	poll->result =
		timer->ops->poll(timer->runtime, timer->event, poll->pending->submission.ticks,
				 likely_finished, &poll->times);
	return poll->result != POLL_RUNNING;
}

/* Returns how many are unfinished. On an in-order queue the last one tells much about the rest. */
static unsigned poll_all(struct poll *polls, unsigned count, bool out_of_order)
{
	const struct timer *timer = &polls[0].pending->timer;
	const struct backend *backend = timer->runtime->backend;
	const struct binding *guard = guard_raise(backend);

	if (timer->ops->begin_polls)
		timer->ops->begin_polls(timer->event);

	bool last_finished = poll_one(&polls[count - 1], false);
	unsigned unfinished = !last_finished;

	for (unsigned i = 0; i < count - 1; i++) {
		if (poll_one(&polls[i], last_finished && !out_of_order))
			continue;
		unfinished++;
		if (!out_of_order && !last_finished)
			break;
	}
	if (timer->ops->end_polls)
		timer->ops->end_polls(timer->event);
	guard_restore(backend, guard);
	return unfinished;
}

/* A command that is done with goes onto `finished`. */
static void record_result(const struct poll *poll, struct pending **finished)
{
	struct pending *pending = poll->pending;

	if (poll->result == POLL_TIMED && !pending->recorded)
		submission_finish(&pending->submission, &poll->times);
	pending->recorded |= poll->result != POLL_RUNNING;
	if (--pending->pollers == 0 && pending->recorded) {
		pending_list_remove(pending);
		pending->next = *finished;
		*finished = pending;
	}
}

/*
 * Polls up to `limit` commands from `*cursor` on, and moves the cursor past them. The lock is held
 * on entry and on return. Returns how many are unfinished.
 */
static unsigned poll_batch(struct pending **cursor, unsigned limit, struct pending **finished)
{
	bool out_of_order = (*cursor)->queue->out_of_order;
	struct poll polls[BATCH_SIZE];
	unsigned count = 0;

	for (struct pending *pending = *cursor; pending && count < limit; pending = pending->next) {
		pending->pollers++;
		polls[count].pending = pending;
		polls[count++].result = POLL_RUNNING;
	}
	tracer_unlock();

	unsigned unfinished = poll_all(polls, count, out_of_order);

	tracer_lock();
	*cursor = polls[count - 1].pending->next;
	for (unsigned i = 0; i < count; i++)
		record_result(&polls[i], finished);
	return unfinished;
}

static void release_event(const struct timer *timer)
{
	const struct binding *guard = guard_raise(timer->runtime->backend);

	timer->ops->release(timer->runtime, timer->event);
	guard_restore(timer->runtime->backend, guard);
}

static struct pending *reversed(struct pending *list)
{
	struct pending *result = NULL;

	for (struct pending *next; list; list = next) {
		next = list->next;
		list->next = result;
		result = list;
	}
	return result;
}

static void unlock_and_release(struct pending *finished)
{
	tracer_unlock();
	if (!finished)
		return;
	if (unlikely(session_hashes_transfers))
		transfer_hashes_collect();
	/* Subscribers get a queue's commands in the order of their submission. */
	if (commands_have_callback())
		finished = reversed(finished);
	for (struct pending *pending = finished; pending; pending = pending->next) {
		release_event(&pending->timer);
		commands_notify(&pending->submission);
	}
	tracer_lock();
	for (struct pending *next; finished; finished = next) {
		next = finished->next;
		pending_list_recycle(finished);
	}
	tracer_unlock();
}

/* A runtime may run a callback with other events locked, and polling those would deadlock. */
static bool may_poll(void)
{
	if (unlikely(guard_runtime_locks))
		guard_check_callback();
	return !guard_runtime_locks;
}

static bool risks_deadlock(const struct backend *backend)
{
	return __atomic_load_n(&deadlock_risks[backend->index], __ATOMIC_SEQ_CST) > 0;
}

static bool should_poll_more(const struct pending_queue *queue, enum poll_depth depth,
			     unsigned unfinished)
{
	if (!queue->out_of_order)
		return !unfinished;
	if (unfinished < USUALLY_SKIPPED || depth == DEPTH_ALL)
		return true;
	if (depth == DEPTH_USUAL || skip_budget < BATCH_SIZE)
		return false;
	skip_budget -= BATCH_SIZE;
	return true;
}

static void poll_queue(struct pending_queue *queue, enum poll_depth depth,
		       struct pending **finished)
{
	unsigned unfinished = 0;

	if (!may_poll())
		return;
	for (struct pending *cursor = queue->first;
	     cursor && should_poll_more(queue, depth, unfinished);)
		unfinished += poll_batch(&cursor, BATCH_SIZE, finished);
}

static bool is_pollable_here(const struct timer *timer, const struct backend *backend)
{
	return timer->runtime->backend == backend &&
	       (!timer->ops->is_pollable_here || timer->ops->is_pollable_here(timer->event));
}

/* Returns whether the queue had a command that is done with. */
static bool poll_if_allowed(struct pending_queue *queue, const struct backend *backend,
			    enum poll_depth depth, struct pending **finished)
{
	const struct pending *before = *finished;

	if (queue && queue->first && (!backend || is_pollable_here(&queue->first->timer, backend)))
		poll_queue(queue, depth, finished);
	return *finished != before;
}

/* The queues that were given work last, and then others in turn until several have had nothing
 * finished. */
static void poll_some(const struct backend *backend, enum poll_depth depth,
		      struct pending **finished)
{
	static size_t turn;

	for (unsigned i = 0; i < RECENT_QUEUES; i++)
		poll_if_allowed(recent[i], backend, depth, finished);
	for (unsigned empty = 0; empty < MAX_EMPTY_POLLS && pending_any();) {
		turn = (turn && turn <= pending_list_queue_count() ? turn
								   : pending_list_queue_count()) -
		       1;
		empty += !poll_if_allowed(pending_list_queue(turn), backend, depth, finished);
	}
}

/* Downwards, because a queue that empties meanwhile is replaced by the last one. */
static void poll_backend(const struct backend *backend, enum poll_depth depth,
			 struct pending **finished)
{
	if (depth != DEPTH_ALL && pending_has_many_queues()) {
		poll_some(backend, depth, finished);
		return;
	}
	for (size_t i = pending_list_queue_count(); i-- > 0;)
		if (i < pending_list_queue_count())
			poll_if_allowed(pending_list_queue(i), backend, depth, finished);
}

void pending_submit(struct pending_queue *queue, const struct command *command,
		    const struct timer *timer)
{
	static unsigned submissions;
	struct pending *finished = NULL;

	if (filter_rejects(command)) {
		release_event(timer);
		return;
	}
	drain_expect_work();
	tracer_lock();

	struct submission submission;
	struct pending *pending =
		submission_open(&submission, command) ? pending_list_append(queue, timer) : NULL;

	if (!pending) {
		tracer_unlock();
		release_event(timer);
		return;
	}
	pending->submission = submission;
	if (recent[newest] != queue)
		recent[newest = (newest + 1) % RECENT_QUEUES] = queue;
	/* It may be behind more unfinished work than the poll after the wait skips. */
	if (timer->already_waited && queue->out_of_order)
		poll_batch(&pending, 1, &finished);
	skip_budget += skip_budget < MAX_BUDGET ? BUDGET_PER_SUBMISSION : 0;
	if (++submissions % THOROUGH_PERIOD == 0)
		poll_backend(command->backend, DEPTH_ALL, &finished);
	else if (submissions % POLL_PERIOD == 0 && !risks_deadlock(command->backend))
		poll_backend(command->backend, DEPTH_USUAL, &finished);
	/* The polls above might always fall to threads that may not poll this queue. */
	if (timer->ops->is_pollable_here && ++queue->submissions % (4 * POLL_PERIOD) == 0)
		poll_queue(queue, DEPTH_USUAL, &finished);
	unlock_and_release(finished);
}

void pending_collect_event(const void *shared_event)
{
	struct pending *finished = NULL;

	tracer_lock();

	struct pending *pending = pending_list_find(shared_event);

	if (pending && may_poll()) {
		struct pending_queue *queue = pending->queue;

		if (queue->out_of_order)
			poll_batch(&pending, 1, &finished);
		poll_queue(queue, DEPTH_BY_BUDGET, &finished);
	}
	unlock_and_release(finished);
}

void pending_collect_queue(struct pending_queue *queue)
{
	struct pending *finished = NULL;

	tracer_lock();
	poll_queue(queue, DEPTH_BY_BUDGET, &finished);
	unlock_and_release(finished);
}

static void collect(struct pending_queue *named, const struct backend *backend,
		    enum poll_depth depth)
{
	struct pending *finished = NULL;

	if (!pending_any() || (backend && risks_deadlock(backend)))
		return;
	tracer_lock();
	if (named && pending_has_many_queues())
		poll_queue(named, depth, &finished);
	poll_backend(backend, depth, &finished);
	unlock_and_release(finished);
}

void pending_collect_from(struct pending_queue *named, const struct backend *backend)
{
	collect(named, backend, DEPTH_BY_BUDGET);
}

void pending_collect_all(const struct backend *backend)
{
	collect(NULL, backend, DEPTH_ALL);
}

void pending_count_deadlock_risks(const struct backend *backend, int change)
{
	if (change)
		__atomic_fetch_add(&deadlock_risks[backend->index], change, __ATOMIC_SEQ_CST);
}

bool pending_any(void)
{
	return pending_list_queue_count();
}

bool pending_has_many_queues(void)
{
	return pending_list_queue_count() > FEW_QUEUES;
}

bool pending_holds_event(const void *shared_event)
{
	tracer_lock();

	bool held = pending_list_find(shared_event);

	tracer_unlock();
	return held;
}
