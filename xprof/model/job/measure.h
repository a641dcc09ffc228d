#pragma once

#include "xprof/store/trace/trace.h"

/* Gives the run its measures and named stacks: from `events`, or if that is NULL from counters. */
void measure_run(struct run *run, const struct trace *events);
