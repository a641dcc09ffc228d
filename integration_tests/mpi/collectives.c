/* Collectives, one-sided calls and files, on three ranks. What MPI ignores is given as nonsense. */
#include "integration_tests/mpi/known.h"

#define IGNORED NULL, -7, MPI_DATATYPE_NULL
#define IGNORED_V NULL, NULL, NULL, MPI_DATATYPE_NULL

static int out[100], in[100];
static const int counts[] = { 1, 2, 3 }, places[] = { 0, 8, 16 };

static void rooted(void)
{
	MOVES(rank == 1 ? 20 : -1, Bcast, in, 5, MPI_INT, 1, WORLD);
	MOVES(12, Reduce, rank == 2 ? MPI_IN_PLACE : out, in, 3, MPI_INT, MPI_SUM, 2, WORLD);
	if (rank == 1) {
		MOVES(8, Gather, MPI_IN_PLACE, -7, MPI_DATATYPE_NULL, in, 2, MPI_INT, 1, WORLD);
		MOVES(8, Gatherv, MPI_IN_PLACE, -7, MPI_DATATYPE_NULL, in, counts, places, MPI_INT,
		      1, WORLD);
		MOVES(48, Scatter, out, 4, MPI_INT, MPI_IN_PLACE, -7, MPI_DATATYPE_NULL, 1, WORLD);
		MOVES(24, Scatterv, out, counts, places, MPI_INT, in, 2, MPI_INT, 1, WORLD);
	} else {
		MOVES(8, Gather, out, 2, MPI_INT, IGNORED, 1, WORLD);
		MOVES(4 * counts[rank], Gatherv, out, counts[rank], MPI_INT, IGNORED_V, 1, WORLD);
		CALL(Scatter, IGNORED, in, 4, MPI_INT, 1, WORLD);
		CALL(Scatterv, IGNORED_V, in, counts[rank], MPI_INT, 1, WORLD);
	}
}

static void among_all(void)
{
	const int own[] = { counts[rank], counts[rank], counts[rank] };
	const MPI_Datatype types[] = { MPI_CHAR, MPI_SHORT, MPI_INT };
	const MPI_Datatype own_types[] = { types[rank], types[rank], types[rank] };
	MPI_Request requests[4];

	MOVES(16, Allreduce, MPI_IN_PLACE, in, 4, MPI_INT, MPI_SUM, WORLD);
	MOVES(4 * counts[rank], Allgatherv, MPI_IN_PLACE, -7, MPI_DATATYPE_NULL, in, counts, places,
	      MPI_INT, WORLD);
	MOVES(24, Alltoall, MPI_IN_PLACE, -7, MPI_DATATYPE_NULL, in, 2, MPI_INT, WORLD);
	MOVES(24, Alltoallv, out, counts, places, MPI_INT, in, own, places, MPI_INT, WORLD);
	MOVES(17, Alltoallw, out, counts, places, types, in, own, (int[]){ 0, 16, 32 }, own_types,
	      WORLD);
	MOVES(24, Reduce_scatter, out, in, counts, MPI_INT, MPI_SUM, WORLD);
	MOVES(8, Iallgather, out, 2, MPI_INT, in, 2, MPI_INT, WORLD, &requests[0]);
	MOVES(36, Ireduce_scatter_block, out, in + 20, 3, MPI_INT, MPI_SUM, WORLD, &requests[1]);
	MOVES(28, Iscan, out, in + 40, 7, MPI_INT, MPI_SUM, WORLD, &requests[2]);
	CALL(Ibarrier, WORLD, &requests[3]);
	CALL(Waitall, 4, requests, MPI_STATUSES_IGNORE);
#if MPI_VERSION >= 4
	MOVES(24, Reduce_scatter_c, out, in, (MPI_Count[]){ 1, 2, 3 }, MPI_INT, MPI_SUM, WORLD);
	CALL(Allreduce_init, out, in, 5, MPI_INT, MPI_SUM, WORLD, MPI_INFO_NULL, requests);
	for (int i = 0; i < 2; i++) {
		MOVES(20, Start, requests);
		CALL(Wait, requests, MPI_STATUS_IGNORE);
	}
	CALL(Request_free, requests);
#endif
}

static void with_neighbours(void)
{
	int next = (rank + 1) % 3;
	int previous = (rank + 2) % 3;
	MPI_Comm line;
	MPI_Comm ring;

	CALL(Cart_create, WORLD, 1, &size, (int[]){ 0 }, 0, &line);
	MOVES(8, Neighbor_allgather, out, 2, MPI_INT, in, 2, MPI_INT, line);
	MOVES(rank == 1 ? 16 : 8, Neighbor_alltoall, out, 2, MPI_INT, in, 2, MPI_INT, line);
	CALL(Dist_graph_create_adjacent, WORLD, 1, &previous, counts, 1, &next, counts,
	     MPI_INFO_NULL, 0, &ring);
	MOVES(4, Neighbor_alltoallv, out, counts, places, MPI_INT, in, counts, places, MPI_INT,
	      ring);
	CALL(Comm_free, &line);
	CALL(Comm_free, &ring);
}

/* Ranks 0 and 1 face rank 2, and rank 1 is the root. */
static void between_groups(void)
{
	const int roots[] = { MPI_PROC_NULL, MPI_ROOT, 1 };
	MPI_Comm side;
	MPI_Comm both;

	CALL(Comm_split, WORLD, rank / 2, rank, &side);
	CALL(Intercomm_create, side, 0, WORLD, rank == 2 ? 0 : 2, 0, &both);
	MOVES(rank == 1 ? 12 : -1, Bcast, in, 3, MPI_INT, roots[rank], both);
	if (rank == 2)
		MOVES(20, Gather, out, 5, MPI_INT, IGNORED, roots[rank], both);
	else
		CALL(Gather, IGNORED, in, 5, MPI_INT, roots[rank], both);
	MOVES(rank == 2 ? 8 : 4, Alltoall, out, 1, MPI_INT, in, 1, MPI_INT, both);
	CALL(Comm_free, &both);
	CALL(Comm_free, &side);
}

static void one_sided(void)
{
	int next = (rank + 1) % 3;
	MPI_Win window;
	void *base;

	CALL(Win_allocate, 400, 4, MPI_INFO_NULL, WORLD, &base, &window);
	CALL(Win_fence, 0, window);
	MOVES(12, Put, out, 3, MPI_INT, next, 0, 3, MPI_INT, window);
	CALL(Put, out, 3, MPI_INT, MPI_PROC_NULL, 0, 3, MPI_INT, window);
	MOVES(16, Get, in, 4, MPI_INT, next, 10, 4, MPI_INT, window);
	MOVES(20, Accumulate, out, 5, MPI_INT, next, 20, 5, MPI_INT, MPI_SUM, window);
	MOVES(24, Get_accumulate, NULL, 0, MPI_DATATYPE_NULL, in + 10, 6, MPI_INT, next, 30, 6,
	      MPI_INT, MPI_NO_OP, window);
	BYTES(Fetch_and_op, 4);
	MOVES(4, Fetch_and_op, out, in + 20, MPI_INT, next, 40, MPI_SUM, window);
	CALL(Win_fence, 0, window);
	CALL(Win_free, &window);
}

/* A rank that owns no part of an array has an empty type. MPICH then leaves its status alone. */
static void read_of_nothing(MPI_File file)
{
	MPI_Datatype part;
	MPI_Status status;

	memset(&status, 0x11, sizeof(status));
	CALL(Type_contiguous, rank, MPI_INT, &part);
	CALL(Type_commit, &part);
	MOVES(4 * rank, File_read_at_all, file, 40L * rank, in, 1, part, &status);
	MOVES(4 * rank, File_read_at_all_begin, file, 0, in, rank, MPI_INT);
	CALL(File_read_at_all_end, file, in, &status);
	CALL(Type_free, &part);
}

static void with_a_file(void)
{
	MPI_Request request;
	MPI_File file;

	CALL(File_open, WORLD, "data", MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE,
	     MPI_INFO_NULL, &file);
	MOVES(40, File_write_at_all, file, 40L * rank, out, 10, MPI_INT, MPI_STATUS_IGNORE);
	CALL(File_sync, file);
	CALL(Barrier, WORLD);
	MOVES(20, File_read_at, file, 100, in, 10, MPI_INT, MPI_STATUS_IGNORE);
	MOVES(8, File_iread_at, file, 0, in, 2, MPI_INT, &request);
	CALL(Wait, &request, MPI_STATUS_IGNORE);
	MOVES(12, File_read_at_all_begin, file, 0, in, 3, MPI_INT);
	CALL(File_read_at_all_end, file, in, MPI_STATUS_IGNORE);
	read_of_nothing(file);
	CALL(File_close, &file);
}

int main(void)
{
	start(MPI_THREAD_SINGLE);
	rooted();
	among_all();
	with_neighbours();
	between_groups();
	one_sided();
	with_a_file();
	return finish();
}
