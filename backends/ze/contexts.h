/* What the tracer owns in a context. Needs the backend's lock. */
#pragma once

#include "backends/ze/devices.h"
#include "utils/base/pool.h"

struct ze_event;

/* Never freed. It is reused for the next context that gets the same handle. */
struct ze_context {
	ze_context_handle_t handle;
	struct runtime *runtime;
	unsigned generation;
	size_t open_timings;
	struct ze_block *blocks;
	struct pool idle_events;
	struct pool unsignalled_events; /* released before they were signalled */
	/* A regular list that never runs, for ze_keep_ordinary(). */
	ze_command_list_handle_t dummy_list;
	const struct ze_device *dummy_device;
	unsigned dummy_appends;
	/* What kinds of list the application has made in it. */
	bool has_converting_list;
	bool has_unordered_list;
};

/* These return NULL when out of memory, or if the driver refuses. */
struct ze_context *ze_context(struct runtime *runtime, ze_context_handle_t handle);
/* It is not signalled, and the caller has its one reference. */
struct ze_event *ze_take_event(const struct ze_list *list);
/* Memory that is the event's own, to which a device can copy timestamps. */
ze_kernel_timestamp_result_t *ze_slot_of(struct ze_event *own);

/* Intel's driver makes an ordinary event counter-based when an in-order immediate list signals it.
 * If it has timestamps, every query then spins until its command ends. This prevents that. */
void ze_keep_ordinary(const struct ze_list *list, struct ze_event *event);
/* For an event of ours that has no references left. */
void ze_return_event(struct ze_event *own);
