/* A build whose callback spends its time in other calls. */
#include "integration_tests/opencl/setup.h"

static void wait_often(cl_program program, void *queue)
{
	(void)program;
	for (int i = 0; i < 200000; i++)
		CHECK(clFinish(queue));
}

int main(void)
{
	struct opencl cl = open_on(first_platform(), 0);
	const char *source = "kernel void empty() {}";
	cl_int status;
	cl_program program = clCreateProgramWithSource(cl.context, 1, &source, NULL, &status);

	CHECK(status);
	CHECK(clBuildProgram(program, 1, &cl.device, "", wait_often, cl.queue));
}
