#include "utils/intercept/guard.h"

#include <limits.h>

#include "utils/base/lock.h"

THREAD_LOCAL const struct binding *guards[BACKEND_COUNT];
THREAD_LOCAL unsigned guard_runtime_locks;
static THREAD_LOCAL bool abandoned_a_call;

const struct binding guard_for_own_calls = { .function = UINT_MAX };

bool guard_call_was_interrupted(void)
{
	for (unsigned i = 0; i < BACKEND_COUNT; i++)
		if (guards[i])
			return true;
	return abandoned_a_call || guard_runtime_locks || tracer_lock_is_mine();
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
