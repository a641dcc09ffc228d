/* Starts lttng-sessiond if none serves the user. The last run that uses such a daemon ends it. */
#pragma once

#include <stdbool.h>

/* NULL, or what went wrong. */
const char *daemon_acquire(void);
/* A daemon with a session that could not be ended does not end on request, and is soon killed. */
void daemon_release(bool is_stuck);
