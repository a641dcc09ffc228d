/* What spec.yaml calls. Pointers to handles and statuses are untyped, since their size is the
 * ABI's. */
#pragma once

#include "backends/mpi/operations.h"

/* The blocks of a collective's buffer: all alike, or each with a count and perhaps a type. */
struct blocks {
	int64_t count;
	mpi_handle type;
	const void *counts, *types;
	bool are_counts_large;
};

/* The requests of a wait that needs no other memory. */
#define SMALL_WAIT 8

struct mpi_wait {
	int count; /* 0 if no request is followed */
	uint64_t mark;
	const void *requests;
	uint64_t *handles; /* as they were before the call */
	struct wait_buffer *buffer;
	uint64_t room[SMALL_WAIT * (1 + LARGEST_STATUS / sizeof(uint64_t))];
};

struct mpi_call {
	const struct call *call;
	bool is_known; /* its MPI is; otherwise it is only counted */
	bool is_persistent;
	bool is_followed;    /* its request is */
	const void *request; /* NULL in a blocking call */
	const void *status;
	uint64_t own_status[LARGEST_STATUS / sizeof(uint64_t)];
	union {
		struct blocks given;
		struct mpi_wait wait;
		struct operation *probed;
		struct {
			mpi_handle handle;
			struct communicator *communicator;
		} freed;
	};
};

/*
 * MPICH 5 returns success from a call whose error the program's own handler has seen. The call has
 * still failed, and a question about its arguments would raise another error.
 */
extern HIDDEN THREAD_LOCAL int mpi_handled_error;

static inline void mpi_error_was_handled(long address_of_code)
{
	int code = *(const int *)address_of_code;

	/* The handler may have cleared it. */
	mpi_handled_error = code ? code : -1;
}

static inline int mpi_real_result(int returned)
{
	int handled = mpi_handled_error;

	mpi_handled_error = 0;
	return returned ? returned : handled;
}

static inline void mpi_begin(struct mpi_call *state, const struct call *call)
{
	mpi_handled_error = 0;
	state->call = call;
	state->is_known = library_serves(call);
	state->is_persistent = state->is_followed = false;
	state->request = state->status = NULL;
}

static inline void mpi_gives_request(struct mpi_call *state, const void *request)
{
	state->request = request;
}

static inline void mpi_is_persistent(struct mpi_call *state)
{
	state->is_persistent = true;
}

static inline void mpi_needs_status(struct mpi_call *state, MPI_Status **status)
{
	if (state->is_known && (intptr_t)*status == mpi.abi.status_ignore)
		*status = (MPI_Status *)state->own_status;
	state->status = *status;
}

static inline void mpi_gives(struct mpi_call *state, int64_t count, mpi_handle type)
{
	state->given = (struct blocks){ .count = count, .type = type };
}

#define mpi_gives_each(state, counts, type, types) \
	((state)->given =                          \
		 (struct blocks){ 0, type, counts, types, sizeof(*(counts)) > sizeof(int) })

/* With MPI_IN_PLACE, what a rank gives is in its receive buffer. */
#define IF_IN_PLACE(buffer, action) \
	((intptr_t)(buffer) == mpi.abi.in_place ? (void)(action) : (void)0)
#define mpi_may_give_in_place(state, buffer, ...) IF_IN_PLACE(buffer, mpi_gives(state, __VA_ARGS__))
#define mpi_may_give_each_in_place(state, buffer, ...) \
	IF_IN_PLACE(buffer, mpi_gives_each(state, __VA_ARGS__))

/* fortran.c */
void mpi_skip_bindings_query(struct call *call);

/* launch.c */
void mpi_initialised(const struct call *call);
void mpi_session_began(const struct call *call);
void mpi_spawned(const struct mpi_call *state, int root, mpi_handle comm, const void *children);
void mpi_finalised(struct mpi_call *state);

/* communicators.c */
void mpi_session_used(const struct mpi_call *state, mpi_handle used);
void mpi_session_ending(const struct mpi_call *state, const void *ending);
void mpi_derived(const struct mpi_call *state, mpi_handle parent, int tag, const void *made);
/* For one whose members have no parent in common. */
void mpi_joined(const struct mpi_call *state, const char *tag, const void *made);
void mpi_duplicated(const struct mpi_call *state, mpi_handle original, const void *made);
void mpi_freeing(struct mpi_call *state, const void *freed);
void mpi_freed(const struct mpi_call *state, int result);

/* messages.c */
void mpi_send(struct mpi_call *state, int64_t count, mpi_handle type, int dest, int tag,
	      mpi_handle comm);
void mpi_receive(struct mpi_call *state, int source, int tag, mpi_handle comm, int result);
void mpi_exchange(struct mpi_call *state, int64_t count, mpi_handle type, int dest, int send_tag,
		  int64_t room, mpi_handle room_type, int source, int receive_tag, mpi_handle comm,
		  int result);
void mpi_partitioned(struct mpi_call *state, enum operation_kind kind, int partitions,
		     int64_t count, mpi_handle type, int peer, int tag, mpi_handle comm);
void mpi_probed(const struct mpi_call *state, mpi_handle comm, const int *flag,
		const void *message);
void mpi_take_probed(struct mpi_call *state, const void *message);
void mpi_receive_probed(struct mpi_call *state, int result);

/* requests.c */
void mpi_start(const struct mpi_call *state, int count, const void *requests);
void mpi_cancel(const struct mpi_call *state, const void *request);
void mpi_follow_idle_request(struct mpi_call *state);

/* With threads every request is followed, or its wait could take the last owner of its handle. */
static inline void mpi_gave_request(struct mpi_call *state)
{
	if (state->is_known && mpi.is_threaded && !state->is_followed)
		mpi_follow_idle_request(state);
}

/* waits.c. Without `outcount`, `indices` is the one index of a wait for any. */
void mpi_wait_begin(struct mpi_call *state, int count, const void *requests, MPI_Status **statuses,
		    int status_count);
void mpi_wait_end(const struct mpi_call *state, const int *flag, const int *outcount,
		  const int *indices, int result);
void mpi_request_freed(const struct mpi_call *state);

/* collectives.c */
enum neighbour_blocks { SAME_BLOCK_FOR_ALL, BLOCK_FOR_EACH };

void mpi_synchronise(struct mpi_call *state, enum pattern pattern, mpi_handle comm);
void mpi_broadcast(struct mpi_call *state, int root, mpi_handle comm);
void mpi_scatter(struct mpi_call *state, int root, mpi_handle comm);
void mpi_gather(struct mpi_call *state, int root, mpi_handle comm);
void mpi_share(struct mpi_call *state, enum pattern pattern, mpi_handle comm);
void mpi_all_to_all(struct mpi_call *state, mpi_handle comm);
void mpi_reduce_scatter(struct mpi_call *state, mpi_handle comm);
void mpi_neighbours(struct mpi_call *state, enum neighbour_blocks blocks, mpi_handle comm);

/* transfers.c */
void mpi_count_bytes(const struct mpi_call *state, int64_t count, mpi_handle type);
void mpi_access(const struct mpi_call *state, int64_t count, mpi_handle type, int target);
void mpi_fetch(const struct mpi_call *state, int64_t count, mpi_handle type, int64_t result_count,
	       mpi_handle result_type, int target, mpi_handle op);
void mpi_read(struct mpi_call *state, int64_t count, mpi_handle type);
void mpi_read_began(const struct mpi_call *state, int64_t count, mpi_handle type, mpi_handle file);
void mpi_read_ended(const struct mpi_call *state, mpi_handle file);
