/* For MPI programs that know their tally. Each rank lists its calls and bytes in expected.PID. */
#pragma once

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define WORLD MPI_COMM_WORLD
#define REQUIRE(condition) ((condition) ? (void)0 : fail(__LINE__, #condition))

#define CALL(name, ...) (expect("calls", #name, 1), REQUIRE(!MPI_##name(__VA_ARGS__)))
#define BYTES(name, bytes) (expect("transfers", #name, 1), expect("bytes", #name, (long)(bytes)))
/* A call that moves these bytes, or nothing at all if they are negative. */
#define MOVES(bytes, name, ...) \
	((long)(bytes) >= 0 ? BYTES(name, bytes) : (void)0, CALL(name, __VA_ARGS__))

static int rank, size;
static FILE *expectations;

static inline void fail(int line, const char *condition)
{
	fprintf(stderr, "line %d: not true: %s\n", line, condition);
	abort();
}

static inline void expect(const char *what, const char *name, long amount)
{
	fprintf(expectations, "[\"%s\", \"MPI_%s\", %ld]\n", what, name, amount);
}

static inline void open_expectations(void)
{
	char name[32];

	snprintf(name, sizeof(name), "expected.%d", (int)getpid());
	REQUIRE((expectations = fopen(name, "w")));
}

static inline void start(int thread_level)
{
	int provided;

	open_expectations();
	CALL(Init_thread, NULL, NULL, thread_level, &provided);
	REQUIRE(provided >= thread_level);
	CALL(Comm_rank, WORLD, &rank);
	CALL(Comm_size, WORLD, &size);
}

static inline int finish(void)
{
	expect("calls", "Finalize", 1);
	return MPI_Finalize();
}
