/*
 * Most of the cost of a new trace file is the kernel finding and clearing its pages. So a thread of
 * iprof writes the large files beforehand. A traced thread that finds none makes its own.
 */
#pragma once

#include "utils/format/control.h"

/* Without this call, or if it fails, the other two do nothing. */
void spare_files_prepare(const char *run_directory, struct control *control);
/*
 * Nothing is made before a traced thread asks. Call it with all signals blocked, and after iprof's
 * forks: a thread that is starting may hold a lock that a child needs.
 */
void spare_files_start(void);
/* Removes those that were not taken. */
void spare_files_stop(void);
