/* The ranks of one node. The last to leave merges them,
 * so that the report reads one file for all. */
#pragma once

#include "xprof/model/tables/view.h"
#include "xprof/record/ranks/launcher.h"
#include "xprof/store/job/job.h"

bool node_has_other_launch(const struct job *job, const struct membership *self);
void node_enter(const struct job *job, const struct membership *self);
/* A file by which the node's ranks agree on the one that samples it. */
const char *node_sampler_lock(void);
/* For a rank whose application could not be started. */
void node_abandon(void);
/* Once the rank's run is whole. True if it was the last, and has made a summary. */
bool node_leave(const struct job *job, const struct view *view);
