/*
 * A send gets its number when it is posted. A receive may yet be cancelled, or have a wildcard, so
 * it waits in its communicator's list until it is known what all before it can have taken.
 */
#include "backends/mpi/numbering.h"

#include "generated/own_event_writers.h"
#include "utils/sinks/events/call_events.h"

/* Some programs never use a tag twice. */
#define MOST_COUNTS 262144
/* Behind a receive that the program never completes. */
#define MOST_HELD_RECEIVES 16384

#define PARTITIONED (1ull << 63)

static size_t counts_in_use;

static uint64_t key_of(int peer, int tag)
{
	return ((uint64_t)peer + 1) << 32 | (uint32_t)tag;
}

static NOT_INLINE uint64_t *find_count(struct communicator *communicator, struct counts *counts,
				       uint64_t key)
{
	size_t before = counts->by_key.count;
	/* One that was refused once must not start counting later, from 1. */
	uint64_t *count = counts_find(counts, key, communicator->id && !communicator->is_full);

	counts_in_use += counts->by_key.count - before;
	communicator->is_full |= !count || counts_in_use >= MOST_COUNTS;
	return count;
}

static uint64_t next_number(struct communicator *communicator, struct counts *counts, uint64_t key)
{
	uint64_t *count =
		key == counts->latest_key ? counts->latest : find_count(communicator, counts, key);

	return count ? ++*count : 0;
}

uint64_t numbering_send(struct communicator *communicator, int peer, int tag)
{
	return next_number(communicator, &communicator->sent, key_of(peer, tag));
}

void numbering_unsend(struct communicator *communicator, int peer, int tag)
{
	--*counts_find(&communicator->sent, key_of(peer, tag), false);
}

uint64_t numbering_receive(struct communicator *communicator, int peer, int tag)
{
	return communicator->has_lost_count
		       ? 0
		       : next_number(communicator, &communicator->received, key_of(peer, tag));
}

uint64_t numbering_partitioned(struct communicator *communicator, const struct description *what)
{
	return next_number(communicator,
			   what->kind == OPERATION_SEND ? &communicator->sent
							: &communicator->received,
			   key_of(what->peer, what->tag) | PARTITIONED);
}

void numbering_forget(struct communicator *communicator)
{
	counts_in_use -= communicator->sent.by_key.count + communicator->received.by_key.count;
	counts_free(&communicator->sent);
	counts_free(&communicator->received);
}

void numbering_post(struct operation *receive)
{
	struct communicator *communicator = receive->communicator;
	struct operation *last = communicator->last_unnumbered;

	receive->source = receive->is.peer;
	receive->tag = receive->is.tag;
	receive->is_matched = receive->is_held = receive->owes_number = false;
	if (receive->is.is_partitioned || !communicator->id || communicator->has_lost_count)
		return;
	receive->is_unnumbered = true;
	receive->references++;
	receive->earlier = last;
	receive->later = NULL;
	*(last ? &last->later : &communicator->first_unnumbered) = receive;
	communicator->last_unnumbered = receive;
}

static void unlist(struct operation *receive)
{
	struct communicator *communicator = receive->communicator;
	struct operation *earlier = receive->earlier;
	struct operation *later = receive->later;

	*(earlier ? &earlier->later : &communicator->first_unnumbered) = later;
	*(later ? &later->earlier : &communicator->last_unnumbered) = earlier;
	communicator->held_receives -= receive->is_held;
	receive->is_unnumbered = false;
	operation_release(receive);
}

static void give_number(const struct call *call, struct operation *receive)
{
	receive->number = numbering_receive(receive->communicator, receive->source, receive->tag);
	if (receive->owes_number)
		call_event_commit(EVENT_BEGIN(message_number, .operation = receive->id,
					      .number = receive->number),
				  call_end(call));
	unlist(receive);
}

/* Whether it takes a message of its own source and tag before any later receive does. */
static bool is_certain(const struct operation *receive)
{
	return receive->is_matched || (receive->source != mpi.abi.any_source &&
				       receive->tag != mpi.abi.any_tag && !receive->is_cancelling);
}

static bool competes(const struct operation *earlier, const struct operation *receive)
{
	return (earlier->source == receive->source || earlier->source == mpi.abi.any_source) &&
	       (earlier->tag == receive->tag || earlier->tag == mpi.abi.any_tag);
}

/* Numbers a matched receive, and those with its source and tag before it, as far as is possible. */
static void number_up_to(const struct call *call, struct operation *receive)
{
	struct operation *each = receive->communicator->first_unnumbered;

	for (struct operation *next; each != receive; each = next) {
		next = each->later;
		if (!competes(each, receive))
			continue;
		if (!is_certain(each))
			return;
		give_number(call, each);
	}
	give_number(call, receive);
}

static void number_held(const struct call *call, struct communicator *communicator)
{
	struct operation *each = communicator->first_unnumbered;

	for (struct operation *next; each && communicator->held_receives; each = next) {
		next = each->later;
		if (each->is_matched)
			number_up_to(call, each);
	}
}

static void give_up(struct communicator *communicator)
{
	communicator->has_lost_count = true;
	while (communicator->first_unnumbered)
		unlist(communicator->first_unnumbered);
}

void numbering_match(const struct call *call, struct operation *receive, const void *status)
{
	struct communicator *communicator = receive->communicator;
	bool was_certain = is_certain(receive);

	if (status && receive->source == mpi.abi.any_source)
		receive->source = status_get(status, STATUS_SOURCE);
	if (status && receive->tag == mpi.abi.any_tag)
		receive->tag = status_get(status, STATUS_TAG);
	if (!receive->is_unnumbered || receive->is_held)
		return;
	receive->is_matched = status || was_certain;
	if (receive->is_matched)
		number_up_to(call, receive);
	if (!was_certain)
		number_held(call, communicator);
	if (receive->is_unnumbered) {
		receive->is_held = true;
		if (++communicator->held_receives > MOST_HELD_RECEIVES)
			give_up(communicator);
	}
}

void numbering_withdraw(const struct call *call, struct operation *receive)
{
	if (!receive->is_unnumbered)
		return;
	unlist(receive);
	number_held(call, receive->communicator);
}

void numbering_hand_over(struct operation *receive, struct operation *copy)
{
	struct communicator *communicator = receive->communicator;

	if (!copy) {
		give_up(communicator);
		return;
	}
	*copy = *receive;
	copy->references = 1;
	communicator->references++;
	*(copy->earlier ? &copy->earlier->later : &communicator->first_unnumbered) = copy;
	*(copy->later ? &copy->later->earlier : &communicator->last_unnumbered) = copy;
	receive->is_unnumbered = false;
	receive->references--;
}
