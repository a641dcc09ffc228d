/* Queues, immediate lists and regular lists. Everything here needs the backend's lock. */
#pragma once

#include "backends/ze/events.h"

/* STEP_HOLD only keeps its event from being reused, and says what stands in for `displaced`. */
enum ze_step_kind { STEP_COMMAND, STEP_SIGNAL, STEP_RESET, STEP_HOLD };

/* What a regular list does at each execution, as far as it concerns the tracer. */
struct ze_step {
	enum ze_step_kind kind;
	struct ze_event *event; /* NULL for a command that signals none with timestamps */
	struct ze_event
		*copy; /* of the event's times, if a later step or this reset overwrites them */
	struct ze_event *displaced; /* the application's event, for which `event` stands in */
	bool is_timed;
	struct command description;
};

/* Never freed. It serves each queue or list that has had this handle in turn. */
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
	bool runs_kernels; /* as the copying of timestamps needs */
	bool may_change;   /* its commands can be altered or cloned, so it gets nothing of ours */

	/* Positions count its steps, or for an immediate list its uses of events,
	 * over all of its lives. */
	uint64_t position;
	uint64_t first_position;
	uint64_t last_barrier;
	uint64_t finished_position; /* the host has waited for all before it */
	struct ze_step *steps;
	size_t step_count;
	size_t step_capacity;
};

/* NULL if it is not known, or cannot be timed. */
struct ze_list *ze_list_find(const void *handle);
/* The step has a reference to the event. NULL when out of memory. */
struct ze_step *ze_list_add_step(struct ze_list *list, enum ze_step_kind kind,
				 struct ze_event *event);
