/* What the files that read a run share. */
#pragma once

#include "xprof/base/files.h"
#include "xprof/store/run/run.h"

/* counter_file.c */

struct counter_file {
	const char *path;    /* within the run */
	const char *problem; /* NULL if it was read whole */
	bool is_of_run; /* else nothing of it was used: it is stray, or its header is damaged */
};

/* Adds every whole record of one process's file to the run. `place` has the counters' directory. */
struct counter_file counter_file_read(struct run *run, const char *place, const char *name);

/* counter_header.c: whose file it is, and its clock */

/* Returns why the file cannot be one of the run's, or NULL. The rest is for one that can. */
const char *counter_header_check(const struct run *run, struct file_content file, const char *name);
/* Adds the process to the run. */
const struct process *counter_header_read_process(struct run *run, struct file_content file);
/* Returns the length of a tick in nanoseconds. */
double counter_header_measure_clock(struct run *run, const struct counters_header *header);

/* times.c */

/* After its control file and counters are read: the run's wall time and its recorded time. */
void run_find_times(struct run *run);
