/*
 * Finds an offset and a drift for each of a job's clocks, from the job's own messages.
 *
 * A message arrives after it was sent, which bounds one clock against another. Where the bounds
 * leave room, a clock goes by moments that were about the same on both, such as the exits from a
 * barrier; and without those, it stays as near as it can to its time of day.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Adds offset + drift * time to a time, in nanoseconds. */
struct correction {
	double offset, drift;
	double uncertainty; /* infinite if a bound is missing */
};

/* Its memory is in the arena in use. Clock 0 is taken to be right. */
struct clock_fit *clock_fit_create(uint32_t clocks);
/* What happened at `sent` on one clock was no later than what happened at `received` on another. */
void clock_fit_add_bound(struct clock_fit *fit, uint32_t from, int64_t sent, uint32_t to,
			 int64_t received);
/* The two were probably about the same moment. */
void clock_fit_add_hint(struct clock_fit *fit, uint32_t one, int64_t time, uint32_t other,
			int64_t other_time);
/* Returns one for each clock. The uncertainty holds from 0 to `end`. */
const struct correction *clock_fit_solve(struct clock_fit *fit, int64_t end);
