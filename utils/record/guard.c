#include "utils/record/guard.h"

#include <limits.h>

#include "utils/base/lock.h"
#include "utils/intercept/leaving.h"
#include "utils/record/thread.h"
#include "utils/sinks/subscribers/correlation.h"

THREAD_LOCAL const struct binding *guards[BACKEND_COUNT];
THREAD_LOCAL uintptr_t guard_frames[BACKEND_COUNT];
THREAD_LOCAL struct callback_guard *guard_callback;
THREAD_LOCAL unsigned guard_runtime_locks;
static THREAD_LOCAL bool abandoned_a_call;

const struct binding guard_for_own_calls = { .function = UINT_MAX };

void guard_enter_callback(struct callback_guard *callback, unsigned backend, uintptr_t frame)
{
	const struct thread_record *thread = thread_counters.record;

	*callback = (struct callback_guard){ callback,
					     guard_callback,
					     frame,
					     backend,
					     guards[backend],
					     guard_frames[backend],
					     guard_runtime_locks,
					     thread ? thread->current_call : 0,
					     correlation.call };
	guard_callback = callback;
	guards[backend] = NULL;
	/* One that a poll has set off counts twice: polling from it could nest without end. */
	guard_runtime_locks += callback->guard == &guard_for_own_calls ? 2 : 1;
}

bool guard_call_was_interrupted(void)
{
	for (unsigned i = 0; i < BACKEND_COUNT; i++)
		if (guards[i])
			return true;
	return abandoned_a_call || leaving_has_stopped_tracing || guard_runtime_locks ||
	       tracer_lock_is_mine();
}

void guard_abandon_interrupted_calls(void)
{
	/* With the lock held our own tables may be half updated, so they must stay out of use. */
	if (tracer_lock_is_mine())
		return;
	abandoned_a_call = guard_call_was_interrupted();
	for (unsigned i = 0; i < BACKEND_COUNT; i++)
		guards[i] = NULL;
}
