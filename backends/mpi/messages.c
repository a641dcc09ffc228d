/* Sends, receives and matched probes. */
#include "backends/mpi/numbering.h"
#include "backends/mpi/requests.h"
#include "utils/record/caveats.h"

/* The operation of each message that a probe has matched. */
static struct handle_map probed;

static struct description send_of(int64_t count, mpi_handle type, int dest, int tag,
				  mpi_handle comm)
{
	return (struct description){ OPERATION_SEND, .comm = comm, .peer = dest, .tag = tag,
				     .bytes = bytes_of(count, type) };
}

static struct description receive_of(int source, int tag, mpi_handle comm)
{
	return (struct description){ OPERATION_RECEIVE, .comm = comm, .peer = source, .tag = tag };
}

/* A receive that fails because its buffer is too small has still taken its message. */
static bool has_happened(const struct mpi_call *state, int result)
{
	return state->is_known &&
	       (!result || (!state->request && mpi_error_class(result) == thapi_MPI_ERR_TRUNCATE));
}

void mpi_send(struct mpi_call *state, int64_t count, mpi_handle type, int dest, int tag,
	      mpi_handle comm)
{
	if (!state->is_known || dest == mpi.abi.proc_null)
		return;

	struct description send = send_of(count, type, dest, tag, comm);

	request_submit(state, &send, 0);
}

void mpi_receive(struct mpi_call *state, int source, int tag, mpi_handle comm, int result)
{
	struct description receive = receive_of(source, tag, comm);

	if (has_happened(state, result) && source != mpi.abi.proc_null)
		request_submit(state, &receive, result);
}

/* MPICH, under either ABI, gives these receives no status, or an earlier one's. */
static void count_whole_buffer(const struct mpi_call *state, struct description *receive,
			       int64_t count, mpi_handle type)
{
	static struct caveat unset = {
		.code = "isendrecv-bytes",
		.sentence =
			"this MPI does not tell what MPI_Isendrecv received, so the size of its buffer is counted"
	};

	if (mpi.abi.family == ABI_OPEN_MPI)
		return;
	receive->lacks_status = true;
	receive->bytes = bytes_of(count, type);
	if (state->call->kept)
		caveat_set(&unset, true);
}

void mpi_exchange(struct mpi_call *state, int64_t count, mpi_handle type, int dest, int send_tag,
		  int64_t room, mpi_handle room_type, int source, int receive_tag, mpi_handle comm,
		  int result)
{
	if (!has_happened(state, result))
		return;
	if (!state->request || source == mpi.abi.proc_null) {
		mpi_send(state, count, type, dest, send_tag, comm);
		mpi_receive(state, source, receive_tag, comm, result);
		return;
	}

	struct description receive = receive_of(source, receive_tag, comm);

	count_whole_buffer(state, &receive, room, room_type);

	struct operation *both = operation_create(&receive, false);

	if (!both)
		return;
	if (dest != mpi.abi.proc_null) {
		struct description send = send_of(count, type, dest, send_tag, comm);

		both->send = operation_create(&send, false);
	}
	if (both->send)
		operation_post(state->call, both->send);
	operation_post(state->call, both);
	request_follow(state, both);
}

/* Both ends must give the same size. */
void mpi_partitioned(struct mpi_call *state, enum operation_kind kind, int partitions,
		     int64_t count, mpi_handle type, int peer, int tag, mpi_handle comm)
{
	if (state->is_known && peer != mpi.abi.proc_null)
		request_submit(state,
			       &(struct description){ kind, .comm = comm, .peer = peer, .tag = tag,
						      .bytes = bytes_of(partitions * count, type),
						      .is_partitioned = true },
			       0);
}

void mpi_probed(const struct mpi_call *state, mpi_handle comm, const int *flag, const void *message)
{
	if (!state->is_known || (flag && !*flag))
		return;

	struct description receive = receive_of(status_get(state->status, STATUS_SOURCE),
						status_get(state->status, STATUS_TAG), comm);
	struct operation *operation =
		receive.peer == mpi.abi.proc_null ? NULL : operation_create(&receive, false);

	if (!operation)
		return;
	mpi_lock();
	operation_post(state->call, operation);
	if (operation->communicator)
		numbering_match(state->call, operation, state->status);
	operation_store(&probed, handle_at(message, 0), operation);
	mpi_unlock();
}

void mpi_take_probed(struct mpi_call *state, const void *message)
{
	state->probed = NULL;
	if (!state->is_known || !message)
		return;
	mpi_lock();
	state->probed = handle_map_remove(&probed, handle_at(message, 0));
	mpi_unlock();
}

void mpi_receive_probed(struct mpi_call *state, int result)
{
	struct operation *receive = state->probed;

	if (!receive)
		return;
	/* Its bytes are this call's. */
	receive->function = state->call->binding->function;
	receive->is_kept = state->call->kept;
	if (state->request && !result) {
		request_follow(state, receive);
		return;
	}
	if (has_happened(state, result))
		operation_complete(state->call, receive, (struct outcome){ state->status, result });
	release_unlocked(receive);
}
