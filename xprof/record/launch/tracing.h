/* What a run that keeps events needs beyond its counters. */
#pragma once

#include "xprof/record/settings.h"
#include "xprof/store/run/description.h"

/* Before the application starts. Returns NULL, or what went wrong. */
const char *tracing_prepare(struct description *description, struct control *control,
			    const struct record_settings *settings, const char *directory);
/* Ends what was started, also for a run that never did. Returns NULL, or what was lost and why. */
const char *tracing_stop(struct description *description);
/* Once the description has the end. Returns NULL, or what went wrong. */
const char *tracing_finish(struct description *description, const char *directory);

uint64_t tracing_ticks_per_second(struct clock_pair first, struct clock_pair last);
