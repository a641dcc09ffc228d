/* What only OpenCL can show: calls that wait for ever, and its three ways of failing. */
#include <pthread.h>

#include "integration_tests/helpers/scenario.h"
#include "integration_tests/opencl/setup.h"

static struct opencl cl;

static void *wait_for_ever(void *name)
{
	cl_event never = clCreateUserEvent(cl.context, NULL);

	if (name)
		pthread_setname_np(pthread_self(), name);
	CHECK(clWaitForEvents(1, &never));
	return NULL;
}

/* The second thread begins to wait a second before the first. */
static void hang(void)
{
	pthread_t thread;

	alarm(60);
	REQUIRE(!pthread_create(&thread, NULL, wait_for_ever, "early"));
	sleep(1);
	wait_for_ever(NULL);
}

static void failures(void)
{
	const char *source = "kernel void broken(";
	cl_program program = clCreateProgramWithSource(cl.context, 1, &source, NULL, NULL);

	REQUIRE(clBuildProgram(program, 1, &cl.device, "", NULL, NULL) == CL_BUILD_PROGRAM_FAILURE);
	REQUIRE(!clCreateBuffer(cl.context, 0, 0, NULL, NULL));
	for (int i = 0; i < 2; i++)
		REQUIRE(!clCreateBuffer(NULL, 0, 1, NULL, NULL));
	REQUIRE(clCreateBuffer(cl.context, 0, 1, NULL, NULL));
	REQUIRE(!clSVMAlloc(cl.context, 0, 0, 0));
	expect(".host.\"1\".data | map_values(.errors // empty) | del(.Total) == {"
	       "clBuildProgram: {CL_BUILD_PROGRAM_FAILURE: 1}, clSVMAlloc: {NULL: 1}, "
	       "clCreateBuffer: {CL_INVALID_BUFFER_SIZE: 1, CL_INVALID_CONTEXT: 2}}");
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = { { "hang", hang },
						     { "failures", failures },
						     { NULL, NULL } };

	cl = open_on(first_platform(), 0);
	return run_scenario(scenarios, argc, argv);
}
