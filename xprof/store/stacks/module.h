/* iprof's use of elfutils, to name addresses and to unwind samples. It is slow to load, so this is
 * opened on request. */
#pragma once

#include "xprof/base/modules.h"
#include "xprof/store/run/run.h"

struct sampling_request {
	const char *run_directory;
	unsigned hz;
	bool keeps_each; /* the run keeps a trace */
	bool starts_paused;
	uint64_t opens_ns, closes_ns; /* the run's window; 0 for none */
};

struct stacks_module {
	struct stack (*name)(struct stacks *stacks, const struct raw_stack *raw);

	/* Before the fork: it samples every child from its exec on.
	 * Returns NULL, or why it cannot. */
	const char *(*start_sampling)(const struct sampling_request *request);
	/* Returns the nanoseconds until it must be called again. */
	uint64_t (*take_samples)(void);
	/* Fills in the counts, and adds the stacks. */
	void (*stop_sampling)(struct description *description, raw_stack_list *stacks);
};

/* NULL, with a problem, if it cannot be had. */
static inline const struct stacks_module *stacks_module(const char **problem)
{
	return module_load("stacks", "iprof_stacks_module", "elfutils and libunwind", problem);
}
