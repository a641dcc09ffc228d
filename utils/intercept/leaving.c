#include "utils/intercept/leaving.h"

#include <errno.h>
#include <unwind.h>

#include "utils/base/lock.h"
#include "utils/record/correlation.h"
#include "utils/record/loss.h"
#include "utils/record/session.h"
#include "utils/record/thread.h"
#include "utils/sinks/events/stream.h"
#include "utils/sinks/events/tracer_events.h"
#include "utils/sinks/subscribers/channel.h"
#include "utils/toggle/toggle.h"

bool (*leaving_cleanups[BACKEND_COUNT])(void);

static void stop_tracing(void)
{
	session_has_stopped = true;
	for (unsigned i = 0; i < BACKEND_COUNT; i++)
		if (backends[i]) {
			backends[i]->enabled = false;
			backends[i]->path = PATH_GENERAL;
		}
	loss_count(LOSS_CALL_LEFT, 0);
}

static void drop_unfinished_event(void)
{
	if (thread_counters.stream)
		thread_counters.stream->writing = false;
}

static void leave_call(unsigned backend)
{
	bool (*drop_locks)(void) = __atomic_load_n(&leaving_cleanups[backend], __ATOMIC_RELAXED);

	if (drop_locks && drop_locks())
		stop_tracing();
	guards[backend] = NULL;
	guard_passed_under[backend] = 0;
	is_in_callback = false;
	drop_unfinished_event();
	/* A call of another backend that goes on puts all this right when it returns. */
	for (unsigned i = 0; i < BACKEND_COUNT; i++)
		if (guards[i])
			return;
	correlations.call = guard_callback ? guard_callback->correlation : 0;
	if (!thread_counters.record)
		return;

	bool was_recorded = thread_counters.record->current_call;

	thread_counters.record->current_call = guard_callback ? guard_callback->current_call : 0;
	if ((was_recorded || toggle_is_on()) && !thread_counters.record->current_call)
		event_calls_left();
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

	/* Only a jump out of a signal handler finds it held. Others must not wait for ever. */
	if (lock_drop_if_held(&lock_state, &lock_depth))
		stop_tracing();
	/* Annotations write theirs with no guard up. */
	drop_unfinished_event();
	guard_check_callback();
	while (guard_callback && guard_callback->frame <= stack_pointer) {
		leave_calls_up_to(guard_callback->frame);
		guard_leave_callback(guard_callback);
	}
	leave_calls_up_to(stack_pointer);
	errno = saved_errno;
}

/* Frames are removed from the innermost on, so this one is the lowest. */
int leaving_unwinds_call(UNUSED int version, int actions)
{
	uintptr_t lowest = UINTPTR_MAX;

	for (unsigned i = 0; i < BACKEND_COUNT; i++)
		if (guards[i] && guard_frames[i] < lowest)
			lowest = guard_frames[i];
	if (actions & _UA_CLEANUP_PHASE &&
	    lowest < (guard_callback ? guard_callback->frame : UINTPTR_MAX))
		leaving_jumps_to(lowest);
	return _URC_CONTINUE_UNWIND;
}

int leaving_unwinds_callback(UNUSED int version, int actions)
{
	if (actions & _UA_CLEANUP_PHASE && guard_callback)
		leaving_jumps_to(guard_callback->frame);
	return _URC_CONTINUE_UNWIND;
}

bool leaving_has_happened(unsigned backend, uintptr_t frame, const void *caller)
{
	if (!guard_is_stale(backend, frame, is_in_callback ? NULL : caller))
		return false;
	leave_call(backend);
	return !session_has_stopped;
}
