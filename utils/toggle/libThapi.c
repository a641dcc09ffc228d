/* libThapi.so: passes the application's requests on to the tracer, if there is one. */
#include "headers/thapi.h"
#include "utils/toggle/protocol.h"

#pragma weak thapi_tracer_toggle

const char thapi_toggle_library = 1;

static void request(enum toggle_request what)
{
	if (thapi_tracer_toggle)
		thapi_tracer_toggle(what);
}

__attribute__((constructor)) static void announce(void)
{
	request(TOGGLE_LIBRARY_LOADED);
}

EXPORTED void thapi_start(void)
{
	request(TOGGLE_START);
}

EXPORTED void thapi_stop(void)
{
	request(TOGGLE_STOP);
}
