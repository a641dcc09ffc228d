/* The bytes of one-sided calls and of files. */
#include "backends/mpi/requests.h"
#include "utils/device/call_traffic.h"

static const struct description file_read = { .kind = OPERATION_READ };
/* By file, which can have one. */
static struct handle_map split_reads;

void mpi_count_bytes(const struct mpi_call *state, int64_t count, mpi_handle type)
{
	const struct call *call = state->call;

	if (state->is_known && call->kept)
		call_traffic_count(&mpi_backend, call->binding->function, bytes_of(count, type),
				   call_end(call));
}

void mpi_access(const struct mpi_call *state, int64_t count, mpi_handle type, int target)
{
	if (target != mpi.abi.proc_null)
		mpi_count_bytes(state, count, type);
}

void mpi_fetch(const struct mpi_call *state, int64_t count, mpi_handle type, int64_t result_count,
	       mpi_handle result_type, int target, mpi_handle op)
{
	if (handle_value(op) != mpi.abi.no_op)
		mpi_access(state, count, type, target);
	mpi_access(state, result_count, result_type, target);
}

/* MPICH may leave the status of an empty read unset, so that one is counted at once. */
static bool needs_status(const struct mpi_call *state, int64_t count, mpi_handle type)
{
	if (state->is_known && bytes_of(count, type))
		return true;
	mpi_count_bytes(state, 0, type);
	return false;
}

void mpi_read(struct mpi_call *state, int64_t count, mpi_handle type)
{
	if (needs_status(state, count, type))
		request_submit(state, &file_read, 0);
}

void mpi_read_began(const struct mpi_call *state, int64_t count, mpi_handle type, mpi_handle file)
{
	struct operation *read =
		needs_status(state, count, type) ? operation_create(&file_read, false) : NULL;

	if (!read)
		return;
	mpi_lock();
	operation_post(state->call, read);
	operation_store(&split_reads, file, read);
	mpi_unlock();
}

void mpi_read_ended(const struct mpi_call *state, mpi_handle file)
{
	mpi_lock();

	struct operation *read = state->is_known ? handle_map_remove(&split_reads, file) : NULL;

	mpi_unlock();
	if (!read)
		return;
	operation_complete(state->call, read, (struct outcome){ state->status, false });
	release_unlocked(read);
}
