#pragma once

#include "xprof/store/run/clocks.h"

/* Nanoseconds or bytes. `total`, `min` and `max` are over the calls that did not fail. */
struct statistics {
	uint64_t calls;
	uint64_t errors;
	uint64_t total;
	uint64_t min;
	uint64_t max;
};

static inline void statistics_from_ticks(struct statistics *statistics, double ns_per_tick)
{
	statistics->total = ticks_to_ns(statistics->total, ns_per_tick);
	statistics->min = ticks_to_ns(statistics->min, ns_per_tick);
	statistics->max = ticks_to_ns(statistics->max, ns_per_tick);
}

static inline void statistics_add(struct statistics *statistics, uint64_t value)
{
	if (statistics->calls++ == statistics->errors || value < statistics->min)
		statistics->min = value;
	if (value > statistics->max)
		statistics->max = value;
	statistics->total += value;
}
