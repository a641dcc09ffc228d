/*
 * One handle may stand for several operations. Sends that are complete at once share one, and a
 * thread may be given one that another's wait has just freed. So each has a list, newest first.
 */
#include "backends/mpi/requests.h"

#include <errno.h>

#include "utils/record/loss.h"

/* How far down a list to look for the request that was put at the same address. */
#define SEARCH_DEPTH 8

/* A list stays when it is empty, since MPI uses its handles again. */
static struct handle_map by_handle;
static uint64_t latest_serial;
static size_t followed;

static struct operation *newest_with(mpi_handle handle)
{
	struct operation **list = handle_map_get(&by_handle, handle);

	return list ? *list : NULL;
}

void request_follow(struct mpi_call *state, struct operation *operation)
{
	state->is_followed = true;
	mpi_lock();

	struct operation **list = handle_map_get_or_make(&by_handle, handle_at(state->request, 0),
							 sizeof(struct operation *));

	if (list) {
		operation->address = state->request;
		operation->older = *list;
		operation->serial = latest_serial + 1;
		*list = operation;
		__atomic_store_n(&latest_serial, operation->serial, __ATOMIC_RELAXED);
		__atomic_store_n(&followed, followed + 1, __ATOMIC_RELAXED);
	} else {
		loss_count(LOSS_MEMORY, ENOMEM);
		operation_release(operation);
	}
	mpi_unlock();
}

void request_create(struct mpi_call *state, const struct description *what)
{
	struct operation *operation = operation_create(what, state->is_persistent);

	if (!operation)
		return;
	if (!state->is_persistent)
		operation_post(state->call, operation);
	request_follow(state, operation);
}

void mpi_follow_idle_request(struct mpi_call *state)
{
	struct operation *idle =
		operation_create(&(struct description){ .kind = OPERATION_READ }, false);

	if (idle)
		request_follow(state, idle);
}

bool requests_mark(uint64_t *mark)
{
	*mark = __atomic_load_n(&latest_serial, __ATOMIC_RELAXED);
	return __atomic_load_n(&followed, __ATOMIC_RELAXED);
}

static struct operation **choose(struct operation **link, const void *address, uint64_t mark)
{
	while (*link && (*link)->serial > mark)
		link = &(*link)->older;

	struct operation **each = link;

	/* With threads, an older one of another kind is one that another wait is about to take. */
	for (int depth = 0; *each && depth < SEARCH_DEPTH; depth++, each = &(*each)->older)
		if ((*each)->address == address && has_bytes_at_once(&(*each)->is))
			return each;
	return link;
}

struct operation *request_take(mpi_handle handle, const void *address, uint64_t mark, bool is_freed)
{
	mpi_lock();

	struct operation **list = handle_map_get(&by_handle, handle);
	struct operation **link = list ? choose(list, address, mark) : NULL;
	struct operation *operation = link ? *link : NULL;

	if (operation && !is_freed) {
		operation->references++;
	} else if (operation) {
		*link = operation->older;
		__atomic_store_n(&followed, followed - 1, __ATOMIC_RELAXED);
	}
	mpi_unlock();
	return operation;
}

void mpi_start(const struct mpi_call *state, int count, const void *requests)
{
	for (int i = 0; state->is_known && i < count; i++) {
		mpi_lock();

		struct operation *operation = newest_with(handle_at(requests, i));

		if (operation && operation->is_persistent)
			operation_post(state->call, operation);
		mpi_unlock();
	}
}

/* Before the call, since another thread may be waiting for the request. */
void mpi_cancel(const struct mpi_call *state, const void *request)
{
	if (!state->is_known || !request)
		return;
	mpi_lock();

	struct operation *operation = newest_with(handle_at(request, 0));

	if (operation && operation->is_active && operation->is.kind != OPERATION_COLLECTIVE)
		operation->is_cancelling = true;
	mpi_unlock();
}
