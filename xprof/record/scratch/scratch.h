/* A node-local place to record in, where the run's own directory is on a file system that is
 * shared or cannot be mapped. */
#pragma once

/* Makes a directory in `wanted`, or if that is NULL in a local place. Returns NULL where none is
 * needed. Ends iprof on failure. */
const char *scratch_create(const char *run_directory, const char *wanted);
/* LTTng's sockets and locks belong to one node, and are under the home directory. */
void scratch_keep_lttng_local(void);
