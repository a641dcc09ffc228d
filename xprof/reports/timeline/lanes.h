/* Places slices on lanes so that none overlap on one. They may come a little out of order. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct lane_slice {
	uint64_t start, end;
};

/* Starts as zeros. */
struct lane {
	uint64_t track;
	uint64_t end; /* of its latest slice */
	uint64_t forgotten_end;
	/* A ring, which grows while all lanes together are within a budget. */
	struct lane_slice *recent;
	uint16_t capacity, count, oldest;
};

/* Takes the slice if it fits, as any does on a new lane. `start` may be moved later, by no more
 * than rounding explains. `remembered` counts the slices that all lanes have room for. */
bool lane_take(struct lane *lane, uint64_t *start, uint64_t duration, size_t *remembered);
void lane_free(struct lane *lane);
