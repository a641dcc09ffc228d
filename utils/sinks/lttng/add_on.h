/*
 * What the preloaded library asks of the add-ons that it opens for --transport lttng. There is one
 * for each backend, since a process takes time to register every event that it loads.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "utils/base/compiler.h"

#define LTTNG_ADD_ON_FILE "libThapiLttng_%s.so"

/* An event as our own recorder would store it. */
struct lttng_record {
	uint64_t run;
	uint64_t stream;
	uint64_t ticks;
	unsigned id;
	const char *payload;
};

/* False if no session takes the event: the process may not have reached the daemon. */
typedef bool lttng_emitter(const struct lttng_record *record, unsigned id_in_schema);
EXPORTED lttng_emitter thapi_lttng_emit;

/* Only in the add-on that has the tracer's own events. */
struct lttng_add_on {
	void (*at_start_of_fork)(void);
	void (*before_fork)(void);
	void (*after_fork_in_parent)(void);
	void (*after_fork_in_child)(void);
};
