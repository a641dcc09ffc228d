/* The ends of messages that this run's processes sent and received. docs/messages.md has the
 * events. */
#include <search.h>

#include "xprof/model/spans/reader.h"

/* A receive that waits for its number. */
struct held_receive {
	uint64_t key[2]; /* the process and the operation */
	struct span span;
	bool is_held;
	struct held_receive *next_free;
};

static int by_key(const void *left, const void *right)
{
	return memcmp(left, right, sizeof(((struct held_receive *)NULL)->key));
}

static void hold(struct span_reader *reader, const struct span *span, uint64_t operation)
{
	struct held_receive *held = reader->free_receives;

	if (held) {
		reader->free_receives = held->next_free;
	} else {
		held = allocate(sizeof(*held));
		ARRAY_APPEND(reader->receives, held);
	}
	*held = (struct held_receive){ { span->pid, operation }, *span, true, NULL };

	struct held_receive **stored = tsearch(held, &reader->held_receives, by_key);

	if (!stored)
		out_of_memory();
	/* It may replace one from before an exec, which is given at the end. */
	*stored = held;
}

static void release(struct span_reader *reader, struct held_receive *held, uint64_t number)
{
	tdelete(held->key, &reader->held_receives, by_key);
	held->span.message.number = number;
	spans_give(reader, &held->span);
	held->is_held = false;
	held->next_free = reader->free_receives;
	reader->free_receives = held;
}

void spans_number_message(struct span_reader *reader, const struct event *event)
{
	const uint64_t key[2] = { event->vpid, event_number(event, MESSAGE_NUMBER_OPERATION) };
	struct held_receive **held = tfind(key, &reader->held_receives, by_key);

	if (held)
		release(reader, *held, event_number(event, MESSAGE_NUMBER_NUMBER));
}

/* A send, a receive and a cancellation have the same fields. */
void spans_add_message(struct span_reader *reader, const struct thread_state *thread,
		       const struct event *event, struct span *span)
{
	enum event_class class = event->type->class;
	uint64_t operation = event_number(event, MESSAGE_SEND_OPERATION);

	span->kind = class == CLASS_MESSAGE_SEND      ? SPAN_SEND
		     : class == CLASS_MESSAGE_RECEIVE ? SPAN_RECEIVE
						      : SPAN_CANCELLED_SEND;
	if (!spans_are_wanted(reader, span->kind))
		return;
	/* The call that wrote the event has just ended, and its place on the stack is untouched. */
	if (thread->last_exit_ticks == event->ticks && thread->depth < thread->capacity)
		span->start = thread->calls[thread->depth].start;
	span->bytes = event_number(event, MESSAGE_SEND_BYTES);
	span->message = (struct span_message){
		.communicator = event_number(event, MESSAGE_SEND_COMMUNICATOR),
		.source = (int32_t)event_number(event, MESSAGE_SEND_SOURCE),
		.destination = (int32_t)event_number(event, MESSAGE_SEND_DESTINATION),
		.tag = (int32_t)event_number(event, MESSAGE_SEND_TAG),
		.number = event_number(event, MESSAGE_SEND_NUMBER),
	};
	if (span->kind == SPAN_RECEIVE && !span->message.number && operation)
		hold(reader, span, operation);
	else
		spans_give(reader, span);
}

void spans_end_messages(struct span_reader *reader)
{
	FOR_EACH (held, reader->receives)
		if ((*held)->is_held)
			release(reader, *held, 0);
}
