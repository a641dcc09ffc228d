/*
 * Most of the cost of a new trace file is the kernel finding and clearing its pages. So a thread of
 * iprof writes the large files beforehand. A traced thread that finds none makes its own.
 */
#pragma once

#include "utils/format/control.h"

/* Nothing is made before a traced thread asks. If this fails, nothing ever is. */
void spare_files_start(const char *run_directory, struct control *control);
/* Removes those that were not taken. */
void spare_files_stop(void);
