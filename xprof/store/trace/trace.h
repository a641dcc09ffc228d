/* A kept trace of either transport. */
#pragma once

#include "xprof/store/run/clocks.h"
#include "xprof/store/run/run.h"
#include "xprof/store/trace/event.h"

struct trace {
	struct run *run;
	struct schema schema;
	backend_list shown;
	struct run_clock clock;
	const struct lttng_reader *lttng; /* NULL for our own recorder's */
};

/* libbabeltrace2 is slow to load and may be absent, so this is in a module. */
struct lttng_reader {
	const char *(*read)(const struct trace *trace, event_visitor *visit, void *context);
};

/* Returns NULL, or what is wrong with the run. If its reader cannot be loaded, iprof ends. */
const char *trace_open(struct trace *trace, struct run *run, backend_list shown);
/* Visits the events in time order, and notes damage in the run.
 * Returns NULL, or why nothing could be read. */
const char *trace_read(const struct trace *trace, event_visitor *visit, void *context);
