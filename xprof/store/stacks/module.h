/* iprof's use of elfutils, to name addresses and to unwind samples. It is slow to load, so this is
 * opened on request. */
#pragma once

#include "xprof/base/modules.h"
#include "xprof/store/run/run.h"

#define STACKS_LIBRARIES "elfutils and libunwind"

struct stacks_module {
	struct stack (*name)(struct stacks *stacks, const struct raw_stack *raw);
};

/* NULL, with a problem, if it cannot be had. */
static inline const struct stacks_module *stacks_module(const char **problem)
{
	return module_load("stacks", "iprof_stacks_module", STACKS_LIBRARIES, problem);
}
