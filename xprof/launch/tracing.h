/* What a run that keeps events needs beyond its counters. */
#pragma once

#include "utils/format/control.h"
#include "xprof/description.h"

/* Before the application starts. Returns NULL, or what went wrong. */
const char *tracing_prepare(struct description *description, struct control *control,
			    const char *directory);
/* After it has ended, and the description has the end. Likewise. */
const char *tracing_finish(struct description *description, const char *directory);
