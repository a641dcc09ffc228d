#include "backends/mpi/operations.h"

#include <errno.h>
#include <stdlib.h>

#include "backends/mpi/numbering.h"
#include "generated/own_event_writers.h"
#include "utils/device/call_traffic.h"
#include "utils/record/caveats.h"
#include "utils/record/loss.h"
#include "utils/sinks/events/call_events.h"

static struct pool spare_operations;
static uint64_t latest_id;

void operation_count_bytes(const struct call *call, unsigned function, uint64_t bytes)
{
	if (bytes != NO_BYTES)
		call_traffic_count(&mpi_backend, function, bytes, call_end(call));
}

static uint64_t communicator_of(const struct operation *operation)
{
	return operation->own_communicator ? operation->own_communicator
					   : operation->communicator->id;
}

#define FIELDS_OF_SEND(send)                                                                      \
	.operation = (send)->id, .communicator = communicator_of(send), .source = own_world_rank, \
	.destination = communicator_world_rank((send)->communicator, (send)->is.peer),            \
	.tag = (send)->is.tag, .number = (send)->number, .bytes = (send)->is.bytes

static void post_send(const struct call *call, struct operation *send)
{
	if (!send->is.is_partitioned)
		send->number = numbering_send(send->communicator, send->is.peer, send->is.tag);
	if (call->kept)
		call_event_commit(EVENT_BEGIN(message_send, FIELDS_OF_SEND(send)), call_end(call));
}

/* Even while recording is off, since the sends after it may be in the trace. */
static void cancel_send(const struct call *call, const struct operation *send)
{
	if (send->number && !send->is.is_partitioned)
		numbering_unsend(send->communicator, send->is.peer, send->is.tag);
	call_event_commit(EVENT_BEGIN(message_cancel, FIELDS_OF_SEND(send)), call_end(call));
}

static bool is_rooted(const struct description *what)
{
	return what->pattern == PATTERN_ONE_TO_ALL || what->pattern == PATTERN_ALL_TO_ONE;
}

/* Between two groups, the others in the root's group make the call and take no part. */
static bool takes_part(const struct description *what)
{
	return !is_rooted(what) || what->peer != mpi.abi.proc_null;
}

static void post_collective(const struct call *call, struct operation *collective)
{
	struct communicator *communicator = collective->communicator;
	const struct description *what = &collective->is;
	int members = communicator->size + communicator->remote_size;
	int root = is_rooted(what) ? communicator_world_rank(communicator, what->peer) : -1;

	if (!collective->own_communicator && communicator->id)
		collective->number = ++communicator->collectives;
	if (is_rooted(what) && what->peer == mpi.abi.root) {
		root = own_world_rank;
		members = communicator->remote_size + 1;
	} else if (is_rooted(what) && communicator->remote_size) {
		members = communicator->size + 1;
	}
	if (call->kept && takes_part(what))
		call_event_commit(EVENT_BEGIN(message_collective, .operation = collective->id,
					      .communicator = communicator_of(collective),
					      .number = collective->number,
					      .pattern = what->pattern, .rank = own_world_rank,
					      .root = root, .place = communicator->rank,
					      .members = members,
					      .bytes = what->bytes == NO_BYTES ? 0 : what->bytes),
				  call_end(call));
}

static void write_receive(const struct call *call, struct operation *receive, uint64_t bytes)
{
	if (!call->kept && !receive->is_kept)
		return;
	if (receive->is_unnumbered && !receive->id)
		receive->id = ++latest_id;
	receive->owes_number = receive->is_unnumbered;
	call_event_commit(EVENT_BEGIN(message_receive, .operation = receive->id,
				      .communicator = communicator_of(receive),
				      .source = communicator_world_rank(receive->communicator,
									receive->source),
				      .destination = own_world_rank, .tag = receive->tag,
				      .number = receive->number, .bytes = bytes),
			  call_end(call));
}

static struct operation *take_spare(void)
{
	struct operation *operation = pool_take(&spare_operations);

	if (!operation && !(operation = malloc(sizeof(*operation))))
		loss_count(LOSS_MEMORY, ENOMEM);
	return operation;
}

/* Clearing all of it would be slow, so the rest is set by whoever uses it. */
static ALWAYS_INLINE void initialise(struct operation *operation, const struct description *what)
{
	operation->is = *what;
	operation->communicator = NULL;
	operation->send = NULL;
	operation->own_communicator = operation->id = operation->number = 0;
	operation->references = 1;
	operation->is_persistent = operation->is_active = operation->is_kept = false;
	operation->is_cancelling = operation->is_unnumbered = false;
}

static struct operation *allocate(const struct description *what)
{
	struct operation *operation = take_spare();

	if (!operation)
		return NULL;
	initialise(operation, what);
	if (session_keeps_events && what->kind != OPERATION_READ)
		operation->communicator = communicator_get(what->comm);
	return operation;
}

/* NOLINTNEXTLINE(misc-no-recursion): a send has no other half */
void operation_release(struct operation *operation)
{
	if (--operation->references)
		return;
	if (operation->communicator)
		communicator_release(operation->communicator);
	if (operation->send)
		operation_release(operation->send);
	pool_put(&spare_operations, &operation->link);
}

/* Only the order of their making is the same in all ranks, and not that of their starts. */
static uint64_t own_communicator_of(const struct operation *operation)
{
	struct communicator *communicator = operation->communicator;
	uint64_t order = 0;

	if (operation->is.is_partitioned)
		order = numbering_partitioned(communicator, &operation->is);
	else if (operation->is.kind == OPERATION_COLLECTIVE && communicator->id)
		order = ++communicator->collectives;
	return order ? hash_with(hash_with(communicator->id, operation->is.is_partitioned), order)
		     : 0;
}

struct operation *operation_create(const struct description *what, bool is_persistent)
{
	mpi_lock();

	struct operation *operation = allocate(what);

	if (operation && is_persistent) {
		operation->is_persistent = true;
		if (operation->communicator)
			operation->own_communicator = own_communicator_of(operation);
	}
	mpi_unlock();
	return operation;
}

void operation_post(const struct call *call, struct operation *operation)
{
	operation->is_active = true;
	operation->is_cancelling = false;
	operation->is_kept = call->kept;
	operation->function = call->binding->function;
	if (call->kept && has_bytes_at_once(&operation->is))
		operation_count_bytes(call, operation->function, operation->is.bytes);
	if (!operation->communicator)
		return;
	mpi_lock();
	if (operation->is_unnumbered)
		numbering_hand_over(operation, take_spare());
	operation->id = ++latest_id;
	operation->number = operation->own_communicator ? operation->number + 1 : 0;
	if (operation->is.kind == OPERATION_SEND) {
		post_send(call, operation);
	} else if (operation->is.kind == OPERATION_COLLECTIVE) {
		post_collective(call, operation);
	} else {
		numbering_post(operation);
		if (call->kept)
			call_event_commit(EVENT_BEGIN(message_post, .operation = operation->id),
					  call_end(call));
	}
	mpi_unlock();
}

static void note_freed_receive(const struct operation *receive)
{
	static struct caveat freed = {
		.code = "freed-receives",
		.sentence =
			"requests for receives were freed before they completed, so their bytes are not counted"
	};

	if (receive->is_kept && !receive->is_cancelling)
		caveat_set(&freed, true);
}

static void complete_in_trace(const struct call *call, struct operation *operation,
			      const void *status, bool is_cancelled, uint64_t bytes)
{
	bool is_receive = operation->is.kind == OPERATION_RECEIVE;

	if (is_receive && is_cancelled)
		numbering_withdraw(call, operation);
	else if (is_receive)
		numbering_match(call, operation, operation->is.lacks_status ? NULL : status);
	else if (is_cancelled)
		cancel_send(call, operation);

	if (status && is_receive && !is_cancelled)
		write_receive(call, operation, bytes);
	else if (status && (call->kept || operation->is_kept) && takes_part(&operation->is))
		call_event_commit(EVENT_BEGIN(message_complete, .operation = operation->id,
					      .cancelled = is_cancelled),
				  call_end(call));
}

/* NOLINTNEXTLINE(misc-no-recursion): a send has no other half */
void operation_complete(const struct call *call, struct operation *operation,
			struct outcome outcome)
{
	int is_cancelled = 0;
	uint64_t bytes = 0;

	if (operation->send)
		operation_complete(call, operation->send, outcome);
	operation->is_active = false;
	if (outcome.status && operation->is_cancelling)
		mpi.Test_cancelled(outcome.status, &is_cancelled);
	if (!has_bytes_at_once(&operation->is) && !is_cancelled && !outcome.has_failed) {
		if (operation->is.is_partitioned || operation->is.lacks_status)
			bytes = operation->is.bytes;
		else if (outcome.status)
			bytes = status_bytes(outcome.status);
		if (!outcome.status)
			note_freed_receive(operation);
		else if (operation->is_kept)
			operation_count_bytes(call, operation->function, bytes);
	}
	if (!operation->communicator)
		return;
	mpi_lock();
	complete_in_trace(call, operation, outcome.status, is_cancelled, bytes);
	mpi_unlock();
}

static NOT_INLINE void receive_behind_others(const struct call *call,
					     const struct description *what, const void *status,
					     uint64_t bytes)
{
	struct operation *receive = allocate(what);

	if (!receive)
		return;
	numbering_post(receive);
	numbering_match(call, receive, status);
	write_receive(call, receive, bytes);
	operation_release(receive);
}

void operation_trace(const struct call *call, const struct description *what, const void *status,
		     uint64_t bytes)
{
	struct operation operation;

	mpi_lock();
	initialise(&operation, what);
	operation.communicator = communicator_find(what->comm);
	if (what->kind == OPERATION_SEND) {
		post_send(call, &operation);
	} else if (what->kind == OPERATION_COLLECTIVE) {
		post_collective(call, &operation);
	} else if (operation.communicator->first_unnumbered) {
		receive_behind_others(call, what, status, bytes);
	} else {
		operation.source = status_get(status, STATUS_SOURCE);
		operation.tag = status_get(status, STATUS_TAG);
		operation.number =
			numbering_receive(operation.communicator, operation.source, operation.tag);
		write_receive(call, &operation, bytes);
	}
	mpi_unlock();
}

void operation_store(struct handle_map *map, uintptr_t key, struct operation *operation)
{
	struct operation *stale = handle_map_remove(map, key);

	if (stale)
		operation_release(stale);
	if (!handle_map_put(map, key, operation)) {
		loss_count(LOSS_MEMORY, ENOMEM);
		operation_release(operation);
	}
}
