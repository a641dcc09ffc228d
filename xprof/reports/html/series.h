/* A value over time, in bounded memory. Readings that are close are joined, with their extremes. */
#pragma once

#include "xprof/base/json_files.h"

#define SERIES_POINTS 1024

struct series_point {
	uint64_t ns; /* of the first reading */
	double least, most, last;
};

/* Starts as zeros. */
struct series {
	uint64_t joined_ns;
	size_t count;
	struct series_point points[SERIES_POINTS];
};

/* In time order; an earlier reading counts as if it came with the latest. */
void series_add(struct series *series, uint64_t ns, double value);
/* Four numbers for each of at most `count` points, as they are declared. */
json_t *series_to_json(struct series *series, size_t count);
