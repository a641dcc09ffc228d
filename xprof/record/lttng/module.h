/* iprof's use of liblttng-ctl. It is slow to load, so this is opened on request. */
#pragma once

#include <stdint.h>

struct lttng_request {
	const char *trace_directory;
	const char *url;	      /* or NULL */
	const char *session;	      /* the user's, or NULL */
	uint64_t run;		      /* tells this run's events from others' */
	const char *events;	      /* globs for the program's own tracepoints, or NULL */
	const char *const *providers; /* of our events, up to a NULL */
};

/* Both return NULL, or what went wrong. Stopping undoes whatever was started.
 * Neither waits for LTTng without a limit. */
struct lttng_module {
	const char *(*start)(const struct lttng_request *request);
	const char *(*stop)(uint64_t *discarded);
};
