/* What the tracer owns in a context: events, and lists that save timestamps.
 * Needs the backend's lock. */
#pragma once

#include "backends/ze/devices.h"
#include "utils/base/pool.h"

/* A regular list of ours, for one use at a time. */
struct ze_helper {
	struct ze_helper *next;
	ze_command_list_handle_t handle;
	const struct ze_device *device;
	uint32_t ordinal;
	struct ze_event *done;
};

/* Never freed. It serves each context that has had this handle in turn. */
struct ze_context {
	ze_context_handle_t handle;
	struct runtime *runtime;
	unsigned generation;
	size_t open_readings;
	struct ze_block *blocks;
	struct pool idle_events;
	struct pool retiring_events; /* released before they were signalled */
	struct ze_helper *helpers;   /* the one that was used longest ago comes first */
};

/* These return NULL when out of memory, or if the driver refuses. */
struct ze_context *ze_context(struct runtime *runtime, ze_context_handle_t handle);
/* It is not signalled, and the caller has its one reference. */
struct ze_event *ze_take_event(struct ze_context *context);
/* Memory that is the event's own, to which a device can copy timestamps. */
ze_kernel_timestamp_result_t *ze_slot_of(struct ze_event *own);
/* It is empty, and its `done` is to be signalled last. */
struct ze_helper *ze_take_helper(struct ze_context *context, const struct ze_device *device,
				 uint32_t ordinal);

/* For an event of ours that has no references left. */
void ze_give_back_event(struct ze_event *own);

void ze_contexts_leave_to_parent(void);
