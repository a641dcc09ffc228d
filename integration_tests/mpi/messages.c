/* Every way to send and receive, on two ranks. No two messages with one tag have the same size. */
#include "integration_tests/mpi/known.h"

#define MANY 40

static char out[1000], in[MANY][1000];
static int peer;

static void blocking(void)
{
	MPI_Datatype sparse;
	MPI_Status status;

	CALL(Type_vector, 3, 2, 5, MPI_INT, &sparse);
	CALL(Type_commit, &sparse);
	if (rank == 0) {
		MOVES(48, Send, out, 2, sparse, 1, 1, WORLD);
		MOVES(0, Send, NULL, 0, MPI_INT, 1, 1, WORLD);
		MOVES(56, Ssend, out, 7, MPI_DOUBLE, 1, 2, WORLD);
	} else {
		MOVES(48, Recv, in, 100, MPI_INT, 0, 1, WORLD, MPI_STATUS_IGNORE);
		MOVES(0, Recv, in, 1, sparse, 0, MPI_ANY_TAG, WORLD, MPI_STATUS_IGNORE);
		MOVES(56, Recv, in, 100, MPI_DOUBLE, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &status);
		REQUIRE(status.MPI_SOURCE == 0 && status.MPI_TAG == 2);
	}
	CALL(Type_free, &sparse);
	CALL(Send, out, 5, MPI_INT, MPI_PROC_NULL, 0, WORLD);
	CALL(Recv, in, 5, MPI_INT, MPI_PROC_NULL, 0, WORLD, &status);
	BYTES(Sendrecv, 10 + peer);
	MOVES(10 + rank, Sendrecv, out, 10 + rank, MPI_CHAR, peer, 3, in, 99, MPI_CHAR, peer, 3,
	      WORLD, MPI_STATUS_IGNORE);
	BYTES(Sendrecv_replace, 12);
	MOVES(12, Sendrecv_replace, in, 3, MPI_INT, peer, 3, peer, 3, WORLD, MPI_STATUS_IGNORE);
}

enum completion {
	WAIT,
	TEST,
	WAITANY,
	TESTANY,
	WAITSOME,
	TESTSOME,
	WAITALL,
	TESTALL,
	GET_STATUS,
	COMPLETIONS
};

/* Returns how many have completed. Single requests are taken from the last to the first. */
static int complete_some(enum completion how, MPI_Request *requests, int left)
{
	int indices[MANY];
	MPI_Status statuses[MANY];
	int done = 1;

	switch (how) {
	case WAIT:
		CALL(Wait, &requests[left - 1], MPI_STATUS_IGNORE);
		return 1;
	case TEST:
		CALL(Test, &requests[left - 1], &done, statuses);
		return done;
	case WAITANY:
		CALL(Waitany, MANY, requests, indices, MPI_STATUS_IGNORE);
		return 1;
	case TESTANY:
		CALL(Testany, MANY, requests, indices, &done, MPI_STATUS_IGNORE);
		return done;
	case WAITSOME:
		CALL(Waitsome, MANY, requests, &done, indices, MPI_STATUSES_IGNORE);
		return done;
	case TESTSOME:
		CALL(Testsome, MANY, requests, &done, indices, statuses);
		return done;
	case WAITALL:
		CALL(Waitall, MANY, requests, MPI_STATUSES_IGNORE);
		return MANY;
	case TESTALL:
		CALL(Testall, MANY, requests, &done, MPI_STATUSES_IGNORE);
		return done ? MANY : 0;
	default:
		CALL(Request_get_status, requests[left - 1], &done, MPI_STATUS_IGNORE);
		if (done)
			CALL(Request_free, &requests[left - 1]);
		return done;
	}
}

static void complete(enum completion how, MPI_Request *requests)
{
	for (int left = MANY, done; left; left -= done)
		if (!(done = complete_some(how, requests, left)))
			usleep(200);
}

static void non_blocking(enum completion how, MPI_Comm comm, int other)
{
	MPI_Request receives[MANY];
	MPI_Request sends[MANY];

	for (int i = 0; i < MANY; i++)
		MOVES(MANY * how + i + 1, Irecv, in[i], 1000, MPI_CHAR,
		      i % 3 == 1 ? MPI_ANY_SOURCE : other, i % 5 == 2 ? MPI_ANY_TAG : 10 + i % 2,
		      comm, &receives[i]);
	for (int i = 0; i < MANY; i++)
		MOVES(MANY * how + i + 1, Isend, out, MANY * (int)how + i + 1, MPI_CHAR, other,
		      10 + i % 2, comm, &sends[i]);
	complete(how, receives);
	complete(how, sends);
}

/* The second receive completes and starts again while the first still has its wildcard. */
static void persistent(void)
{
	MPI_Request any;
	MPI_Request receive;
	MPI_Request sends[3];

	CALL(Recv_init, in[1], 100, MPI_INT, peer, 4, WORLD, &receive);
	for (int i = 0; i < 3; i++)
		CALL(Send_init, out, i + 1, MPI_INT, peer, 4, WORLD, &sends[i]);
	MOVES(4, Irecv, in[0], 100, MPI_INT, MPI_ANY_SOURCE, 4, WORLD, &any);
	MOVES(4, Startall, 1, sends);
	for (int i = 1; i < 3; i++) {
		MOVES(4 * (i + 1), Start, &receive);
		MOVES(4 * (i + 1), Start, &sends[i]);
		CALL(Wait, &receive, MPI_STATUS_IGNORE);
	}
	CALL(Wait, &receive, MPI_STATUS_IGNORE);
	CALL(Wait, &any, MPI_STATUS_IGNORE);
	CALL(Waitall, 3, sends, MPI_STATUSES_IGNORE);
	CALL(Request_free, &receive);
	for (int i = 0; i < 3; i++)
		CALL(Request_free, &sends[i]);
}

static void probed(void)
{
	MPI_Message first;
	MPI_Message second;
	MPI_Request request;

	for (int bytes = 21; bytes <= 23; bytes++)
		MOVES(bytes, Send, out, bytes, MPI_CHAR, peer, 5, WORLD);
	CALL(Mprobe, MPI_ANY_SOURCE, 5, WORLD, &first, MPI_STATUS_IGNORE);
	CALL(Mprobe, peer, MPI_ANY_TAG, WORLD, &second, MPI_STATUS_IGNORE);
	MOVES(23, Recv, in, 100, MPI_CHAR, peer, 5, WORLD, MPI_STATUS_IGNORE);
	MOVES(22, Imrecv, in[1], 100, MPI_CHAR, &second, &request);
	MOVES(21, Mrecv, in, 100, MPI_CHAR, &first, MPI_STATUS_IGNORE);
	CALL(Wait, &request, MPI_STATUS_IGNORE);
}

static void cancelled(void)
{
	MPI_Request request;

	CALL(Irecv, in[1], 100, MPI_CHAR, peer, 6, WORLD, &request);
	CALL(Cancel, &request);
	CALL(Barrier, WORLD);
	MOVES(31, Send, out, 31, MPI_CHAR, peer, 6, WORLD);
	MOVES(31, Recv, in, 100, MPI_CHAR, peer, 6, WORLD, MPI_STATUS_IGNORE);
	CALL(Wait, &request, MPI_STATUS_IGNORE);
}

static void on_other_communicators(void)
{
	MPI_Comm comms[7];
	MPI_Comm alone;
	MPI_Group group;
	MPI_Request request;

	CALL(Comm_dup, WORLD, &comms[0]);
	CALL(Comm_idup, WORLD, &comms[1], &request);
	CALL(Wait, &request, MPI_STATUS_IGNORE);
	CALL(Comm_split, WORLD, 0, peer, &comms[2]);
	CALL(Comm_dup, comms[2], &comms[3]);
	CALL(Comm_group, WORLD, &group);
	CALL(Comm_create_group, WORLD, group, 9, &comms[4]);
	CALL(Group_free, &group);
	/* Only one rank makes this one, so later ids cannot depend on a count of all. */
	CALL(Comm_split, WORLD, rank ? MPI_UNDEFINED : 0, 0, &alone);
	CALL(Intercomm_create, rank ? MPI_COMM_SELF : alone, 0, WORLD, peer, 9, &comms[5]);
	CALL(Intercomm_merge, comms[5], rank, &comms[6]);
	for (int i = 0; i < 7; i++) {
		non_blocking((enum completion)i, comms[i],
			     i == 5		? 0
			     : i == 2 || i == 3 ? rank
						: peer);
		CALL(Comm_free, &comms[i]);
	}
	if (!rank)
		CALL(Comm_free, &alone);
}

#if MPI_VERSION >= 4
static void since_version_4(void)
{
	MPI_Request requests[2];

	MOVES(44, Isend_c, out, 11, MPI_INT, peer, 7, WORLD, requests);
	MOVES(44, Recv_c, in, 100, MPI_INT, peer, 7, WORLD, MPI_STATUS_IGNORE);
	CALL(Wait, requests, MPI_STATUS_IGNORE);
	BYTES(Isendrecv, 50);
	MOVES(50, Isendrecv, out, 50, MPI_CHAR, peer, 7, in, 50, MPI_CHAR, peer, 7, WORLD,
	      requests);
	CALL(Wait, requests, MPI_STATUS_IGNORE);

	CALL(Psend_init, out, 2, 8, MPI_INT, peer, 7, WORLD, MPI_INFO_NULL, &requests[0]);
	CALL(Precv_init, in, 2, 8, MPI_INT, peer, 7, WORLD, MPI_INFO_NULL, &requests[1]);
	for (int i = 0; i < 2; i++) {
		BYTES(Startall, 64);
		MOVES(64, Startall, 2, requests);
		CALL(Pready_range, 0, 1, requests[0]);
		CALL(Waitall, 2, requests, MPI_STATUSES_IGNORE);
	}
	CALL(Request_free, &requests[0]);
	CALL(Request_free, &requests[1]);
}
#endif

int main(void)
{
	start(MPI_THREAD_SINGLE);
	peer = 1 - rank;
	blocking();
	for (enum completion how = WAIT; how < COMPLETIONS; how++)
		non_blocking(how, WORLD, peer);
	persistent();
	probed();
	cancelled();
	on_other_communicators();
#if MPI_VERSION >= 4
	since_version_4();
#endif
	return finish();
}
