/* Places slices on lanes so that none overlap on one. They may come a little out of order. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define LANE_MEMORY 256

/* Starts as zeros. */
struct lane {
	uint64_t track;
	uint64_t end; /* of its latest slice */
	uint64_t forgotten_end;
	uint64_t count;
	struct {
		uint64_t start, end;
	} recent[LANE_MEMORY];
};

/* Takes the slice if it fits. `start` may be moved later, by no more than rounding explains. */
bool lane_take(struct lane *lane, uint64_t *start, uint64_t duration);
