/*
 * Blurs fifty frames, slowly. docs/explain.md makes it fast in two steps, which -DONE_TRANSFER
 * and -DOVERLAP take.
 *
 *     cc -g -O1 frames.c -o frames $(pkg-config --cflags thapi) -lOpenCL && iprof --explain --
 * ./frames
 */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <thapi.h>

#ifndef FRAMES
#define FRAMES 50
#endif
#define WIDTH 1024
#define HEIGHT 1024

#define CHECK(status) check(status, __LINE__)

static const char *source =
	"kernel void blur(global const uchar *in, global uchar *out) {"
	"  size_t i = get_global_id(0), count = get_global_size(0); uint sum = 0;"
	"  for (size_t k = 0; k < 8; k++) sum += in[(i + k) & (count - 1)];"
	"  out[i] = sum / 8; }";

static unsigned char frame[HEIGHT][WIDTH], blurred[HEIGHT][WIDTH];

static void check(cl_int status, int line)
{
	if (status != CL_SUCCESS) {
		fprintf(stderr, "frames: OpenCL error %d in line %d\n", status, line);
		exit(EXIT_FAILURE);
	}
}

static void decode(unsigned state)
{
	thapi_range_push("decode");
	for (int y = 0; y < HEIGHT; y++)
		for (int x = 0; x < WIDTH; x++)
			frame[y][x] = state = state * state % 1000003 + x;
	thapi_range_pop();
}

static void upload(cl_command_queue queue, cl_mem in)
{
#ifdef ONE_TRANSFER
	CHECK(clEnqueueWriteBuffer(queue, in, CL_TRUE, 0, sizeof(frame), frame, 0, NULL, NULL));
#else
	for (size_t y = 0; y < HEIGHT; y++)
		CHECK(clEnqueueWriteBuffer(queue, in, CL_TRUE, y * WIDTH, WIDTH, frame[y], 0, NULL,
					   NULL));
#endif
}

int main(void)
{
	const size_t count = sizeof(frame);
	unsigned checksum = 0;
	cl_platform_id platform;
	cl_device_id device;

	CHECK(clGetPlatformIDs(1, &platform, NULL));
	CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));

	cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
	cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
	cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
	cl_mem in = clCreateBuffer(context, CL_MEM_READ_ONLY, count, NULL, NULL);
	cl_mem out = clCreateBuffer(context, CL_MEM_WRITE_ONLY, count, NULL, NULL);

	CHECK(clBuildProgram(program, 1, &device, "", NULL, NULL));

	cl_kernel blur = clCreateKernel(program, "blur", NULL);

	CHECK(clSetKernelArg(blur, 0, sizeof(cl_mem), &in));
	CHECK(clSetKernelArg(blur, 1, sizeof(cl_mem), &out));
	decode(0);
	for (unsigned i = 1; i <= FRAMES; i++) {
		upload(queue, in);
		CHECK(clEnqueueNDRangeKernel(queue, blur, 1, NULL, &count, NULL, 0, NULL, NULL));
#ifdef OVERLAP
		CHECK(clFlush(queue));
		decode(i);
#endif
		CHECK(clEnqueueReadBuffer(queue, out, CL_TRUE, 0, count, blurred, 0, NULL, NULL));
		checksum += blurred[i % HEIGHT][i % WIDTH];
#ifndef OVERLAP
		decode(i);
#endif
	}
	printf("checksum %u\n", checksum);
	return EXIT_SUCCESS;
}
