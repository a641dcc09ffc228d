/* The set-up that most test programs share. */
#pragma once

#include "headers/opencl_api.h"
#include "integration_tests/helpers/check.h"

struct opencl {
	cl_platform_id platform;
	cl_device_id device;
	cl_context context;
	cl_command_queue queue;
	cl_kernel kernel; /* "empty" */
};

static inline cl_command_queue make_queue(const struct opencl *cl,
					  cl_command_queue_properties properties)
{
	cl_int status;
	cl_command_queue queue = clCreateCommandQueue(cl->context, cl->device, properties, &status);

	CHECK(status);
	return queue;
}

static inline struct opencl open_on(cl_platform_id platform, cl_command_queue_properties properties)
{
	struct opencl cl = { .platform = platform };
	cl_int status;

	CHECK(clGetDeviceIDs(cl.platform, CL_DEVICE_TYPE_ALL, 1, &cl.device, NULL));
	cl.context = clCreateContext(NULL, 1, &cl.device, NULL, NULL, &status);
	CHECK(status);
	cl.queue = make_queue(&cl, properties);
	return cl;
}

static inline cl_platform_id first_platform(void)
{
	cl_platform_id platform;

	CHECK(clGetPlatformIDs(1, &platform, NULL));
	return platform;
}

static inline cl_program make_program(const struct opencl *cl, const char *source)
{
	cl_int status;
	cl_program program = clCreateProgramWithSource(cl->context, 1, &source, NULL, &status);

	CHECK(status);
	CHECK(clBuildProgram(program, 1, &cl->device, "", NULL, NULL));
	return program;
}

static inline cl_kernel kernel_of(cl_program program, const char *name)
{
	cl_int status;
	cl_kernel kernel = clCreateKernel(program, name, &status);

	CHECK(status);
	return kernel;
}

static inline cl_kernel make_kernel(const struct opencl *cl, const char *source, const char *name)
{
	cl_program program = make_program(cl, source);
	cl_kernel kernel = kernel_of(program, name);

	CHECK(clReleaseProgram(program));
	return kernel;
}

static inline struct opencl open_with_kernel(cl_command_queue_properties properties)
{
	struct opencl cl = open_on(first_platform(), properties);

	cl.kernel = make_kernel(&cl, "kernel void empty(void) {}", "empty");
	return cl;
}

static inline cl_mem make_buffer(const struct opencl *cl, size_t size)
{
	cl_int status;
	cl_mem buffer = clCreateBuffer(cl->context, CL_MEM_READ_WRITE, size, NULL, &status);

	CHECK(status);
	return buffer;
}

/* `gate` is NULL, or an event that the launch waits for. */
static inline void launch_after(cl_event gate, cl_command_queue queue, cl_kernel kernel,
				cl_event *event)
{
	const size_t one = 1;

	CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, &one, gate ? 1 : 0,
				     gate ? &gate : NULL, event));
}

static inline void launch(cl_command_queue queue, cl_kernel kernel, cl_event *event)
{
	launch_after(NULL, queue, kernel, event);
}

static inline cl_ulong device_ns(cl_event event)
{
	cl_ulong start;
	cl_ulong end;

	CHECK(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof(start), &start,
				      NULL));
	CHECK(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof(end), &end, NULL));
	return end - start;
}

/* The cheapest call there is. */
static inline void query(cl_platform_id platform, long times)
{
	size_t size;

	for (long i = 0; i < times; i++)
		CHECK(clGetPlatformInfo(platform, CL_PLATFORM_NAME, 0, NULL, &size));
}

static inline cl_event make_gate(const struct opencl *cl)
{
	cl_int status;
	cl_event gate = clCreateUserEvent(cl->context, &status);

	CHECK(status);
	return gate;
}

#define EXTENSION(platform, function) \
	((__typeof__(&(function)))clGetExtensionFunctionAddressForPlatform(platform, #function))
