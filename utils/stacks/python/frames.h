/* The calling thread's Python frames: as one word to recognise them by, and in full. */
#pragma once

#include "utils/record/names.h"
#include "utils/stacks/python/interpreters.h"

struct python_frame {
	struct name *function, *file;
	unsigned line;
	/* An address in the native frame of the evaluation loop that runs it. */
	uintptr_t place_on_stack;
};

/* A hash of all that python_frames() would go by, or 0 if the thread has none. No address is in it,
 * since the code of a function that exec() made is soon freed, and other code takes its place. */
uint64_t python_fingerprint(const struct interpreter *interpreter);

/* Innermost first, and up to STACK_MAX_DEPTH. Returns how many; 0 if they could not be read. */
unsigned python_frames(const struct interpreter *interpreter, struct python_frame *frames);
