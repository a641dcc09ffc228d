#pragma once

#include "xprof/store/run/run.h"

struct counter_file {
	const char *path;    /* within the run */
	const char *problem; /* NULL if it was read whole */
	bool is_of_run; /* else nothing of it was used: it is stray, or its header is damaged */
};

/* Adds every whole record of one process's file to the run. `place` has the counters' directory. */
struct counter_file counter_file_read(struct run *run, const char *place, const char *name);
