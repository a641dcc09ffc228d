/*
 * Locks that a thread may take again. They are plain futexes because a launch takes several, and
 * because a recursive pthread mutex knows its owner by thread id, which changes in a forked child.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "utils/base/compiler.h"

enum { LOCK_FREE, LOCK_TAKEN, LOCK_WANTED };

void lock_wait(int *state) SHARED(lock_wait);
/* False if it timed out. */
bool lock_wait_at_most(int *state, uint64_t ns);
void lock_wake(int *state) SHARED(lock_wake);

static inline void lock_release(int *state)
{
	if (__atomic_exchange_n(state, LOCK_FREE, __ATOMIC_RELEASE) == LOCK_WANTED)
		lock_wake(state);
}

/* `depth` is the thread's own count. */
static inline void lock_take(int *state, volatile unsigned *depth)
{
	int expected = LOCK_FREE;

	if ((*depth)++ == 0 && !__atomic_compare_exchange_n(state, &expected, LOCK_TAKEN, false,
							    __ATOMIC_ACQUIRE, __ATOMIC_RELAXED))
		lock_wait(state);
}

static inline void lock_drop(int *state, volatile unsigned *depth)
{
	if (*depth == 1)
		lock_release(state);
	--*depth;
}

/* After a jump out of the code that took it. Returns whether this thread held it. */
static inline bool lock_drop_if_held(int *state, volatile unsigned *depth)
{
	bool was_held = *depth;

	if (was_held)
		lock_release(state);
	*depth = 0;
	return was_held;
}

/*
 * The one lock over the tracer's shared state. It is never held across a call into a runtime or the
 * dynamic linker, since both can call back into us.
 */
extern int lock_state SHARED(lock_state);
extern THREAD_LOCAL volatile unsigned lock_depth SHARED(lock_depth);

static inline void tracer_lock(void)
{
	lock_take(&lock_state, &lock_depth);
}

static inline void tracer_unlock(void)
{
	lock_drop(&lock_state, &lock_depth);
}

static inline bool tracer_lock_is_mine(void)
{
	return lock_depth > 0;
}
