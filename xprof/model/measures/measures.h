/* Gives a run its measures and its named stacks. */
#pragma once

#include "xprof/model/spans/spans.h"

/* From its counters. */
void measure_run(struct run *run);
/* The same from its events. They are there after the pass over the trace, and measures_end(). */
struct span_consumer measure_run_from_events(const struct trace *trace);
/* Takes the consumer's state. */
void measures_end(void *state);
