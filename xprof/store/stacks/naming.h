#pragma once

#include "xprof/store/run/stacks.h"

/* With inlined frames, and without the tracer's own or a signal's trampoline. */
struct stack naming_name_stack(struct stacks *stacks, const struct raw_stack *raw);
