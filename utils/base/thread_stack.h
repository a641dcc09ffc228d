/* Where the calling thread's own stack is. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "utils/base/compiler.h"

struct thread_stack {
	uintptr_t low, high; /* 0 and 1 if the C library does not say */
};

/* Zeros until thread_stack() has been called. */
extern THREAD_LOCAL struct thread_stack known_stack SHARED(known_stack);

void thread_stack_find(void);

static inline struct thread_stack thread_stack(void)
{
	if (unlikely(!known_stack.high))
		thread_stack_find();
	return known_stack;
}

/* The frames above `here` are readable, unless it is on some other stack, such as a coroutine's. */
static ALWAYS_INLINE bool stack_holds(struct thread_stack stack, uintptr_t here, uintptr_t address,
				      size_t size)
{
	return here >= stack.low && address >= here && address < stack.high &&
	       size <= stack.high - address;
}
