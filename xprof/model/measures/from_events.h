/* The measures that a run's counters would give, from its events alone. */
#pragma once

#include "xprof/model/spans/spans.h"

/* `counted` is the same run, read from its counters; it tells how each process ended. */
struct span_consumer measures_begin(const struct trace *trace, const struct run *counted);
/* Takes the consumer's state, and fills the trace's run. */
void measures_end(void *state);
