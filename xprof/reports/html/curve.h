/* A value over time, in bounded memory. Readings that are close are joined, with their extremes. */
#pragma once

#include "xprof/base/json_files.h"

#define CURVE_POINTS 1024

struct curve_point {
	uint64_t ns; /* of the first reading */
	double least, most, last;
};

/* Starts as zeros. */
struct curve {
	uint64_t joined_ns;
	size_t count;
	struct curve_point points[CURVE_POINTS];
};

/* In time order; an earlier reading counts as if it came with the latest. */
void curve_add(struct curve *curve, uint64_t ns, double value);
/* Four numbers for each of at most `count` points, as they are declared. */
json_t *curve_to_json(struct curve *curve, size_t count);
