/* Kernels and transfers behind a user event. The tally must have the times that the program reads.
 */
#include "integration_tests/drivers/ze/script.h"
#include "integration_tests/helpers/scenario.h"
#include "integration_tests/opencl/setup.h"

int main(void)
{
	static char bytes[1 << 20];
	struct opencl cl = open_with_kernel(0);
	cl_command_queue profiling = make_queue(&cl, CL_QUEUE_PROFILING_ENABLE);
	cl_kernel timed = make_kernel(&cl, "kernel void timed(void) {}", "timed");
	cl_mem buffer = make_buffer(&cl, sizeof(bytes));
	cl_event gate = clCreateUserEvent(cl.context, NULL);
	size_t groups = 12;
	size_t one = 1;
	cl_event event;

	for (int i = 0; i < 1000; i++)
		CHECK(clEnqueueNDRangeKernel(cl.queue, cl.kernel, 1, NULL, &groups, &one, !i,
					     i ? NULL : &gate, NULL));
	CHECK(clEnqueueWriteBuffer(cl.queue, buffer, CL_FALSE, 0, sizeof(bytes), bytes, 0, NULL,
				   NULL));
	CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
	CHECK(clEnqueueReadBuffer(cl.queue, buffer, CL_TRUE, 0, 4096, bytes, 0, NULL, NULL));
	CHECK(clEnqueueNDRangeKernel(profiling, timed, 1, NULL, &groups, &one, 0, NULL, &event));
	CHECK(clFinish(profiling));
	expect(".device.data.timed.time == %llu", (unsigned long long)device_ns(event));
	expect(".device.data.empty | [.call, .min, .max] == [1000, %llu, %llu]", KERNEL_NS(12),
	       KERNEL_NS(12));
	expect_commands("Total", 1003, 0);
	expect("traffic(\"Total\") == [2, %zu, {other: 0, h2d: %zu, d2h: 4096, d2d: 0}]",
	       sizeof(bytes) + 4096, sizeof(bytes));
	return 0;
}
