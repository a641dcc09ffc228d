/* Where the thread that spent the most time in calls spent all of its time. */
#pragma once

#include "xprof/model/tables/table.h"

enum { HOST_TIME_RANKS, HOST_TIME_NS, HOST_TIME_CELLS };

/* The rows of what has no role; the others are named after theirs, as in "waiting". */
#define HOST_TIME_OTHER_CALLS "in other calls"
#define HOST_TIME_OUTSIDE "outside the API"

/* A job adds up its ranks' rows. */
extern const struct table_kind host_time_kind;

/* It has no rows if no call was recorded, or if the run cannot tell. */
struct table host_time_of(const struct run *run);
