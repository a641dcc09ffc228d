/* Rank 1 computes for 300 ms while the others wait for it in a reduction. Then rank 0 sends it five
 * messages, and has recording off for two of them. */
#include <mpi.h>
#include <pthread.h>
#include <thapi.h>

static double cpu_seconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static __attribute__((noinline)) void compute(void)
{
	for (double end = cpu_seconds() + 0.3; cpu_seconds() < end;)
		for (volatile int step = 0; step < 100000; step++)
			;
}

int main(int argc, char **argv)
{
	int rank;
	int sum;

	thapi_start();
	MPI_Init(&argc, &argv);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	pthread_setname_np(pthread_self(), "solver");
	MPI_Barrier(MPI_COMM_WORLD);
	if (rank == 1)
		compute();
	MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
	for (int size = 1; size <= 5; size++) {
		char bytes[5] = { 0 };

		if (rank == 0 && size == 2)
			thapi_stop();
		if (rank == 0 && size == 4)
			thapi_start();
		if (rank == 0)
			MPI_Send(bytes, size, MPI_BYTE, 1, 0, MPI_COMM_WORLD);
		if (rank == 1)
			MPI_Recv(bytes, 5, MPI_BYTE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
	}
	return MPI_Finalize();
}
