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

static enum span_kind kind_of(const struct event *event)
{
	switch (event->type->class) {
	case CLASS_MESSAGE_SEND:
		return SPAN_SEND;
	case CLASS_MESSAGE_RECEIVE:
		return SPAN_RECEIVE;
	case CLASS_MESSAGE_POST:
		return SPAN_POST;
	case CLASS_MESSAGE_COLLECTIVE:
		return SPAN_COLLECTIVE;
	case CLASS_MESSAGE_COMPLETE:
		return SPAN_COMPLETION;
	default:
		return SPAN_CANCELLED_SEND;
	}
}

/* A send, a receive and a cancellation have the same fields. */
static void describe_message(const struct event *event, struct span *span)
{
	span->bytes = event_number(event, MESSAGE_SEND_BYTES);
	span->message = (struct span_message){
		.communicator = event_number(event, MESSAGE_SEND_COMMUNICATOR),
		.source = (int32_t)event_number(event, MESSAGE_SEND_SOURCE),
		.destination = (int32_t)event_number(event, MESSAGE_SEND_DESTINATION),
		.tag = (int32_t)event_number(event, MESSAGE_SEND_TAG),
		.number = event_number(event, MESSAGE_SEND_NUMBER),
	};
}

static void describe_collective(const struct event *event, struct span *span)
{
	uint64_t pattern = event_number(event, MESSAGE_COLLECTIVE_PATTERN);

	span->bytes = event_number(event, MESSAGE_COLLECTIVE_BYTES);
	span->collective = (struct span_collective){
		.communicator = event_number(event, MESSAGE_COLLECTIVE_COMMUNICATOR),
		.number = event_number(event, MESSAGE_COLLECTIVE_NUMBER),
		.pattern = pattern < COLLECTIVE_OTHER ? pattern : COLLECTIVE_OTHER,
		.rank = (int32_t)event_number(event, MESSAGE_COLLECTIVE_RANK),
		.root = (int32_t)event_number(event, MESSAGE_COLLECTIVE_ROOT),
		.place = (uint32_t)event_number(event, MESSAGE_COLLECTIVE_PLACE),
		.members = (uint32_t)event_number(event, MESSAGE_COLLECTIVE_MEMBERS),
	};
}

void spans_add_message(struct span_reader *reader, const struct thread_state *thread,
		       const struct event *event, struct span *span)
{
	span->kind = kind_of(event);
	if (!spans_are_wanted(reader, span->kind))
		return;
	/* The call that wrote the event has just ended, and its place on the stack is untouched. */
	if (thread->last_exit_ticks == event->ticks && thread->depth < thread->capacity &&
	    thread->calls[thread->depth].entry) {
		span->start = thread->calls[thread->depth].start;
		span->name = thread->calls[thread->depth].entry->function;
	}
	/* It is the first field of each. */
	span->operation = event_number(event, MESSAGE_SEND_OPERATION);
	if (SPAN_BIT(span->kind) & MESSAGE_SPANS)
		describe_message(event, span);
	else if (span->kind == SPAN_COLLECTIVE)
		describe_collective(event, span);
	else if (span->kind == SPAN_COMPLETION)
		span->is_cancelled = event_number(event, MESSAGE_COMPLETE_CANCELLED);
	if (span->kind == SPAN_RECEIVE && !span->message.number && span->operation)
		hold(reader, span, span->operation);
	else
		spans_give(reader, span);
}

void spans_end_messages(struct span_reader *reader)
{
	FOR_EACH (held, reader->receives)
		if ((*held)->is_held)
			release(reader, *held, 0);
}
