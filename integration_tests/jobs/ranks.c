/* An MPI program that launches ten kernels in rank 0, twenty in rank 1, and so on. */
#include <mpi.h>
#include <signal.h>

#include "headers/thapi.h"
#include "integration_tests/work/work.h"

static int rank;

static void launch_and_meet(void)
{
	int sum;

	for (int i = 0; i < 10 * (rank + 1); i++)
		work_launch(PLAIN);
	work_wait();
	CHECK(MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD));
	thapi_mark("met");
	if (!rank)
		printf("the ranks add up to %d\n", sum);
	fflush(stdout);
}

static void loses_rank_1(void)
{
	launch_and_meet();
	CHECK(MPI_Barrier(MPI_COMM_WORLD));
	if (rank == 1)
		raise(SIGKILL);
	CHECK(MPI_Barrier(MPI_COMM_WORLD));
}

static void waits_for_a_signal(void)
{
	launch_and_meet();
	CHECK(MPI_Barrier(MPI_COMM_WORLD));
	if (!rank)
		fclose(fopen("ready", "w"));
	sleep(50);
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = {
		{ "uneven", launch_and_meet },
		{ "loses-rank-1", loses_rank_1 },
		{ "waits", waits_for_a_signal },
		{ NULL, NULL },
	};

	CHECK(MPI_Init(&argc, &argv));
	CHECK(MPI_Comm_rank(MPI_COMM_WORLD, &rank));
	work_open();
	run_scenario(scenarios, argc, argv);
	return MPI_Finalize();
}
