/* The program's own tracepoints, which --lttng-events lets into the trace. */
#pragma once

#include "xprof/store/lttng/fields.h"
#include "xprof/store/trace/trace.h"

/* With a thread's id, what stands for the stream that our own events would have. */
#define TRACEPOINT_STREAM (1ull << 63)

/* A field's `offset` is its place among the event's members. */
const struct event_type *user_event_type(const bt_event_class *class);
void user_event_add_field(struct buffer *payload, const struct field *field,
			  const bt_field *member);
/* The ids of the run's processes, for index_find(). */
struct index user_event_processes(const struct run *run);
