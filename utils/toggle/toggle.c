#include "utils/toggle/toggle.h"

#include "utils/base/lock.h"
#include "utils/format/switch_log.h"
#include "utils/record/counter_file.h"
#include "utils/record/process.h"
#include "utils/record/session.h"
#include "utils/sinks/events/stream.h"
#include "utils/sinks/events/tracer_events.h"
#include "utils/sinks/lttng/transport.h"
#include "utils/toggle/protocol.h"

#pragma weak thapi_toggle_library

enum change { CHANGE_NOTHING, CHANGE_TO_ON, CHANGE_TO_OFF, CHANGE_TO_PAUSED_START };

static const uint32_t no_remote_state;
const uint32_t *toggle_remote_state = &no_remote_state;
/* Kept here, since libThapi.so's own data starts afresh each time it is opened. */
static bool has_paused;

static uint32_t changed(uint32_t state, enum change change)
{
	uint32_t remote_state = __atomic_load_n(&session->remote_state, __ATOMIC_RELAXED);
	bool on = state & TOGGLE_SWITCH;

	if (change == CHANGE_TO_ON || change == CHANGE_TO_OFF)
		on = change == CHANGE_TO_ON;
	else if (change == CHANGE_TO_PAUSED_START || (remote_state ^ state) >= REMOTE_COUNT_UNIT)
		on = remote_state & REMOTE_START;
	return remote_state | (on ? TOGGLE_SWITCH : 0) |
	       (on && !(remote_state & REMOTE_WINDOW_CLOSED) ? TOGGLE_RECORDS : 0);
}

static bool apply(enum change change)
{
	uint32_t old = __atomic_load_n(&toggle_state, __ATOMIC_RELAXED);
	uint32_t next;

	do
		next = changed(old, change);
	while (!__atomic_compare_exchange_n(&toggle_state, &old, next, true, __ATOMIC_SEQ_CST,
					    __ATOMIC_RELAXED));

	bool on = next & TOGGLE_RECORDS;

	if (old != next)
		switch_time_update(change == CHANGE_TO_ON || change == CHANGE_TO_OFF);
	if (session_switch_log && change != CHANGE_NOTHING)
		switch_log_add(session_switch_log, process_id(), next & TOGGLE_SWITCH);

	if ((old ^ next) & TOGGLE_RECORDS ||
	    (change != CHANGE_NOTHING && !(next & REMOTE_WINDOW_CLOSED))) {
		event_toggle(on);
		__atomic_fetch_add(on ? &session->toggle_starts : &session->toggle_stops, 1,
				   __ATOMIC_RELAXED);
	}
	return on;
}

bool toggle_follow_remote_state(void)
{
	return apply(CHANGE_NOTHING);
}

void toggle_set(bool on)
{
	apply(on ? CHANGE_TO_ON : CHANGE_TO_OFF);
}

static void prepare(bool pauses)
{
	streams_prepare();
	lttng_open_if_wanted(NULL);
	if (__atomic_load_n(&toggle_remote_state, __ATOMIC_RELAXED) == &no_remote_state)
		switch_time_begin(pauses);
	if (pauses && !__atomic_exchange_n(&has_paused, true, __ATOMIC_SEQ_CST)) {
		apply(CHANGE_TO_PAUSED_START);
		/* It holds the recorded time, which counts even if no call is made. */
		tracer_lock();
		counter_file_make();
		tracer_unlock();
	}
	__atomic_store_n(&toggle_remote_state, &session->remote_state, __ATOMIC_RELAXED);
}

void toggle_prepare(void)
{
	prepare((&thapi_toggle_library && !session->ignores_toggle) || session->start_paused ||
		session_captures_ranges);
}

void toggle_from_program(bool on)
{
	if (!session->ignores_toggle)
		toggle_set(on);
}

/* Once the library is loaded this takes no lock in a tally run, so a signal handler may switch. */
void thapi_tracer_toggle(enum toggle_request request)
{
	if (!session_join() || session->ignores_toggle)
		return;
	prepare(true);
	if (request != TOGGLE_LIBRARY_LOADED)
		toggle_set(request == TOGGLE_START);
}

void toggle_from_profiler_api(bool on)
{
	if (session->start_paused && toggle_is_on() != on)
		toggle_from_program(on);
}
