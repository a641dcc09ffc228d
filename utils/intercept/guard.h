/*
 * The re-entry guard. While a thread is inside a backend's call, further calls to that backend are
 * the runtime's own or ours, and pass through unrecorded.
 */
#pragma once

#include <stddef.h>

#include "utils/intercept/backend.h"

/* For each backend, the call that this thread is in. */
extern HIDDEN THREAD_LOCAL const struct binding *guards[BACKEND_COUNT];

/* How many of the application's callbacks this thread is in. */
extern HIDDEN THREAD_LOCAL unsigned guard_callback_depth;

/* Around the tracer's own calls. Returns what guard_restore() needs. */
static inline const struct binding *guard_raise(const struct backend *backend)
{
	extern HIDDEN const struct binding guard_for_own_calls;
	const struct binding *previous = guards[backend->index];

	guards[backend->index] = &guard_for_own_calls;
	return previous;
}

static inline void guard_restore(const struct backend *backend, const struct binding *previous)
{
	guards[backend->index] = previous;
}

/* Around the application's callbacks, whose calls are its own. */
static inline const struct binding *guard_enter_callback(const struct backend *backend)
{
	const struct binding *previous = guards[backend->index];

	guards[backend->index] = NULL;
	guard_callback_depth++;
	return previous;
}

static inline void guard_leave_callback(const struct backend *backend,
					const struct binding *previous)
{
	guard_callback_depth--;
	guard_restore(backend, previous);
}

/* At exit: exit() came from a signal handler or a callback, under a call that may hold any lock. */
bool guard_call_was_interrupted(void);
/* Such calls never return, so what the exit handlers call is the application's again. */
void guard_abandon_interrupted_calls(void);
