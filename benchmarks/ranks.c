/* A short MPI program: each rank launches some kernels, and then all wait for each other. */
#include <mpi.h>

#include "benchmarks/api.h"

int main(int argc, char **argv)
{
	MPI_Init(&argc, &argv);
	api_prepare_launches(false);
	api_launch_and_wait(100, false);
	MPI_Barrier(MPI_COMM_WORLD);
	return MPI_Finalize();
}
