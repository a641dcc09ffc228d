/* The start and the end of MPI in a process, and the processes that it spawns. */
#include "backends/mpi/hooks.h"
#include "utils/record/caveats.h"

static bool has_spawned;

static bool has_parent(void)
{
	mpi_handle parent = 0;

	return mpi.Comm_get_parent && !mpi.Comm_get_parent(&parent) && parent != mpi.abi.null_comm;
}

/* Reading a status is much quicker than asking MPI about it. */
static bool has_plain_statuses(void)
{
	const int64_t bytes = 0x123456789;
	uint64_t status[LARGEST_STATUS / sizeof(uint64_t)] = { 0 };

	return !mpi.Status_set_elements_x(status, mpi.abi.byte, bytes) &&
	       status_stored_bytes(status) == (uint64_t)bytes;
}

void mpi_initialised(const struct call *call)
{
	int is_initialised = 0;
	int level = 0;

	/* The call may have gone to stubs that come before a real MPI. */
	if (!library_open(call) || mpi.Initialized(&is_initialised) || !is_initialised)
		return;
	mpi.has_plain_statuses = has_plain_statuses();
	mpi.Query_thread(&level);
	if (level == mpi.abi.thread_multiple)
		mpi.is_threaded = true;

	bool is_spawned = has_parent();

	if (is_spawned)
		__atomic_sub_fetch(&session->awaited_processes, 1, __ATOMIC_RELAXED);
	communicators_start(is_spawned);
}

void mpi_session_began(const struct call *call)
{
	if (library_open(call))
		mpi.is_threaded = true;
}

static void note_untraced_children(void)
{
	static struct caveat untraced = {
		.code = "spawned-ranks",
		.sentence =
			"processes from MPI_Comm_spawn are not in this run; `iprof -- mpirun ...` has those on its own host",
		.is_loss = true
	};

	caveat_set(&untraced, __atomic_load_n(&session->awaited_processes, __ATOMIC_RELAXED) > 0);
}

void mpi_spawned(const struct mpi_call *state, int root, mpi_handle comm, const void *children)
{
	if (!state->is_known || root != ask(mpi.Comm_rank, comm) ||
	    handle_at(children, 0) == mpi.abi.null_comm)
		return;
	has_spawned = true;
	__atomic_add_fetch(&session->awaited_processes,
			   ask(mpi.Comm_remote_size, handle_at(children, 0)), __ATOMIC_RELAXED);
	note_untraced_children();
}

void mpi_finalised(struct mpi_call *state)
{
	mpi_synchronise(state, PATTERN_OTHER, mpi.abi.world);
	if (has_spawned)
		note_untraced_children();
}
