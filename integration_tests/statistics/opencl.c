/* Times that only a real runtime gives. */
#include "integration_tests/helpers/scenario.h"
#include "integration_tests/opencl/setup.h"

#define SOURCE "kernel void empty() {}"
#define HELD_US 50000

static void wait_often(cl_program program, void *queue)
{
	(void)program;
	for (int i = 0; i < 100000; i++)
		CHECK(clFinish(queue));
}

/* A build whose callback spends its time in other calls. */
static void nested(void)
{
	struct opencl cl = open_on(first_platform(), 0);
	const char *source = SOURCE;
	cl_int status;
	cl_program program = clCreateProgramWithSource(cl.context, 1, &source, NULL, &status);

	CHECK(status);
	CHECK(clBuildProgram(program, 1, &cl.device, "", wait_often, cl.queue));
	expect_calls("clFinish", 100000);
}

static unsigned long time_of(cl_event event, cl_profiling_info which)
{
	cl_ulong ns;

	CHECK(clGetEventProfilingInfo(event, which, sizeof(ns), &ns, NULL));
	return ns;
}

/* The runtime counts from a moment inside the submitting call, and iprof from that call's start. */
static void held(void)
{
	struct opencl cl = open_on(first_platform(), CL_QUEUE_PROFILING_ENABLE);
	cl_kernel kernel = make_kernel(&cl, SOURCE, "empty");
	cl_event gate = clCreateUserEvent(cl.context, NULL);
	cl_event event;

	CHECK(clEnqueueNDRangeKernel(cl.queue, kernel, 1, NULL, &(size_t){ 1 }, NULL, 1, &gate,
				     &event));
	usleep(HELD_US);
	CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
	CHECK(clFinish(cl.queue));
	expect(".device.data.empty.queued | . >= %d * 990 and (. / %lu - 1 | fabs) < 0.01", HELD_US,
	       time_of(event, CL_PROFILING_COMMAND_START) -
		       time_of(event, CL_PROFILING_COMMAND_QUEUED));
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = {
		{ "nested", nested },
		{ "held", held },
		{ NULL, NULL },
	};

	return run_scenario(scenarios, argc, argv);
}
