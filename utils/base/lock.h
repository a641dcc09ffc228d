/*
 * The one lock over the tracer's shared state. A thread may take it again. It is never held across
 * a call into a runtime or the dynamic linker, since both can call back into us.
 *
 * It is a plain futex because a launch takes it twice, and because a recursive pthread mutex knows
 * its owner by thread id, which changes in a forked child.
 */
#pragma once

#include <stdbool.h>

#include "utils/base/compiler.h"

enum { LOCK_FREE, LOCK_TAKEN, LOCK_WANTED };

extern HIDDEN int lock_state;
extern HIDDEN THREAD_LOCAL volatile unsigned lock_depth;

void lock_wait(void);
void lock_wake(void);

static inline void tracer_lock(void)
{
	int expected = LOCK_FREE;

	if (lock_depth++ == 0 &&
	    !__atomic_compare_exchange_n(&lock_state, &expected, LOCK_TAKEN, false,
					 __ATOMIC_ACQUIRE, __ATOMIC_RELAXED))
		lock_wait();
}

static inline void tracer_unlock(void)
{
	if (lock_depth == 1 &&
	    __atomic_exchange_n(&lock_state, LOCK_FREE, __ATOMIC_RELEASE) == LOCK_WANTED)
		lock_wake();
	lock_depth--;
}

static inline bool tracer_lock_is_mine(void)
{
	return lock_depth > 0;
}
