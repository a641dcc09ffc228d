/* A kept trace of either transport. */
#pragma once

#include "xprof/store/run/run.h"
#include "xprof/store/trace/event.h"

struct trace {
	struct run *run;
	struct schema schema;
	backend_list shown;
	double ns_per_tick;
};

/* Returns NULL, or what went wrong. */
const char *trace_open(struct trace *trace, struct run *run, backend_list shown);
/* Visits the events of the shown backends, in time order. */
void trace_read(const struct trace *trace, event_visitor *visit, void *context);

bool trace_filter_keeps(struct scope *filter, const struct event *event);

/* False for device work that the filters of a replay leave out. */
static inline bool trace_keeps(const struct trace *trace, const struct event *event)
{
	return !trace->run->replay_filter || trace_filter_keeps(trace->run->replay_filter, event);
}

/* Since the start of the run. */
static inline uint64_t trace_ns(const struct trace *trace, uint64_t ticks)
{
	double ns = (double)(int64_t)(ticks - trace->run->description.clock.start.ticks) *
		    trace->ns_per_tick;

	return ns > 0 && ns < 1e18 ? (uint64_t)(int64_t)ns : 0;
}
