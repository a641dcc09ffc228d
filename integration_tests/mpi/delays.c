/* Three ranks with planted delays. Since they share a clock, the program can measure what each
 * waited, whatever else the machine does, and prints that as JSON. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <thapi.h>
#include <time.h>
#include <unistd.h>

#define RANKS 3
#define DELAY_NS 250000000L
#define WORLD MPI_COMM_WORLD

enum { REDUCE, RECEIVE, SEND, SYNCHRONOUS, POST, WAIT, KERNEL, INPUT, FIGURES };

static long own[FIGURES];
static cl_command_queue queue;
static cl_kernel flux;

static long now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * 1000000000 + time.tv_nsec;
}

static long run_kernel(cl_uint steps)
{
	cl_event event;
	cl_ulong start;
	cl_ulong end;

	clSetKernelArg(flux, 1, sizeof(steps), &steps);
	if (clEnqueueNDRangeKernel(queue, flux, 1, NULL, (size_t[]){ 1 }, NULL, 0, NULL, &event))
		abort();
	clFinish(queue);
	clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof(start), &start, NULL);
	clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof(end), &end, NULL);
	return (long)(end - start);
}

static void open_device(void)
{
	const char *source = "kernel void flux(global float *out, uint steps) {"
			     "  float x = 1; while (steps--) x = x * 0.999f + 1; *out = x; }";
	const cl_queue_properties timed[] = { CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0 };
	cl_platform_id platform;
	cl_device_id device;

	clGetPlatformIDs(1, &platform, NULL);
	clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);

	cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
	cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
	cl_mem out = clCreateBuffer(context, CL_MEM_WRITE_ONLY, sizeof(float), NULL, NULL);

	clBuildProgram(program, 0, NULL, NULL, NULL, NULL);
	queue = clCreateCommandQueueWithProperties(context, device, timed, NULL);
	flux = clCreateKernel(program, "flux", NULL);
	clSetKernelArg(flux, 0, sizeof(cl_mem), &out);
	run_kernel(1);
}

static long pause_in(const char *range)
{
	long start = now();

	thapi_range_push(range);
	usleep(DELAY_NS / 1000);
	thapi_range_pop();
	return now() - start;
}

/* Rank 1's kernel holds up a reduction. */
static void be_late_on_device(int rank)
{
	int sum;

	if (rank == 1)
		own[KERNEL] = run_kernel(300000000);
	own[REDUCE] = now();
	MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, WORLD);
}

/* Rank 2 holds up rank 1, which holds up rank 0. */
static void be_late_along_chain(int rank)
{
	int value = 0;

	if (rank == 2)
		own[INPUT] = pause_in("read_input");
	own[RECEIVE] = now();
	if (rank == 0)
		MPI_Probe(1, 0, WORLD, MPI_STATUS_IGNORE);
	if (rank < 2)
		MPI_Recv(&value, 1, MPI_INT, rank + 1, 0, WORLD, MPI_STATUS_IGNORE);
	own[SEND] = now();
	if (rank > 0)
		MPI_Send(&value, 1, MPI_INT, rank - 1, 0, WORLD);
}

/* Rank 0 is late to receive from rank 2, and so for a barrier that does not block. */
static void be_late_to_receive(int rank)
{
	MPI_Request request;
	int value = 0;

	if (rank == 0)
		pause_in("write_output");
	own[SYNCHRONOUS] = now();
	if (rank == 0)
		MPI_Recv(&value, 1, MPI_INT, 2, 1, WORLD, MPI_STATUS_IGNORE);
	if (rank == 2)
		MPI_Ssend(&value, 1, MPI_INT, 0, 1, WORLD);
	own[POST] = now();
	MPI_Ibarrier(WORLD, &request);
	own[WAIT] = now();
	/* NOLINTNEXTLINE(clang-analyzer-optin.mpi.MPI-Checker): it does not know MPI_Ibarrier */
	MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static long latest(long all[RANKS][FIGURES], int figure)
{
	long time = 0;

	for (int rank = 0; rank < RANKS; rank++)
		time = all[rank][figure] > time ? all[rank][figure] : time;
	return time;
}

static void print_wait(const char *kind, const char *name, int rank, int cause, long time)
{
	printf("{\"kind\": \"%s\", \"name\": \"%s\", \"rank\": %d, \"cause_rank\": %d, \"time\": %ld}\n",
	       kind, name, rank, cause, time);
}

static void print_expected(long all[RANKS][FIGURES])
{
	print_wait("late-rank", "MPI_Allreduce", 0, 1, latest(all, REDUCE) - all[0][REDUCE]);
	print_wait("late-rank", "MPI_Allreduce", 2, 1, latest(all, REDUCE) - all[2][REDUCE]);
	print_wait("late-sender", "MPI_Recv", 1, 2, all[2][SEND] - all[1][RECEIVE]);
	print_wait("late-sender", "MPI_Probe", 0, 2, all[1][SEND] - all[0][RECEIVE]);
	print_wait("late-receiver", "MPI_Ssend", 2, 0, all[0][SYNCHRONOUS] - all[2][SYNCHRONOUS]);
	print_wait("late-rank", "MPI_Wait", 1, 0, latest(all, POST) - all[1][WAIT]);
	printf("{\"kind\": \"command\", \"name\": \"flux\", \"rank\": 1, \"time\": %ld}\n",
	       all[1][KERNEL]);
	printf("{\"kind\": \"host\", \"name\": \"read_input\", \"rank\": 2, \"time\": %ld}\n",
	       all[2][INPUT]);
}

int main(int argc, char **argv)
{
	long all[RANKS][FIGURES];
	int rank;

	MPI_Init(&argc, &argv);
	MPI_Comm_rank(WORLD, &rank);
	if (rank == 1)
		open_device();
	MPI_Barrier(WORLD);
	be_late_on_device(rank);
	be_late_along_chain(rank);
	be_late_to_receive(rank);
	MPI_Gather(own, FIGURES, MPI_LONG, all, FIGURES, MPI_LONG, 0, WORLD);
	if (rank == 0)
		print_expected(all);
	return MPI_Finalize();
}
