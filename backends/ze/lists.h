/* Queues, immediate lists and regular lists. Everything here needs the backend's lock. */
#pragma once

#include "backends/ze/events.h"

enum ze_step_kind {
	STEP_COMMAND,
	STEP_SIGNAL,
	STEP_COPY,
	STEP_RESET,
	STEP_HOLD, /* only keeps its event from being reused */
};

/* What a regular list does at each execution, as far as it concerns the tracer. */
struct ze_step {
	enum ze_step_kind kind;
	struct ze_event *event;	     /* NULL for a command that signals none that we read */
	struct ze_event *checkpoint; /* of a copy or a reset */
	uint64_t mutable_id;
	struct command description;
	struct host_transfer transfer; /* for --hash-transfers */
};

/* Never freed. It is reused for the next queue or list that gets the same handle. */
struct ze_list {
	struct pending_queue pending;
	void *handle; /* NULL once it is destroyed */
	struct ze_context *context;
	struct ze_device *device;
	uint32_t ordinal;
	bool is_queue;
	bool is_immediate;
	bool is_in_order;
	bool is_synchronous;
	bool is_cloneable; /* a clone would share whatever we added */
	bool runs_kernels; /* as the copying of timestamps needs */
	bool has_had_kernels;
	unsigned copies;
	struct ze_capture capture;

	/* Values of ze_sequence. */
	uint64_t emptied_at;
	uint64_t barrier_at;
	uint64_t waited_at; /* the host saw it idle */

	/* A regular list's. */
	struct ze_step *steps;
	size_t step_count;
	size_t step_capacity;
	bool is_under_way;	    /* when it was last executed */
	bool needs_progress_signal; /* see ze_list_signal_progress() */
	/* What the application may alter in the next command, and that command's id. */
	uint32_t mutations;
	uint64_t mutable_id;
};

/* Whether Intel's driver makes the ordinary events that it signals counter-based. */
static inline bool ze_list_converts_events(const struct ze_list *list)
{
	return list->is_immediate && list->is_in_order;
}

/* NULL if it is not known, or cannot be timed. */
struct ze_list *ze_list_find(const void *handle);
/* The step has references to the events. NULL when out of memory. */
struct ze_step *ze_list_add_step(struct ze_list *list, enum ze_step_kind kind,
				 struct ze_event *event, struct ze_event *checkpoint);
/*
 * In an in-order list the device itself waits for a command's event, and hangs if the host resets
 * that too soon. This appends a signal that shows when it has gone past all of ours. It goes before
 * the application's next signal, so that it is there when the application takes the list for done.
 */
void ze_list_signal_progress(struct ze_list *list);
/* Appends a signal of a new event of ours, and returns that, or NULL. */
struct ze_event *ze_list_append_own_signal(struct ze_list *list);

/* captures.c. Whether what is about to be appended, with these events, goes into a graph. */
bool ze_is_captured(struct ze_list *list, ze_event_handle_t event, uint32_t wait_count,
		    const ze_event_handle_t *waits);
/* Those that are open on handles that we do not know, as behind a loader that wraps handles. */
extern HIDDEN unsigned ze_unknown_captures;
#define ze_may_be_captured(list) (ze_unknown_captures && (list) && (list)->is_immediate)

/* checkpoints.c. Before the list gets something that signals or resets an event that we read. */
void ze_prepare_signal(struct ze_list *list, struct ze_event *event);
void ze_prepare_reset(struct ze_list *list, struct ze_event *event);
/* The executor is about to reach the checkpoint, which takes over the event's timing. */
void ze_pass_checkpoint(struct ze_list *executor, struct ze_event *event,
			struct ze_event *checkpoint, bool resets);
/* How many copies of times all lists hold. */
extern HIDDEN unsigned ze_copies;
