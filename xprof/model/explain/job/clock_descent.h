/*
 * Moves all clocks at once until no message is early. Moving one at a time is quicker, but comes
 * to a stop where two clocks can only make room for a third by moving together.
 */
#pragma once

#include <stddef.h>

#include "xprof/model/explain/job/clock_fit.h"

/* What happened at `sent` on one clock was no later than `received` on another. */
struct clock_bound {
	uint32_t from, to;
	double sent, received;
};

/* Leaves clock 0 alone, and all if no bound is broken. If some must be, the squares of the breaches
 * are made small. Times go from 0 to `end`. */
void clocks_descend(struct correction *corrections, uint32_t clocks,
		    const struct clock_bound *bounds, size_t count, double end);
