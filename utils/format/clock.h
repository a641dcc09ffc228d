/* The host clock of a run: raw ticks in the application, turned into nanoseconds by the reader. */
#pragma once

#include "utils/base/clock.h"

enum clock_kind { CLOCK_KIND_MONOTONIC, CLOCK_KIND_CYCLES };

/* One moment on both clocks. Two pairs give the length of a tick. */
struct clock_pair {
	uint64_t ticks;
	uint64_t ns;
};

/* Keeps the tightest of a few tries, since any one of them may be interrupted. */
static inline struct clock_pair clock_pair_now(enum clock_kind kind)
{
	struct clock_pair best = { 0, 0 };
	uint64_t best_width = UINT64_MAX;

	if (kind == CLOCK_KIND_MONOTONIC) {
		best.ticks = best.ns = clock_monotonic_ns();
		return best;
	}
	for (int i = 0; i < 4; i++) {
		uint64_t before = clock_cycles();
		uint64_t ns = clock_monotonic_ns();
		uint64_t width = clock_cycles() - before;

		if (width < best_width) {
			best_width = width;
			best = (struct clock_pair){ before + width / 2, ns };
		}
	}
	return best;
}

static inline double clock_ns_per_tick(struct clock_pair first, struct clock_pair last)
{
	if (last.ticks <= first.ticks || last.ns <= first.ns)
		return 1;
	return (double)(last.ns - first.ns) / (double)(last.ticks - first.ticks);
}
