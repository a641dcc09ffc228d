/*
 * One small OpenCL program, for every way of reaching the runtime. Built as it is, it is a plugin
 * or a linked program. With -DOPENED it takes the library to open as its argument.
 */
#include <dlfcn.h>

#include "headers/opencl_api.h"
#include "integration_tests/helpers/check.h"

#ifdef OPENED
static void *library;
#define CALL(function) ((__typeof__(&(function)))dlsym(library, #function))
#else
#define CALL(function) function
#endif

int run(void);

/* Leaves its last commands unfinished, and its objects alive. */
int run(void)
{
	const cl_uint pattern = 42;
	cl_platform_id platform;
	cl_device_id device;
	cl_uint read = 0;

	CHECK(CALL(clGetPlatformIDs)(1, &platform, NULL));
	CHECK(CALL(clGetDeviceIDs)(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));

	cl_context context = CALL(clCreateContext)(NULL, 1, &device, NULL, NULL, NULL);
	cl_command_queue queue =
		CALL(clCreateCommandQueueWithProperties)(context, device, NULL, NULL);
	cl_mem buffer = CALL(clCreateBuffer)(context, CL_MEM_READ_WRITE, 64, NULL, NULL);

	CHECK(CALL(clEnqueueFillBuffer)(queue, buffer, &pattern, 4, 0, 64, 0, NULL, NULL));
	CHECK(CALL(clEnqueueReadBuffer)(queue, buffer, CL_TRUE, 0, 4, &read, 0, NULL, NULL));
	EXPECT(read, pattern);
	CHECK(CALL(clEnqueueFillBuffer)(queue, buffer, &pattern, 4, 0, 32, 0, NULL, NULL));
	CHECK(CALL(clFlush)(queue));
	return 0;
}

#ifdef IN_CONSTRUCTOR
__attribute__((constructor)) static void run_early(void)
{
	run();
}
#else
int main(int argc, char **argv)
{
#ifdef OPENED
	library =
		strcmp(argv[argc - 1], "default") ? dlopen(argv[argc - 1], RTLD_NOW) : RTLD_DEFAULT;
#endif
	(void)argc;
	(void)argv;
	return run();
}
#endif
