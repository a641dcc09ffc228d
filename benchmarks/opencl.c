#include "benchmarks/api.h"
#include "integration_tests/opencl/setup.h"

static cl_platform_id platform;
static struct opencl cl;

void api_prepare_calls(void)
{
	platform = first_platform();
}

void api_make_cheapest_calls(long count)
{
	size_t size;

	for (long i = 0; i < count; i++)
		clGetPlatformInfo(platform, CL_PLATFORM_PROFILE, 0, NULL, &size);
}

void api_prepare_launches(bool timed)
{
	cl = open_with_kernel(timed ? CL_QUEUE_PROFILING_ENABLE : 0);
}

void api_launch_and_wait(long batch, bool timed)
{
	static cl_event events[MAX_BATCH];

	for (long i = 0; i < batch; i++)
		launch(cl.queue, cl.kernel, timed ? &events[i] : NULL);
	CHECK(clFinish(cl.queue));
	for (long i = 0; timed && i < batch; i++) {
		device_ns(events[i]);
		CHECK(clReleaseEvent(events[i]));
	}
}
