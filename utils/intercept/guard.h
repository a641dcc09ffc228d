/*
 * The re-entry guard. While a thread is inside a backend's call, further calls to that backend are
 * the runtime's own or ours, and pass through unrecorded.
 */
#pragma once

#include <stddef.h>

#include "utils/intercept/backend.h"

/* For each backend, the call that this thread is in. */
extern HIDDEN THREAD_LOCAL const struct binding *guards[BACKEND_COUNT];

/* Not zero inside a callback that a runtime may be running with locks held. */
extern HIDDEN THREAD_LOCAL unsigned guard_runtime_locks;
extern HIDDEN const struct binding guard_for_own_calls;

/* Around the tracer's own calls. Returns what guard_restore() needs. */
static inline const struct binding *guard_raise(const struct backend *backend)
{
	const struct binding *previous = guards[backend->index];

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
static inline struct all_guards guard_raise_all(void)
{
	struct all_guards outer;

	for (unsigned i = 0; i < BACKEND_COUNT; i++) {
		outer.guards[i] = guards[i];
		guards[i] = &guard_for_own_calls;
	}
	return outer;
}

static inline void guard_restore_all(const struct all_guards *outer)
{
	for (unsigned i = 0; i < BACKEND_COUNT; i++)
		guards[i] = outer->guards[i];
}

struct callback_guard {
	const struct binding *guard;
	unsigned runtime_locks;
};

/* Around the application's callbacks, whose calls are its own. */
static inline struct callback_guard guard_enter_callback(const struct backend *backend)
{
	struct callback_guard outer = { guards[backend->index], guard_runtime_locks };

	guards[backend->index] = NULL;
	/* One that a poll has set off counts twice: polling from it could nest without end. */
	guard_runtime_locks += outer.guard == &guard_for_own_calls ? 2 : 1;
	return outer;
}

/* For a callback's hook, if runtimes hold no lock around that kind of callback. */
static inline void guard_callback_is_unlocked(void)
{
	guard_runtime_locks--;
}

static inline void guard_leave_callback(const struct backend *backend, struct callback_guard outer)
{
	guard_runtime_locks = outer.runtime_locks;
	guard_restore(backend, outer.guard);
}

/* At exit: exit() came from a signal handler or a callback, under a call that may hold any lock. */
bool guard_call_was_interrupted(void);
/* Such calls never return, so what the exit handlers call is the application's again. */
void guard_abandon_interrupted_calls(void);
