#include "utils/intercept/leaving.h"

#include <errno.h>
#include <signal.h>
#include <unwind.h>

#include "utils/base/checked_copy.h"
#include "utils/base/lock.h"
#include "utils/base/thread_stack.h"
#include "utils/intercept/objects.h"
#include "utils/record/loss.h"
#include "utils/record/thread.h"
#include "utils/sinks/events/stream.h"
#include "utils/sinks/events/tracer_events.h"
#include "utils/sinks/subscribers/channel.h"
#include "utils/sinks/subscribers/correlation.h"
#include "utils/toggle/toggle.h"

bool leaving_has_stopped_tracing;
bool (*leaving_cleanups[BACKEND_COUNT])(void);
/* The frames of the guarded calls under which another call last passed through, or was lost. */
static THREAD_LOCAL uintptr_t passed_under[BACKEND_COUNT];
static THREAD_LOCAL uintptr_t lost_under;

static void stop_tracing(void)
{
	leaving_has_stopped_tracing = true;
	for (unsigned i = 0; i < BACKEND_COUNT; i++)
		backends[i]->enabled = false;
	loss_count(LOSS_CALL_LEFT, 0);
}

static void drop_unfinished_event(void)
{
	if (thread_counters.stream)
		thread_counters.stream->writing = false;
}

static void leave_call(unsigned backend)
{
	bool (*let_go)(void) = __atomic_load_n(&leaving_cleanups[backend], __ATOMIC_RELAXED);

	if (let_go && let_go())
		stop_tracing();
	guards[backend] = NULL;
	passed_under[backend] = 0;
	is_in_callback = false;
	drop_unfinished_event();
	/* A call of another backend that goes on puts all this right when it returns. */
	for (unsigned i = 0; i < BACKEND_COUNT; i++)
		if (guards[i])
			return;
	correlation.call = guard_callback ? guard_callback->correlation : 0;
	if (!thread_counters.record)
		return;

	bool was_recorded = thread_counters.record->current_call;

	thread_counters.record->current_call = guard_callback ? guard_callback->current_call : 0;
	if ((was_recorded || toggle_is_on()) && !thread_counters.record->current_call)
		event_calls_left();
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

void leaving_check_callback(void)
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

static void leave_calls_up_to(uintptr_t stack_pointer)
{
	for (unsigned i = 0; i < BACKEND_COUNT; i++)
		if (guards[i] && guard_frames[i] <= stack_pointer)
			leave_call(i);
}

void leaving_jumps_to(uintptr_t stack_pointer)
{
	int saved_errno = errno;

	/* Only a jump out of a signal handler finds it held. Other threads must not wait for ever.
	 */
	if (lock_let_go(&lock_state, &lock_depth))
		stop_tracing();
	/* Annotations write theirs with no guard up. */
	drop_unfinished_event();
	leaving_check_callback();
	while (guard_callback && guard_callback->frame <= stack_pointer) {
		leave_calls_up_to(guard_callback->frame);
		guard_leave_callback(guard_callback);
	}
	leave_calls_up_to(stack_pointer);
	errno = saved_errno;
}

/* Frames are removed from the innermost on, so this one is the lowest. */
int leaving_unwinds_call(int version, int actions)
{
	uintptr_t lowest = UINTPTR_MAX;

	(void)version;
	for (unsigned i = 0; i < BACKEND_COUNT; i++)
		if (guards[i] && guard_frames[i] < lowest)
			lowest = guard_frames[i];
	if (actions & _UA_CLEANUP_PHASE &&
	    lowest < (guard_callback ? guard_callback->frame : UINTPTR_MAX))
		leaving_jumps_to(lowest);
	return _URC_CONTINUE_UNWIND;
}

int leaving_unwinds_callback(int version, int actions)
{
	(void)version;
	if (actions & _UA_CLEANUP_PHASE && guard_callback)
		leaving_jumps_to(guard_callback->frame);
	return _URC_CONTINUE_UNWIND;
}

static void count_loss_under(uintptr_t frame)
{
	if (lost_under != frame)
		loss_count(LOSS_CALL_LEFT, 0);
	lost_under = frame;
}

bool leaving_has_happened(unsigned backend, uintptr_t frame, const void *caller)
{
	uintptr_t guarded = guard_frames[backend];
	bool is_on_same_stack = is_on_thread_stack(frame) == is_on_thread_stack(guarded);

	if (is_on_same_stack && frame < guarded) {
		/* Deeper calls are the runtime's, ours or a subscriber's, and never the program's.
		 */
		if (!is_in_callback && guards[backend] != &guard_for_own_calls &&
		    object_is_main_program(caller))
			count_loss_under(guarded);
		passed_under[backend] = guarded;
		return false;
	}

	bool may_be_interrupted = tracer_lock_is_mine() || is_in_handler_on_own_stack();

	if (may_be_interrupted || !is_on_same_stack || passed_under[backend] == guarded)
		count_loss_under(guarded);
	if (may_be_interrupted)
		return false;
	/* The frames of callbacks are gone too, so they cannot be read. */
	forget_callbacks();
	leave_call(backend);
	return !leaving_has_stopped_tracing;
}

void leaving_check_at_end(void)
{
	leaving_check_callback();
	for (unsigned i = 0; i < BACKEND_COUNT; i++)
		if (guards[i] && passed_under[i] == guard_frames[i])
			count_loss_under(guard_frames[i]);
}
