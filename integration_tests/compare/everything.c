/* Two ranks that give each table of the export some rows. */
#include <mpi.h>

#include "headers/thapi.h"
#include "integration_tests/work/work.h"

int main(int argc, char **argv)
{
	char sent[64] = { 0 };
	char received[64];
	int rank;

	MPI_Init(&argc, &argv);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	work_open();
	work_allocate(1000);
	for (int step = 0; step < 3; step++) {
		thapi_range_push("step");
		work_to_device(100);
		work_launch(SAXPY);
		work_wait();
		MPI_Sendrecv(sent, 1 + 2 * step + rank, MPI_BYTE, !rank, step, received,
			     sizeof(received), MPI_BYTE, MPI_ANY_SOURCE, MPI_ANY_TAG,
			     MPI_COMM_WORLD, MPI_STATUS_IGNORE);
		thapi_print(step);
		thapi_range_pop();
	}
	return MPI_Finalize();
}
