/* Starts lttng-sessiond if none serves the user. The last run that uses such a daemon ends it. */
#pragma once

/* NULL, or what went wrong. */
const char *daemon_acquire(void);
void daemon_release(void);
