/*
 * y = a * x + y, a hundred times.
 *
 *     cc saxpy.c -o saxpy -lOpenCL && iprof -- ./saxpy
 *
 * To record only the loop, add: -DUSE_THAPI $(pkg-config --cflags --libs thapi)
 */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef USE_THAPI
#include <thapi.h>
#else
#define thapi_start()
#define thapi_stop()
#endif

#define COUNT (1 << 20)
#define STEPS 100

static const char *source = "kernel void saxpy(float a, global const float *x, global float *y)"
			    "{ size_t i = get_global_id(0); y[i] += a * x[i]; }";

static void check(cl_int status, const char *step)
{
	if (status != CL_SUCCESS) {
		fprintf(stderr, "saxpy: OpenCL error %d while %s\n", status, step);
		exit(EXIT_FAILURE);
	}
}

static cl_mem upload(cl_context context, cl_command_queue queue, const float *values)
{
	cl_int status;
	cl_mem buffer =
		clCreateBuffer(context, CL_MEM_READ_WRITE, COUNT * sizeof(float), NULL, &status);

	check(status, "making a buffer");
	check(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, COUNT * sizeof(float), values, 0,
				   NULL, NULL),
	      "writing");
	return buffer;
}

int main(void)
{
	static float values[COUNT];
	const size_t count = COUNT;
	const float a = 2;
	cl_platform_id platform;
	cl_device_id device;
	cl_int status;

	check(clGetPlatformIDs(1, &platform, NULL), "finding a platform");
	check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL), "finding a device");

	cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
	cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, &status);

	check(status, "making a queue");

	cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);

	check(clBuildProgram(program, 1, &device, "", NULL, NULL), "building the program");
	for (size_t i = 0; i < count; i++)
		values[i] = 1;

	cl_kernel kernel = clCreateKernel(program, "saxpy", NULL);
	cl_mem x = upload(context, queue, values);
	cl_mem y = upload(context, queue, values);

	clSetKernelArg(kernel, 0, sizeof(a), &a);
	clSetKernelArg(kernel, 1, sizeof(cl_mem), &x);
	clSetKernelArg(kernel, 2, sizeof(cl_mem), &y);

	thapi_start();
	for (int step = 0; step < STEPS; step++)
		check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &count, NULL, 0, NULL, NULL),
		      "launching");
	check(clFinish(queue), "waiting");
	thapi_stop();

	check(clEnqueueReadBuffer(queue, y, CL_TRUE, 0, sizeof(values), values, 0, NULL, NULL),
	      "reading");
	printf("y[0] = %g\n", values[0]);
	return values[0] == 1 + a * STEPS ? EXIT_SUCCESS : EXIT_FAILURE;
}
