#include "utils/record/guard.h"

#include <limits.h>
#include <signal.h>

#include "utils/base/checked_copy.h"
#include "utils/base/lock.h"
#include "utils/base/objects.h"
#include "utils/base/thread_stack.h"
#include "utils/record/correlation.h"
#include "utils/record/loss.h"
#include "utils/record/session.h"
#include "utils/record/thread.h"

THREAD_LOCAL const struct binding *guards[BACKEND_COUNT];
THREAD_LOCAL uintptr_t guard_frames[BACKEND_COUNT];
THREAD_LOCAL struct callback_guard *guard_callback;
THREAD_LOCAL unsigned guard_runtime_locks;
THREAD_LOCAL uintptr_t guard_passed_under[BACKEND_COUNT];
/* The frame of the guarded call under which a loss was last counted. */
static THREAD_LOCAL uintptr_t lost_under;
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
					     correlations.call };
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
	return abandoned_a_call || session_has_stopped || guard_runtime_locks ||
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

static bool is_on_thread_stack(uintptr_t address)
{
	struct thread_stack stack = thread_stack();

	return address >= stack.low && address <= stack.high;
}

static bool is_in_handler_on_own_stack(void)
{
	stack_t stack;

	return !sigaltstack(NULL, &stack) && stack.ss_flags & SS_ONSTACK;
}

static void forget_callbacks(void)
{
	guard_callback = NULL;
	guard_runtime_locks = 0;
}

void guard_check_callback(void)
{
	const struct callback_guard *self = NULL;

	if (!guard_callback)
		return;
	checked_copy((void *)&self, (const void *)&guard_callback->self, sizeof(void *));
	if (self == guard_callback &&
	    ((uintptr_t)self > THIS_FRAME() || is_in_handler_on_own_stack()))
		return;
	forget_callbacks();
	if (thread_counters.record)
		thread_counters.record->current_call = 0;
}

static void count_loss_under(uintptr_t frame)
{
	if (lost_under != frame)
		loss_count(LOSS_CALL_LEFT, 0);
	lost_under = frame;
}

bool guard_is_stale(unsigned backend, uintptr_t frame, const void *caller)
{
	uintptr_t guarded = guard_frames[backend];
	bool is_on_same_stack = is_on_thread_stack(frame) == is_on_thread_stack(guarded);

	if (is_on_same_stack && frame < guarded) {
		/* Deeper calls are the runtime's, ours or a subscriber's, never the program's. */
		if (caller && guards[backend] != &guard_for_own_calls &&
		    object_is_main_program(caller))
			count_loss_under(guarded);
		guard_passed_under[backend] = guarded;
		return false;
	}

	bool may_be_interrupted = tracer_lock_is_mine() || is_in_handler_on_own_stack();

	if (may_be_interrupted || !is_on_same_stack || guard_passed_under[backend] == guarded)
		count_loss_under(guarded);
	if (may_be_interrupted)
		return false;
	/* The frames of callbacks are gone too, so they cannot be read. */
	forget_callbacks();
	return true;
}

void guard_check_at_end(void)
{
	guard_check_callback();
	for (unsigned i = 0; i < BACKEND_COUNT; i++)
		if (guards[i] && guard_passed_under[i] == guard_frames[i])
			count_loss_under(guard_frames[i]);
}
