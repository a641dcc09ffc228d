/* A run's time as a tree of functions, under the roots "device" and "cpu". */
#pragma once

#include "xprof/store/run/run.h"

struct flame {
	const char *name;
	uint64_t own_ns;
	uint64_t total_ns;
	ARRAY(struct flame *) children; /* sorted by name */
};

/* The result is the parent of the two roots. */
const struct flame *flame_build(const struct run *run, backend_list shown);
