/*
 * Every call reaches its wrapper through the function's stub, a few instructions that
 * stub_macros.h defines. The stub stays on the stack, so a wrapper may serve many functions.
 */
#pragma once

/* The bytes from one of the entries that look-ups hand out to the next. */
#define BOUND_ENTRY_SIZE 16
#define BINDING_SIZE 24

#ifndef __ASSEMBLER__
#include "utils/record/backend.h"

_Static_assert(sizeof(struct binding) == BINDING_SIZE, "the stubs index arrays of bindings");

struct stub_frame {
	const struct binding *binding;
	const void *frame_pointer; /* the caller's; the stub's own points here */
	const void *return_address;
};

/*
 * A wrapper that takes only integers and pointers gets the frame as one more argument. Any other
 * finds it with this, since its own frame starts with the stub's frame pointer.
 */
#define STUB_FRAME() ((const struct stub_frame *)(*(void ***)__builtin_frame_address(0) - 1))
/* The compiler sees no call of a wrapper. */
#define CALLED_BY_STUB HIDDEN __attribute__((used))
#endif
