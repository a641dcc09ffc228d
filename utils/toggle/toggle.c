#include "utils/toggle/toggle.h"

#include "utils/events/lttng.h"
#include "utils/events/tracer_events.h"
#include "utils/record/session.h"
#include "utils/toggle/protocol.h"

#pragma weak thapi_toggle_library

bool toggle_state = true;
/* Kept here, since libThapi.so's own data starts afresh each time it is opened. */
static bool has_paused;

static void set(bool on)
{
	__atomic_store_n(&toggle_state, on, __ATOMIC_SEQ_CST);
	event_toggle(on);
	__atomic_fetch_add(on ? &session->toggle_starts : &session->toggle_stops, 1,
			   __ATOMIC_RELAXED);
}

static void pause_once(void)
{
	lttng_open_if_wanted(NULL);
	if (!__atomic_exchange_n(&has_paused, true, __ATOMIC_SEQ_CST))
		set(false);
}

/* Once the library is loaded this takes no lock in a tally run, so a signal handler may switch. */
void thapi_tracer_toggle(enum toggle_request request)
{
	if (!session_join())
		return;
	pause_once();
	if (request != TOGGLE_LIBRARY_LOADED)
		set(request == TOGGLE_START);
}

void toggle_prepare(void)
{
	if (&thapi_toggle_library || session->start_paused)
		pause_once();
}

void toggle_from_profiler_api(bool on)
{
	if (session->start_paused && toggle_is_on() != on)
		set(on);
}
