/* A field's value as text, with constants by name. */
#pragma once

#include "xprof/base/buffer.h"
#include "xprof/model/spans/calls.h"
#include "xprof/store/trace/trace.h"

/* Follows a stream's calls, and returns the query that an exit answers, if any. */
const struct constant *values_follow_call(const struct trace *trace, struct open_calls *open,
					  const struct event *event);

/* Not what is absent, nor an exit's flag of failure, which its status tells better. */
static inline bool value_is_shown(const struct event *event, size_t field)
{
	return event_value(event, field).capture != CAPTURE_ABSENT &&
	       (event->type->role != ROLE_EXIT || field != FIELD_FAILED);
}

void value_print(struct buffer *out, const struct trace *trace, const struct field *field,
		 struct value value, const struct constant *query);
/* The time of day, to the nanosecond. */
void value_print_time(struct buffer *out, const struct trace *trace, uint64_t ticks);

/* The first of that value, or NULL. So may `group` be. */
const struct constant *constant_find(const struct constant_group *group, int64_t value);
