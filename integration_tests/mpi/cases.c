/* Programs on two ranks that are hard to trace; the argument names one. */
#include <pthread.h>
#include <sys/resource.h>

#include "headers/thapi.h"
#include "integration_tests/mpi/known.h"

/* The handler must run once for it, and not again for a question of the tracer's. */
#define FAILS(name, ...)                                                     \
	(expect("calls", #name, 1), expect("errors", #name, 1), handled = 0, \
	 MPI_##name(__VA_ARGS__), REQUIRE(handled == 1))

static char buffer[1000];
static int handled;

static void exchange(int bytes, int tag)
{
	char in[1000];
	MPI_Request requests[2];

	MOVES(bytes, Irecv, in, 1000, MPI_CHAR, 1 - rank, tag, WORLD, &requests[0]);
	MOVES(bytes, Isend, buffer, bytes, MPI_CHAR, 1 - rank, tag, WORLD, &requests[1]);
	CALL(Wait, &requests[0], MPI_STATUS_IGNORE);
	CALL(Wait, &requests[1], MPI_STATUS_IGNORE);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): MPI's type of a handler */
static void on_error(MPI_Comm *comm, int *code, ...)
{
	int class;

	(void)comm;
	handled++;
	CALL(Error_class, *code, &class);
}

/* As PETSc does, it communicates from within MPI_Finalize. */
static int on_delete(MPI_Comm comm, int key, void *value, void *state)
{
	(void)comm, (void)key, (void)value, (void)state;
	exchange(9, 0);
	return MPI_SUCCESS;
}

static void errors_and_callbacks(void)
{
	MPI_Errhandler handler;
	MPI_Comm copy;
	int key;

	CALL(Comm_create_errhandler, on_error, &handler);
	CALL(Comm_set_errhandler, WORLD, handler);
	FAILS(Send, buffer, 1, MPI_DATATYPE_NULL, 0, 0, WORLD);
	for (int i = 0; i < 3; i++)
		FAILS(Send, buffer, 1, MPI_INT, 99 + i, 0, WORLD);
	FAILS(Bcast, buffer, 1, MPI_INT, 99, WORLD);
	MOVES(8, Send, buffer, 2, MPI_INT, 1 - rank, 0, WORLD);
	FAILS(Recv, buffer, 1, MPI_INT, 1 - rank, 0, WORLD, MPI_STATUS_IGNORE);
	exchange(7, 0);

	CALL(Comm_create_keyval, MPI_COMM_DUP_FN, on_delete, &key, NULL);
	CALL(Comm_set_attr, MPI_COMM_SELF, key, NULL);
	CALL(Comm_dup, MPI_COMM_SELF, &copy);
	CALL(Comm_free, &copy);
}

static void *exchange_often(void *tag)
{
	for (int i = 0; i < 50; i++)
		exchange(i + 1, (int)(long)tag);
	return NULL;
}

static void threads(void)
{
	pthread_t other;

	REQUIRE(!pthread_create(&other, NULL, exchange_often, (void *)1));
	exchange_often((void *)2);
	REQUIRE(!pthread_join(other, NULL));
}

#ifdef TOGGLED
/* The ranks record different, overlapping parts of one series of messages. */
static void toggled(void)
{
	for (int i = 0; i < 10; i++) {
		if (i == 2 + rank)
			thapi_start();
		if (i == 7 + rank)
			thapi_stop();
		exchange(i + 1, 0);
	}
}
#endif

static long peak_kib(void)
{
	struct rusage usage;

	getrusage(RUSAGE_SELF, &usage);
	return usage.ru_maxrss;
}

static void many_requests(void)
{
	MPI_Request requests[20];
	long settled = 0;

	for (int round = 0; round < 20000; round++) {
		if (round == 1000)
			settled = peak_kib();
		for (int i = 0; i < 10; i++) {
			MPI_Irecv(buffer + i, 1, MPI_CHAR, MPI_ANY_SOURCE, i, MPI_COMM_SELF,
				  &requests[i]);
			MPI_Isend(buffer + 10, 1, MPI_CHAR, 0, i, MPI_COMM_SELF, &requests[10 + i]);
		}
		MPI_Waitall(20, requests, MPI_STATUSES_IGNORE);
	}
	REQUIRE(peak_kib() - settled < 1024);
}

static void spawning(char *program)
{
	MPI_Comm other;

	CALL(Comm_get_parent, &other);
	if (other == MPI_COMM_NULL)
		CALL(Comm_spawn, program, (char *[]){ "spawning", NULL }, 1, MPI_INFO_NULL, 0,
		     WORLD, &other, MPI_ERRCODES_IGNORE);
	CALL(Barrier, other);
	CALL(Comm_disconnect, &other);
}

#if MPI_VERSION >= 4
static int in_a_session(void)
{
	MPI_Session session;
	MPI_Group group;
	MPI_Comm comm;

	open_expectations();
	CALL(Session_init, MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
	CALL(Group_from_session_pset, session, "mpi://WORLD", &group);
	CALL(Comm_create_from_group, group, "all", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &comm);
	CALL(Comm_rank, comm, &rank);
	BYTES(Sendrecv_replace, 5);
	MOVES(5, Sendrecv_replace, buffer, 5, MPI_CHAR, 1 - rank, 0, 1 - rank, 0, comm,
	      MPI_STATUS_IGNORE);
	CALL(Group_free, &group);
	CALL(Comm_free, &comm);
	CALL(Session_finalize, &session);
	return 0;
}
#endif

int main(int argc, char **argv)
{
	const char *name = argv[argc - 1];

#if MPI_VERSION >= 4
	if (!strcmp(name, "session"))
		return in_a_session();
#endif
	start(strcmp(name, "threads") ? MPI_THREAD_SINGLE : MPI_THREAD_MULTIPLE);
	if (!strcmp(name, "errors"))
		errors_and_callbacks();
	else if (!strcmp(name, "threads"))
		threads();
	else if (!strcmp(name, "many"))
		many_requests();
	else if (!strcmp(name, "spawning"))
		spawning(argv[0]);
	else if (!strcmp(name, "abort"))
		MPI_Abort(WORLD, 7);
	else
#ifdef TOGGLED
		toggled();
#else
		exchange(3, 0);
#endif
	return finish();
}
