/* The CPU's samples, by function. */
#pragma once

#include <stdio.h>

#include "xprof/store/run/run.h"

struct hot_function {
	const char *name;
	uint64_t samples; /* in it, or in what was inlined into it */
	uint64_t with_callees;
};

struct hottest {
	ARRAY(struct hot_function) functions; /* the most samples first */
	uint64_t samples;
	uint64_t period_ns;
};

struct hottest hottest_gather(const struct run *run);
void hottest_print(const struct hottest *hottest, const struct run *run, long max_name_size,
		   FILE *stream);
