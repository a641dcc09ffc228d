/* What a run that keeps events needs beyond its counters. */
#pragma once

#include "xprof/description.h"
#include "xprof/options.h"

/* Before the application starts. Returns NULL, or what went wrong. */
const char *tracing_prepare(struct description *description, struct control *control,
			    const struct options *options, const char *directory);
/* After it has ended, and the description has the end. Likewise. */
const char *tracing_finish(struct description *description, const char *directory);
/* For a run that never started. */
void tracing_abandon(void);

uint64_t tracing_ticks_per_second(struct clock_pair first, struct clock_pair last);
