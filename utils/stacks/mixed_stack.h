/* A stack in which Python's frames take the place of the interpreter's native ones. */
#pragma once

#include "utils/format/counters.h"
#include "utils/stacks/python/interpreters.h"
#include "utils/stacks/unwinder.h"

/* Gives the calling thread's frames, up to STACK_MAX_DEPTH, and their id. Returns how many; 0 if
 * they cannot be had. It is slow, and so only for a new stack. Must not have the tracer's lock. */
unsigned mixed_stack_take(const struct unwinder *unwinder, const struct interpreter *interpreter,
			  struct stored_frame *frames, uint64_t *id);
