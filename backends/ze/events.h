/*
 * Events as the sources of commands' times. An event holds one command's times until it is reset
 * or signalled again. It is "armed" from when a command that signals it is submitted until those
 * times have been read. Everything here needs the backend's lock.
 */
#pragma once

#include "backends/ze/contexts.h"
#include "utils/device/pending.h"

enum ze_event_kind {
	/* The application's that must stay on their command, and those of unknown origin. */
	EVENT_IRREPLACEABLE,
	/* The application's that we never read. One of ours is substituted for them. */
	EVENT_COUNTER_BASED,
	EVENT_PLAIN,
	/* With timestamps that it asked for, and so far only used in in-order immediate lists. */
	EVENT_CONVERTIBLE,
	/* Those that we read. */
	EVENT_TIMESTAMPED,
	EVENT_OWN,
};

/* The capture that a list or an event last took part in. */
struct ze_capture {
	const struct ze_list *origin; /* the list on which it began */
	uint64_t number;
};

struct ze_event {
	struct pool_link link;
	ze_event_handle_t handle; /* NULL once it is destroyed */
	enum ze_event_kind kind;
	unsigned references;
	struct ze_context *context;
	unsigned generation; /* its context's */
	bool stays_ordinary; /* see ze_keep_ordinary() */
	bool needs_reset;    /* it has been given to a command since its last reset */

	bool is_armed;		  /* see above */
	bool is_ambiguous;	  /* several commands armed it, so whose times it has is unknown */
	struct ze_list *executor; /* the queue or immediate list of those commands, or NULL */
	uint64_t armed_at;	  /* ze_sequence when it was last armed */
	struct ze_timing *timing; /* where its times go */
	struct interval seen;	  /* the last times that were read, to tell new ones from them */
	struct ze_event *after;	  /* a checkpoint, before which it must not be read */

	/* Where it was last appended as a signal, and if a later command there waits for it. */
	const struct ze_list *appended_to;
	uint64_t appended_at;
	bool is_awaited;
	bool is_of_command; /* not a plain signal, so it will have times that are worth a copy */

	/* The application's. */
	ze_event_pool_handle_t pool;
	struct ze_event *substitute; /* ours, which was put on its command and has the times */
	bool keeps_substitute;	     /* a regular list queries that one */
	bool follows_substitute;     /* the host takes it for signalled only once that one is */
	uint64_t reported_at;	     /* ze_sequence, when the program last saw it signalled */
	struct ze_capture capture;

	/* Ours. */
	struct ze_block *block;
	unsigned index;
	bool is_checkpoint;
	const ze_kernel_timestamp_result_t *copied_times; /* a checkpoint's, if it has a copy */
	/* Must be signalled before this is reused: by a checkpoint's copying, or after a query. */
	struct ze_event *reusable_after;
};

/* The times of one execution of one command. */
struct ze_timing {
	struct pool_link link;
	struct ze_timing *next;
	struct ze_context *context;
	struct ze_device *device;
	struct ze_event *source; /* NULL once the result is known */
	enum poll_result result;
	struct interval ticks;
	struct command description;
};

/* Grows with every call that may signal an event. Stored values tell which of two came first. */
extern HIDDEN uint64_t ze_sequence;

/* Both take NULL. */
struct ze_event *ze_event_retain(struct ze_event *event);
void ze_event_release(struct ze_event *event);
/* Changes what a reference refers to. */
void ze_event_assign(struct ze_event **reference, struct ze_event *event);
void ze_event_drop_links(struct ze_event *event);
bool ze_event_is_usable(const struct ze_event *event);

/* The executor is about to get something that signals the event. `timing` may be NULL. */
void ze_event_arm(struct ze_event *event, struct ze_list *executor, struct ze_timing *timing);
/* Reads its times if they have come. False while they have not. */
bool ze_event_try_read(struct ze_event *event);
/* Its timing, if it has one, stays untimed. */
void ze_event_drop_timing(struct ze_event *event);
void ze_event_reset_own(struct ze_event *event);

/* application_events.c. It is made if it is not known; NULL when out of memory. */
struct ze_event *ze_application_event(ze_event_handle_t handle);
struct ze_event *ze_known_event(ze_event_handle_t handle);
/* For an event that the list is about to use: itself if we read it, or else NULL. */
struct ze_event *ze_event_if_read(const struct ze_list *list, struct ze_event *event);

/* timings.c */

/* It is untimed until an event is armed with it. NULL when out of memory. */
struct ze_timing *ze_timing_make(const struct ze_list *executor);
/* Its parameters are those of timer_ops, so `event` is the timing. */
void ze_timing_discard(struct runtime *runtime, void *event);
/* Counts the command. `executor` and `timing` may be NULL. Must not have the backend's lock. */
void ze_submit(struct ze_list *executor, struct command *command, struct ze_timing *timing,
	       uint64_t submit_ticks);
