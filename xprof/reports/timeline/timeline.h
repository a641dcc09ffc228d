#pragma once

#include <stdio.h>

#include "xprof/store/trace/trace.h"

struct timeline *timeline_begin(FILE *stream);
/* A timeline gets either one run, or ranks in their order.
 * `start_ns` is where a rank's time 0 lies. */
void timeline_add_run(struct timeline *timeline, const struct trace *trace);
void timeline_add_rank(struct timeline *timeline, const struct trace *trace, uint64_t start_ns);
void timeline_finish(struct timeline *timeline);
