/* The calls that complete requests. They overwrite the handles, so those are copied first. */
#include <errno.h>
#include <stdlib.h>

#include "backends/mpi/requests.h"
#include "utils/record/loss.h"

/* For a wait whose copies do not fit in its own room. */
struct wait_buffer {
	struct pool_link link;
	size_t size;
	uint64_t room[];
};

static struct pool spare_buffers;

static struct wait_buffer *take_buffer(size_t size)
{
	mpi_lock();

	struct wait_buffer *buffer = pool_take(&spare_buffers);

	mpi_unlock();
	if (buffer && buffer->size >= size)
		return buffer;
	free(buffer);
	buffer = malloc(sizeof(*buffer) + 2 * size);
	if (buffer)
		buffer->size = 2 * size;
	else
		loss_count(LOSS_MEMORY, ENOMEM);
	return buffer;
}

void mpi_wait_begin(struct mpi_call *state, int count, const void *requests, MPI_Status **statuses,
		    int status_count)
{
	struct mpi_wait *wait = &state->wait;

	wait->count = 0;
	if (!state->is_known || count <= 0 || !requests || !requests_mark(&wait->mark))
		return;

	bool supplies_statuses = statuses && (intptr_t)*statuses == mpi.abi.status_ignore;
	size_t size = (size_t)count * sizeof(mpi_handle) +
		      (supplies_statuses ? (size_t)status_count * mpi.abi.status_size : 0);

	wait->buffer = NULL;
	if (size > sizeof(wait->room) && !(wait->buffer = take_buffer(size)))
		return;
	wait->count = count;
	wait->requests = requests;
	wait->handles = wait->buffer ? wait->buffer->room : wait->room;
	for (int i = 0; i < count; i++)
		wait->handles[i] = handle_at(requests, i);
	if (supplies_statuses)
		*statuses = (MPI_Status *)(wait->handles + count);
	state->status = statuses ? *statuses : NULL;
}

static void complete(const struct mpi_call *state, int index, struct outcome outcome)
{
	const struct mpi_wait *wait = &state->wait;
	const char *address = (const char *)wait->requests + (size_t)index * mpi.abi.handle_size;
	mpi_handle handle = wait->handles[index];
	struct operation *operation =
		request_take(handle, address, wait->mark, handle != handle_at(address, 0));

	if (!operation)
		return;
	if (operation->is_active)
		operation_complete(state->call, operation, outcome);
	release_unlocked(operation);
}

/* `done` statuses are filled in, for the first requests or for those that `indices` names. */
static void complete_all(const struct mpi_call *state, int done, const int *indices,
			 enum mpi_error error)
{
	for (int i = 0; i < done; i++) {
		const char *status = (const char *)state->status + (size_t)i * mpi.abi.status_size;
		int index = indices ? indices[i] : i;
		int code = error == thapi_MPI_ERR_IN_STATUS ? status_get(status, STATUS_ERROR) : 0;

		if (index < 0 || index >= state->wait.count ||
		    (code && mpi_error_class(code) == thapi_MPI_ERR_PENDING))
			continue;
		complete(state, index,
			 (struct outcome){ status, code || error == thapi_MPI_ERR_TRUNCATE });
	}
}

/* After any other error the outputs mean nothing, but a request whose handle has changed is gone.
 */
static void forget_freed(const struct mpi_call *state)
{
	const struct mpi_wait *wait = &state->wait;

	for (int i = 0; i < wait->count; i++)
		if (wait->handles[i] != handle_at(wait->requests, i))
			complete(state, i, (struct outcome){ NULL, true });
}

void mpi_wait_end(const struct mpi_call *state, const int *flag, const int *outcount,
		  const int *indices, int result)
{
	const struct mpi_wait *wait = &state->wait;

	if (!wait->count)
		return;

	enum mpi_error error = result ? mpi_error_class(result) : thapi_MPI_SUCCESS;

	if (error && error != thapi_MPI_ERR_IN_STATUS && error != thapi_MPI_ERR_TRUNCATE)
		forget_freed(state);
	else if (error || !flag || *flag)
		complete_all(state,
			     outcount  ? *outcount
			     : indices ? 1
				       : wait->count,
			     indices, error);
	if (wait->buffer) {
		mpi_lock();
		pool_put(&spare_buffers, &wait->buffer->link);
		mpi_unlock();
	}
}

void mpi_request_freed(const struct mpi_call *state)
{
	if (state->wait.count)
		complete(state, 0, (struct outcome){ NULL, false });
}
