/* Gives a command's time to the ranges that it was submitted in.
 * All of it needs the tracer's lock. */
#pragma once

#include "utils/annotate/open_ranges.h"

/* A set of open ranges. It lasts, since a command may finish long after they have ended. */
struct path {
	const struct path *outer;
	uint64_t *device_ns; /* in the counters of its innermost range */
	uint32_t id;
};

const struct path *path_find(void);

/* This thread's open ranges and those that any thread has started, or NULL. */
static inline const struct path *path_now(void)
{
	return unlikely(range_stack.count || newest_span) ? path_find() : NULL;
}

static inline void path_add_device_time(const struct path *path, uint64_t ns)
{
	for (; path; path = path->outer)
		*path->device_ns += ns;
}
