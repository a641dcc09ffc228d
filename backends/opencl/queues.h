/* What the tracer knows of the application's command queues. */
#pragma once

#include "backends/opencl/hooks.h"
#include "utils/device/pending.h"

/* More than the standard and its extensions define. */
#define MAX_QUEUE_PROPERTY_WORDS 31

/*
 * Outlives its queue, whose events may still be pending or be queried. The next queue at the same
 * address takes it over.
 */
struct opencl_queue {
	struct pending_queue pending;
	struct device *device; /* NULL until the first command */
	bool profiling_is_ours;
	bool list_is_ours;
	unsigned asked_words;
	cl_queue_properties asked_list[MAX_QUEUE_PROPERTY_WORDS];
};

struct opencl_queue *opencl_queue_find(cl_command_queue handle);
/* For a queue that the runtime has just accepted. NULL if its device cannot be learnt. */
struct opencl_queue *opencl_queue_for_commands(struct runtime *runtime, cl_command_queue handle);
bool opencl_any_profiling_is_ours(void);
