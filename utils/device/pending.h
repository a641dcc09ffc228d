/*
 * Commands that were submitted and are not timed yet. They are polled from the application's own
 * calls and at exit; nothing here waits for a device.
 */
#pragma once

#include <stddef.h>

#include "utils/device/submission.h"

struct runtime;

enum poll_result { POLL_RUNNING, POLL_TIMED, POLL_UNTIMED };

/*
 * How a backend reads and frees the event that it attached to a command. `likely_finished` says
 * that a later command of the same in-order queue has finished.
 */
struct timer_ops {
	enum poll_result (*poll)(struct runtime *runtime, void *event, uint64_t submit_ticks,
				 bool likely_finished, struct device_times *times);
	void (*release)(struct runtime *runtime, void *event);
	/* Optional: around some polls of one queue, with one of their events. */
	void (*begin_polls)(void *event);
	void (*end_polls)(void *event);
	/*
	 * Optional: whether this thread may poll the event's queue although the application did not
	 * wait for it. It is not asked at exit. Called under the tracer's lock.
	 */
	bool (*is_pollable_here)(void *event);
};

/* A backend's queue. It starts as zeros, and must never be freed or moved. */
struct pending_queue {
	bool out_of_order;
	/* Private. */
	struct pending *first;
	struct pending *last;
	size_t active_index;
	unsigned submissions;
};

struct timer {
	const struct timer_ops *ops;
	struct runtime *runtime;
	void *event;	     /* a reference that is ours from now on */
	bool shared;	     /* the application knows the event too */
	bool already_waited; /* the submitting call was a blocking one */
};

void pending_submit(struct pending_queue *queue, const struct command *command,
		    const struct timer *timer) SHARED(pending_submit);

/*
 * Each times the commands that have finished, except inside a callback under a runtime's locks. An
 * event stands for its whole queue. A NULL backend means all of them. Where a backend has many busy
 * queues only some are looked at, among them the `named` one, which may be NULL.
 */
void pending_collect_event(const void *shared_event) SHARED(pending_collect_event);
void pending_collect_queue(struct pending_queue *queue) SHARED(pending_collect_queue);
void pending_collect_from(struct pending_queue *named, const struct backend *backend)
	SHARED(pending_collect_from);
/* Looks at every queue, and behind any number of unfinished commands on out-of-order queues. */
void pending_collect_all(const struct backend *backend) SHARED(pending_collect_all);

/*
 * Counts what could deadlock with a poll, such as a callback that runs with events locked. While a
 * backend has any, its queues are polled only when the application waits for them, and at long
 * intervals so that memory stays bounded.
 */
void pending_count_deadlock_risks(const struct backend *backend, int change)
	SHARED(pending_count_deadlock_risks);

bool pending_any(void) SHARED(pending_any);
/* Whether so many queues are busy that it is worth naming one. */
bool pending_has_many_queues(void) SHARED(pending_has_many_queues);
bool pending_holds_event(const void *shared_event) SHARED(pending_holds_event);
