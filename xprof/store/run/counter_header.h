/* The start of a counter file: whose it is, and its clock. */
#pragma once

#include "xprof/base/files.h"
#include "xprof/store/run/run.h"

/* Returns why the file cannot be one of the run's, or NULL. The rest is for one that can. */
const char *counter_header_check(const struct run *run, struct file_content file, const char *name);
/* Adds the process to the run. */
const struct process *counter_header_read_process(struct run *run, struct file_content file);
/* Returns the length of a tick in nanoseconds. */
double counter_header_measure_clock(struct run *run, const struct counters_header *header);
