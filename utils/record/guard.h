/*
 * The re-entry guard. While a thread is inside a backend's call, further calls to that backend are
 * the runtime's own or ours, and pass through unrecorded.
 */
#pragma once

#include <stddef.h>

#include "utils/record/backend.h"

/* The stack pointer of the caller of the function that this is, or is inlined into. */
#define THIS_FRAME() ((uintptr_t)__builtin_dwarf_cfa())

/* For each backend, the call that this thread is in. */
extern THREAD_LOCAL const struct binding *guards[BACKEND_COUNT] SHARED(guards);
/* Where on the stack that call is, which tells whether a jump leaves it. */
extern THREAD_LOCAL uintptr_t guard_frames[BACKEND_COUNT] SHARED(guard_frames);
/* The frame of the guarded call under which another call last passed through. */
extern HIDDEN THREAD_LOCAL uintptr_t guard_passed_under[BACKEND_COUNT];

/* Not zero inside a callback that a runtime may be running with locks held. */
extern THREAD_LOCAL unsigned guard_runtime_locks SHARED(guard_runtime_locks);
extern const struct binding guard_for_own_calls SHARED(guard_for_own_calls);

/* Around the tracer's own calls. Returns what guard_restore() needs. */
static ALWAYS_INLINE const struct binding *guard_raise(const struct backend *backend)
{
	const struct binding *previous = guards[backend->index];

	if (!previous)
		guard_frames[backend->index] = THIS_FRAME();
	guards[backend->index] = &guard_for_own_calls;
	return previous;
}

static inline void guard_restore(const struct backend *backend, const struct binding *previous)
{
	guards[backend->index] = previous;
}

struct all_guards {
	const struct binding *guards[BACKEND_COUNT];
};

/* Around a subscriber, whose calls are not the application's. */
static ALWAYS_INLINE struct all_guards guard_raise_all(void)
{
	struct all_guards outer;

	for (unsigned i = 0; i < BACKEND_COUNT; i++)
		outer.guards[i] = backends[i] ? guard_raise(backends[i]) : NULL;
	return outer;
}

static inline void guard_restore_all(const struct all_guards *outer)
{
	for (unsigned i = 0; i < BACKEND_COUNT; i++)
		guards[i] = outer->guards[i];
}

/* On the stack while one of the application's callbacks runs. */
struct callback_guard {
	const struct callback_guard *self; /* while its frame has not been overwritten */
	struct callback_guard *outer;
	uintptr_t frame;
	unsigned backend;
	/* What the thread was doing when the callback began. */
	const struct binding *guard;
	uintptr_t guard_frame;
	unsigned runtime_locks;
	uint32_t current_call;
	uint64_t correlation;
};

/* The innermost, or NULL. */
extern THREAD_LOCAL struct callback_guard *guard_callback SHARED(guard_callback);

/* Around the application's callbacks, whose calls are its own. */
void guard_enter_callback(struct callback_guard *callback, unsigned backend, uintptr_t frame)
	SHARED(guard_enter_callback);

/* For a callback's hook, if runtimes hold no lock around that kind of callback. */
static inline void guard_callback_is_unlocked(void)
{
	guard_runtime_locks--;
}

static inline void guard_leave_callback(const struct callback_guard *callback)
{
	guard_runtime_locks = callback->runtime_locks;
	guard_frames[callback->backend] = callback->guard_frame;
	guards[callback->backend] = callback->guard;
	guard_callback = callback->outer;
}

/* At exit: exit() came from a signal handler or a callback, under a call that may hold any lock. */
bool guard_call_was_interrupted(void);
/* Such calls never return, so what the exit handlers call is the application's again. */
void guard_abandon_interrupted_calls(void);

/*
 * For a call at `frame` that finds the guard up: whether the guarded call was left without
 * returning. `caller` is its return address, or NULL if a subscriber makes it.
 */
bool guard_is_stale(unsigned backend, uintptr_t frame, const void *caller);
/* Forgets the callback that the thread seems to be in, if that frame is gone. */
void guard_check_callback(void);
/* When a thread or the process ends. */
void guard_check_at_end(void);
