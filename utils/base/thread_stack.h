/* Where the calling thread's own stack is. */
#pragma once

#include <stdint.h>

#include "utils/base/compiler.h"

struct thread_stack {
	uintptr_t low, high; /* 0 and 1 if the C library does not say */
};

extern HIDDEN THREAD_LOCAL struct thread_stack known_stack;

void thread_stack_find(void);

static inline struct thread_stack thread_stack(void)
{
	if (unlikely(!known_stack.high))
		thread_stack_find();
	return known_stack;
}
