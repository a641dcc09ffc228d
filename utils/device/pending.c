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
#include "utils/record/guard.h"

/* A program that never waits is harvested at every so many submissions. */
#define HARVEST_PERIOD 256
#define THOROUGH_PERIOD 65536
/* How many unfinished commands an ordinary harvest looks past on an out-of-order queue. */
#define USUAL_PATIENCE 64
/* Looking further is paid for by submissions,
 * or many waits on a long queue would take square time. */
#define CREDIT_PER_SUBMISSION 16
#define MAX_CREDIT (1u << 20)
#define BATCH_SIZE 32
/* With more busy queues than this, an ordinary harvest looks only at some: see poll_some(). */
#define FEW_QUEUES 32
#define RECENT_QUEUES 4
#define FRUITLESS_QUEUES 6

enum patience { PATIENCE_USUAL, PATIENCE_ON_CREDIT, PATIENCE_ENDLESS };

static unsigned credit;
static struct pending_queue *recent[RECENT_QUEUES];
static unsigned newest;
static int hazards[BACKEND_COUNT];

struct poll {
	struct pending *pending;
	enum poll_result result;
	struct device_times times;
};

static bool ask(struct poll *poll, bool likely_finished)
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
static unsigned ask_all(struct poll *polls, unsigned count, bool out_of_order)
{
	const struct timer *timer = &polls[0].pending->timer;
	const struct backend *backend = timer->runtime->backend;
	const struct binding *guard = guard_raise(backend);

	if (timer->ops->begin_polls)
		timer->ops->begin_polls(timer->event);

	bool last_finished = ask(&polls[count - 1], false);
	unsigned unfinished = !last_finished;

	for (unsigned i = 0; i < count - 1; i++) {
		if (ask(&polls[i], last_finished && !out_of_order))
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
static void settle(const struct poll *poll, struct pending **finished)
{
	struct pending *pending = poll->pending;

	if (poll->result == POLL_TIMED && !pending->recorded)
		submission_settle(&pending->submission, &poll->times);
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

	unsigned unfinished = ask_all(polls, count, out_of_order);

	tracer_lock();
	*cursor = polls[count - 1].pending->next;
	for (unsigned i = 0; i < count; i++)
		settle(&polls[i], finished);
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

static bool has_hazards(const struct backend *backend)
{
	return __atomic_load_n(&hazards[backend->index], __ATOMIC_SEQ_CST) > 0;
}

static bool goes_on(const struct pending_queue *queue, enum patience patience, unsigned unfinished)
{
	if (!queue->out_of_order)
		return !unfinished;
	if (unfinished < USUAL_PATIENCE || patience == PATIENCE_ENDLESS)
		return true;
	if (patience == PATIENCE_USUAL || credit < BATCH_SIZE)
		return false;
	credit -= BATCH_SIZE;
	return true;
}

static void poll_queue(struct pending_queue *queue, enum patience patience,
		       struct pending **finished)
{
	unsigned unfinished = 0;

	if (!may_poll())
		return;
	for (struct pending *cursor = queue->first; cursor && goes_on(queue, patience, unfinished);)
		unfinished += poll_batch(&cursor, BATCH_SIZE, finished);
}

static bool is_at_hand(const struct timer *timer, const struct backend *backend)
{
	return timer->runtime->backend == backend &&
	       (!timer->ops->is_at_hand || timer->ops->is_at_hand(timer->event));
}

/* Returns whether the queue had a command that is done with. */
static bool poll_in_passing(struct pending_queue *queue, const struct backend *backend,
			    enum patience patience, struct pending **finished)
{
	const struct pending *before = *finished;

	if (queue && queue->first && (!backend || is_at_hand(&queue->first->timer, backend)))
		poll_queue(queue, patience, finished);
	return *finished != before;
}

/* The queues that were given work last, and then others in turn for as long as that pays. */
static void poll_some(const struct backend *backend, enum patience patience,
		      struct pending **finished)
{
	static size_t turn;

	for (unsigned i = 0; i < RECENT_QUEUES; i++)
		poll_in_passing(recent[i], backend, patience, finished);
	for (unsigned fruitless = 0; fruitless < FRUITLESS_QUEUES && pending_any();) {
		turn = (turn && turn <= pending_list_queue_count() ? turn
								   : pending_list_queue_count()) -
		       1;
		fruitless +=
			!poll_in_passing(pending_list_queue(turn), backend, patience, finished);
	}
}

/* Downwards, because a queue that empties meanwhile is replaced by the last one. */
static void poll_backend(const struct backend *backend, enum patience patience,
			 struct pending **finished)
{
	if (patience != PATIENCE_ENDLESS && pending_is_crowded()) {
		poll_some(backend, patience, finished);
		return;
	}
	for (size_t i = pending_list_queue_count(); i-- > 0;)
		if (i < pending_list_queue_count())
			poll_in_passing(pending_list_queue(i), backend, patience, finished);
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
	/* It may be behind more unfinished work than the harvest after the wait passes. */
	if (timer->already_waited && queue->out_of_order)
		poll_batch(&pending, 1, &finished);
	credit += credit < MAX_CREDIT ? CREDIT_PER_SUBMISSION : 0;
	if (++submissions % THOROUGH_PERIOD == 0)
		poll_backend(command->backend, PATIENCE_ENDLESS, &finished);
	else if (submissions % HARVEST_PERIOD == 0 && !has_hazards(command->backend))
		poll_backend(command->backend, PATIENCE_USUAL, &finished);
	/* The harvests above might always fall to threads that do not have this queue at hand. */
	if (timer->ops->is_at_hand && ++queue->submissions % (4 * HARVEST_PERIOD) == 0)
		poll_queue(queue, PATIENCE_USUAL, &finished);
	unlock_and_release(finished);
}

void pending_harvest_event(const void *shared_event)
{
	struct pending *finished = NULL;

	tracer_lock();

	struct pending *pending = pending_list_find(shared_event);

	if (pending && may_poll()) {
		struct pending_queue *queue = pending->queue;

		if (queue->out_of_order)
			poll_batch(&pending, 1, &finished);
		poll_queue(queue, PATIENCE_ON_CREDIT, &finished);
	}
	unlock_and_release(finished);
}

void pending_harvest_queue(struct pending_queue *queue)
{
	struct pending *finished = NULL;

	tracer_lock();
	poll_queue(queue, PATIENCE_ON_CREDIT, &finished);
	unlock_and_release(finished);
}

static void harvest(struct pending_queue *named, const struct backend *backend,
		    enum patience patience)
{
	struct pending *finished = NULL;

	if (!pending_any() || (backend && has_hazards(backend)))
		return;
	tracer_lock();
	if (named && pending_is_crowded())
		poll_queue(named, patience, &finished);
	poll_backend(backend, patience, &finished);
	unlock_and_release(finished);
}

void pending_harvest_from(struct pending_queue *named, const struct backend *backend)
{
	harvest(named, backend, PATIENCE_ON_CREDIT);
}

void pending_harvest_thoroughly(const struct backend *backend)
{
	harvest(NULL, backend, PATIENCE_ENDLESS);
}

void pending_count_hazards(const struct backend *backend, int change)
{
	if (change)
		__atomic_fetch_add(&hazards[backend->index], change, __ATOMIC_SEQ_CST);
}

bool pending_any(void)
{
	return pending_list_queue_count();
}

bool pending_is_crowded(void)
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
