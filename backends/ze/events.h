/*
 * Events as the sources of commands' times. An event holds one command's times, until it is reset
 * or signalled again; so before that happens they are read, or copied away by the device.
 * Everything here needs the backend's lock.
 */
#pragma once

#include "backends/ze/contexts.h"
#include "utils/device/pending.h"

enum ze_event_kind {
	EVENT_REPLACEABLE, /* the application's, with no timestamps that we can rely on */
	EVENT_UNTOUCHABLE, /* likewise, but ours could not answer for it */
	EVENT_TIMESTAMPED, /* the application's, from a pool with timestamps */
	EVENT_OWN,
};

struct ze_event {
	struct pool_link link;
	ze_event_handle_t handle; /* NULL once it is destroyed */
	enum ze_event_kind kind;
	unsigned references;
	struct ze_context *context;
	unsigned generation; /* its context's */

	bool is_armed;		    /* a signal is on its way, or has not been read */
	bool is_shared;		    /* several are, and nothing tells whose times it has */
	struct ze_reading *reading; /* what awaits those times */
	struct interval seen;	    /* the last that were read; to see them again is no news */
	struct ze_event *after;	    /* a copy of earlier times, which are `seen` once it is made */
	const struct ze_list *runner;	 /* the queue or list that last ran a command with it */
	uint64_t execution;		 /* the last that made way in it */
	const struct ze_step *step;	 /* what armed it, or NULL for an immediate list */
	const struct ze_list *shared_in; /* the immediate list of all those signals, or NULL */

	/* Where it was last appended as a signal. */
	const struct ze_list *signalled_in;
	uint64_t position;
	bool is_awaited; /* by a later command there */

	/* The application's. */
	ze_event_pool_handle_t pool;
	struct ze_event *stand_in; /* ours, which has the times that it would have had */
	struct ze_event *pinned;   /* its stand-in for good, once a regular list refers to that */
	uint64_t reported_at;	   /* ze_submissions, when the program last saw it signalled */

	/* Ours. */
	struct ze_block *block;
	unsigned index;
	bool needs_reset;
	const ze_kernel_timestamp_result_t
		*copied_times;	    /* if it only signals that these are there */
	struct ze_event *companion; /* that the copying signals */
	struct interval stale;	    /* what the copying finds if it comes before the command */
};

/* One execution of one command. */
struct ze_reading {
	struct pool_link link;
	struct ze_reading *next;
	struct ze_context *context;
	struct ze_device *device;
	struct ze_event *source; /* NULL once the result is known */
	enum poll_result result;
	struct interval ticks;
	struct command description;
	/* The stand-ins that the command reads, if it is a query. */
	struct ze_event **held;
	size_t held_count;
};

/* Counts whatever may lead to a signal. */
extern HIDDEN uint64_t ze_submissions;

/* Both take NULL. */
struct ze_event *ze_event_retain(struct ze_event *event);
void ze_event_release(struct ze_event *event);
/* Changes what a reference refers to. */
void ze_event_assign(struct ze_event **reference, struct ze_event *event);
void ze_event_drop_links(struct ze_event *event);

/* A command that signals the event is about to be submitted. `reading` may be NULL. */
void ze_event_arm(struct ze_event *event, struct ze_reading *reading);
/* Reads its times if they have come. False while they have not. */
bool ze_event_settle(struct ze_event *event);
/* Its reading, if it has one, stays untimed. */
void ze_event_abandon(struct ze_event *event);
void ze_event_reset_own(struct ze_event *event);

/*
 * Appends what copies the event's times away, and returns an event of ours that is signalled once
 * that is done, or NULL. Later commands of the list wait for the copy alone.
 */
struct ze_event *ze_event_append_copy(struct ze_event *event, struct ze_context *context,
				      ze_command_list_handle_t list);
/* The copying is about to run: the event's reading moves to the copy. */
void ze_event_hand_to_copy(struct ze_event *event, struct ze_event *copy);
/* Both of those, for a list that is sure to run. */
bool ze_event_save(struct ze_event *event, struct ze_context *context,
		   ze_command_list_handle_t list);

/* application_events.c. It is made if it is not known; NULL when out of memory. */
struct ze_event *ze_application_event(ze_event_handle_t handle);
struct ze_event *ze_known_event(ze_event_handle_t handle);

/* readings.c */

/* It is untimed until an event is armed with it. NULL when out of memory. */
struct ze_reading *ze_reading_make(const struct ze_list *runner);
void ze_reading_discard(struct ze_reading *reading);
/* Counts the command. `runner` and `reading` may be NULL. Must not have the backend's lock. */
void ze_submit(struct ze_list *runner, struct command *command, struct ze_reading *reading,
	       uint64_t submit_ticks);
