/*
 * messages latency: two ranks send 8 bytes to and fro. Prints the time one way, of the median
 * batch.
 *
 * messages requests COUNT: one rank makes that many requests to itself. Prints its peak memory
 * after a tenth and at the end, and the allocations between.
 */
#include <mpi.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>

#include "benchmarks/allocations.h"

#define BATCHES 101
#define TRIPS 1000
#define AT_ONCE 10

static int by_value(const void *left, const void *right)
{
	return (*(const double *)left > *(const double *)right) -
	       (*(const double *)left < *(const double *)right);
}

static void measure_latency(int rank)
{
	double times[BATCHES];
	double value = 0;

	for (int batch = 0; batch < BATCHES; batch++) {
		double start = MPI_Wtime();

		for (int way = 0; way < 2 * TRIPS; way++)
			if (way % 2 == rank)
				MPI_Send(&value, 1, MPI_DOUBLE, !rank, 0, MPI_COMM_WORLD);
			else
				MPI_Recv(&value, 1, MPI_DOUBLE, !rank, 0, MPI_COMM_WORLD,
					 MPI_STATUS_IGNORE);
		times[batch] = MPI_Wtime() - start;
	}
	qsort(times, BATCHES, sizeof(*times), by_value);
	if (!rank)
		printf("{\"ns\": %f}\n", times[BATCHES / 2] * 1e9 / (2 * TRIPS));
}

/* Returns the peak memory afterwards, in KiB. */
static long make_requests(long count)
{
	MPI_Request requests[AT_ONCE];
	MPI_Status statuses[AT_ONCE];
	double values[AT_ONCE] = { 0 };
	struct rusage usage;

	for (long made = 0; made < count; made += AT_ONCE) {
		for (int i = 0; i < AT_ONCE; i += 2) {
			MPI_Irecv(&values[i], 1, MPI_DOUBLE, MPI_ANY_SOURCE, i, MPI_COMM_WORLD,
				  &requests[i]);
			MPI_Isend(&values[i + 1], 1, MPI_DOUBLE, 0, i, MPI_COMM_WORLD,
				  &requests[i + 1]);
		}
		MPI_Waitall(AT_ONCE, requests, statuses);
	}
	getrusage(RUSAGE_SELF, &usage);
	return usage.ru_maxrss;
}

static void measure_requests(long count)
{
	long early_kib = make_requests(count / 10);
	long before = allocations;
	long peak_kib = make_requests(count - count / 10);

	printf("{\"early_kib\": %ld, \"peak_kib\": %ld, \"allocations\": %ld}\n", early_kib,
	       peak_kib, allocations - before);
}

int main(int argc, char **argv)
{
	int rank;

	MPI_Init(&argc, &argv);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	if (argc == 3 && !strcmp(argv[1], "requests"))
		measure_requests(atol(argv[2]));
	else
		measure_latency(rank);
	return MPI_Finalize();
}
