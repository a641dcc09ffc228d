/* The named fields of a call or of an event, and their values as text, with constants by name. */
#pragma once

#include "xprof/base/buffer.h"
#include "xprof/store/trace/trace.h"

/* What a call asked for, which tells how to show its answer. */
struct query {
	const struct field *field; /* the entry's; NULL if the call is no query */
	uint64_t value;
};

struct arguments {
	const struct event *event; /* NULL if there are none */
	size_t next;
	struct query query;
};

struct argument {
	const struct field *field; /* its name and its type */
	size_t index;		   /* among the event's fields */
	struct value value;
	struct query query;
};

/* A quicker way for the first ones, which have a fixed size and are always there. There must be an
 * event. False after the last of those. */
static inline bool arguments_next_fixed(struct arguments *arguments, struct argument *argument)
{
	const struct event *event = arguments->event;

	if (arguments->next >= event->type->fixed_count)
		return false;

	const struct field *field = &event->type->fields.items[arguments->next];

	*argument = (struct argument){ field,
				       arguments->next++,
				       { event->payload + field->offset, 1, CAPTURE_WHOLE },
				       arguments->query };
	return true;
}

/* Takes the next one that was recorded. False after the last. */
static inline bool arguments_next(struct arguments *arguments, struct argument *argument)
{
	const struct event *event = arguments->event;

	while (event && arguments->next < event->type->fields.count) {
		argument->index = arguments->next++;
		argument->field = &event->type->fields.items[argument->index];
		argument->value = event_value(event, argument->index);
		argument->query = arguments->query;
		if (argument->value.capture != CAPTURE_ABSENT)
			return true;
	}
	return false;
}

void argument_print(struct buffer *out, const struct run_clock *clock,
		    const struct argument *argument);
/* To the nanosecond. */
void print_time_of_day(struct buffer *out, const struct run_clock *clock, uint64_t ticks);
/* Of a whole call that failed: the name of the status that it returned, or else its number. */
void arguments_print_status(struct buffer *out, struct arguments arguments);
