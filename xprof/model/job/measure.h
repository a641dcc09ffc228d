/* Gives a run its measures and its named stacks. */
#pragma once

#include "xprof/model/spans/spans.h"

void measure_run(struct run *run);
/* The measures are there after the pass over the trace, and measures_end(). */
struct span_consumer measure_run_from_events(const struct trace *trace);
