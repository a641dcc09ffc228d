#pragma once

#include "xprof/store/trace/trace.h"

/* Fills the trace's run with the measures that its counters would give, from the events alone.
 * `counted` is the same run, read from its counters; it tells how each process ended. */
void measure_from_events(const struct trace *trace, const struct run *counted);
