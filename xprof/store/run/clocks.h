/* Turns a host's ticks into nanoseconds, and places them in time. */
#pragma once

#include "xprof/store/run/description.h"

/* The clock of a run that has a trace. */
struct run_clock {
	struct clock_pair start;
	uint64_t start_time_of_day_ns;
	double ns_per_tick;
};

/* No run lasts that long, so a later time comes from damage. */
#define LONGEST_RUN 1e18

static inline struct run_clock run_clock_of(const struct description *description)
{
	const struct trace_clock *stored = &description->clock;

	return (struct run_clock){ stored->start, stored->wall_ns,
				   description->ended
					   ? clock_ns_per_tick(stored->start, description->end)
					   : 1e9 / (double)stored->ticks_per_second };
}

/* For a length of time. Convert sums and not their terms, so that rounding does not add up. */
static inline uint64_t ticks_to_ns(uint64_t ticks, double ns_per_tick)
{
	double ns = (double)ticks * ns_per_tick + 0.5;

	return ns < (double)INT64_MAX ? (uint64_t)ns : INT64_MAX;
}

static inline uint64_t ns_to_ticks(uint64_t ns, double ns_per_tick)
{
	double ticks = (double)ns / ns_per_tick;

	return ticks < LONGEST_RUN ? (uint64_t)ticks : 0;
}

/* Since the start of the run; 0 for a time outside it. */
static inline uint64_t run_clock_ns(const struct run_clock *clock, uint64_t ticks)
{
	double ns = (double)(int64_t)(ticks - clock->start.ticks) * clock->ns_per_tick;

	return ns > 0 && ns < LONGEST_RUN ? (uint64_t)(int64_t)ns : 0;
}

/* The reverse. */
static inline uint64_t run_clock_ticks(const struct run_clock *clock, uint64_t ns)
{
	return clock->start.ticks + ns_to_ticks(ns, clock->ns_per_tick);
}

static inline uint64_t run_clock_monotonic_ns(const struct run_clock *clock, uint64_t ticks)
{
	return clock->start.ns + run_clock_ns(clock, ticks);
}

/* Since 1970. */
static inline uint64_t run_clock_time_of_day_ns(const struct run_clock *clock, uint64_t ticks)
{
	return clock->start_time_of_day_ns + run_clock_ns(clock, ticks);
}

/* Where the run's start lies in its job, which began at a time of day. So hosts agree as well as
 * their times of day do. */
static inline uint64_t run_clock_start_in_job_ns(const struct run_clock *clock,
						 uint64_t job_start_ns)
{
	return clock->start_time_of_day_ns - job_start_ns;
}
