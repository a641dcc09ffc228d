/* Makes a run: its directory, then the application under the tracer. */
#pragma once

#include "xprof/analysis.h"

struct recording {
	const char *directory;
	struct description description;
	raw_stack_list sampled_stacks;
	bool saved; /* the description of the end reached the disk */
};

/* Opens `outputs` last of all that can fail before the start. Ends iprof if nothing can be run. */
struct recording record(const struct options *options, struct outputs *outputs);
