/* Ends a session of iprof's own. These run inside a request, and return NULL or what went wrong. */
#pragma once

/* Both wait while the trace in `directory` grows, and some seconds more. */
const char *ending_stop(const char *session, const char *directory);
const char *ending_destroy(const char *session, const char *directory);
