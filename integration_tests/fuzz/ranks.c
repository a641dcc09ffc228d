/* The program that the fuzzer records: two ranks that leave each kind of record, in so many steps.
 */
#include <dlfcn.h>
#include <mpi.h>
#include <stdlib.h>

#include "headers/thapi.h"
#include "integration_tests/work/work.h"
#include "utils/annotate/labelled_memory.h"

static void communicate(int rank, int step, MPI_Comm other)
{
	char sent[16] = { 0 };
	char received[2 * sizeof(sent)];
	MPI_Request requests[3];

	if (rank)
		MPI_Ssend(sent, step % 8 + 1, MPI_BYTE, 0, step, MPI_COMM_WORLD);
	else
		MPI_Recv(received, 8, MPI_BYTE, MPI_ANY_SOURCE, step, MPI_COMM_WORLD,
			 MPI_STATUS_IGNORE);
	MPI_Irecv(received, 8, MPI_BYTE, !rank, 0, other, &requests[0]);
	MPI_Isend(sent, 8, MPI_BYTE, !rank, 0, other, &requests[1]);
	MPI_Ibarrier(other, &requests[2]);
	/* NOLINTNEXTLINE(clang-analyzer-optin.mpi.MPI-Checker): it does not know MPI_Ibarrier */
	MPI_Waitall(3, requests, (MPI_Status[3]){ 0 });
	MPI_Allreduce(sent, received, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
	MPI_Bcast(sent, 4, MPI_BYTE, step % 2, other);
}

int main(int argc, char **argv)
{
	__typeof__(&labelled_memory_add) add_label =
		dlsym(RTLD_DEFAULT, "thapi_core_labelled_memory_add");
	MPI_Comm other;
	int rank;

	MPI_Init(&argc, &argv);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	MPI_Comm_dup(MPI_COMM_WORLD, &other);
	work_open();
	work_allocate(1000);
	work_fail();
	for (int step = 0; step < atoi(argv[1]); step++) {
		thapi_range_push("step");
		work_free(work_allocate(64));
		work_to_device(100);
		work_launch(step == 1 ? SAXPY : PLAIN);
		work_wait();
		work_to_host(100);
		communicate(rank, step, other);
		thapi_print(step);
		thapi_mark("done");
		thapi_range_pop();
	}
	add_label("kokkos", "Host:rank", &rank, sizeof(rank));
	return MPI_Finalize();
}
