/* A Perfetto trace of one run, or of ranks in their order. */
#pragma once

#include "xprof/model/spans/spans.h"

struct timeline *timeline_begin(FILE *stream);
struct span_consumer timeline_begin_run(struct timeline *timeline, const struct trace *trace);
/* `start_ns` is where the rank's time 0 lies. */
struct span_consumer timeline_begin_rank(struct timeline *timeline, const struct trace *trace,
					 uint64_t start_ns);
/* After the spans of a run or of a rank. */
void timeline_end_run(struct timeline *timeline);
void timeline_finish(struct timeline *timeline);
