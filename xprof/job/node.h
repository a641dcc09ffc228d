/* The ranks of one node. The last to leave merges them, so that the report reads one file for all.
 */
#pragma once

#include "xprof/job/job.h"
#include "xprof/options.h"

void node_enter(const struct job *job, uint32_t rank);
/* For a rank whose application could not be started. */
void node_abandon(void);
/* Once the rank's run is whole. True if it was the last, and has made a summary. */
bool node_leave(const struct job *job, const struct options *options);
