/* A run's time as a tree of functions, under the roots "device" and "cpu". */
#pragma once

#include <stdio.h>

#include "xprof/store/run/run.h"

struct flame {
	const char *name;
	uint64_t own_ns;
	uint64_t total_ns;
	ARRAY(struct flame *) children; /* sorted by name */
};

/* The result is the parent of the two roots. */
const struct flame *flame_build(const struct run *run, backend_list shown);
/* A line for each stack: its frames between semicolons, a space, and nanoseconds. */
void flame_write_folded(const struct flame *top, FILE *stream);
void flame_write_svg(const struct flame *top, const char *title, FILE *stream);
