#include "integration_tests/opencl/setup.h"
#include "integration_tests/work/work.h"

static struct opencl cl;
static cl_kernel kernels[WORK_KERNELS];
static char host[WORK_BUFFER_SIZE];

/* At first use, since the test driver has kernels but no buffers. */
static cl_mem buffer(int which)
{
	static cl_mem buffers[2];

	if (!buffers[which])
		buffers[which] = make_buffer(&cl, WORK_BUFFER_SIZE);
	return buffers[which];
}

void work_open(void)
{
	const char *const names[] = { WORK_KERNEL_NAMES };
	char source[300]; /* the test driver, which takes any name, reads none */

	/* One program, since PoCL takes a tenth of a second for each, also from its cache. */
	snprintf(source, sizeof(source),
		 "kernel void %.50s(void) {} kernel void %.50s(void) {} kernel void %.50s(void) {}",
		 names[0], names[1], names[2]);
	cl = open_on(first_platform(), 0);

	cl_program program = make_program(&cl, source);

	for (int i = 0; i < WORK_KERNELS; i++)
		kernels[i] = kernel_of(program, names[i]);
	CHECK(clReleaseProgram(program));
}

void work_launch(enum work_kernel which)
{
	launch(cl.queue, kernels[which], NULL);
}

void work_launch_shaped(unsigned number)
{
	CHECK(clEnqueueNDRangeKernel(cl.queue, kernels[PLAIN], 2, NULL, (size_t[]){ 1, number },
				     NULL, 0, NULL, NULL));
}

void work_to_device(size_t bytes)
{
	CHECK(clEnqueueWriteBuffer(cl.queue, buffer(0), CL_FALSE, 0, bytes, host, 0, NULL, NULL));
}

void work_to_host(size_t bytes)
{
	CHECK(clEnqueueReadBufferRect(cl.queue, buffer(0), CL_FALSE, (size_t[3]){ 0 },
				      (size_t[3]){ 0 }, (size_t[]){ bytes, 1, 1 }, 0, 0, 0, 0, host,
				      0, NULL, NULL));
}

void work_on_device(size_t bytes)
{
	CHECK(clEnqueueCopyBuffer(cl.queue, buffer(0), buffer(1), 0, 0, bytes, 0, NULL, NULL));
}

void work_fill(size_t bytes)
{
	CHECK(clEnqueueFillBuffer(cl.queue, buffer(0), "", 1, 0, bytes, 0, NULL, NULL));
}

void work_wait(void)
{
	CHECK(clFinish(cl.queue));
}

void *work_allocate(size_t bytes)
{
	cl_mem memory = make_buffer(&cl, bytes);

	CHECK(clRetainMemObject(memory));
	CHECK(clReleaseMemObject(memory));
	return memory;
}

void work_free(void *memory)
{
	CHECK(clReleaseMemObject(memory));
}

void work_fail(void)
{
	REQUIRE(clFlush(NULL) == CL_INVALID_COMMAND_QUEUE);
}

void work_keep_queues_busy(int count)
{
	for (cl_event gate = make_gate(&cl); count--;)
		launch_after(gate, make_queue(&cl, 0), kernels[PLAIN], NULL);
}
