/* Every kind of command, against the runtime's own times. */
#include "integration_tests/opencl/expected.h"

#define SIZE 65536
#define PIXEL 4

static char host[SIZE];
static const size_t origin[3] = { 0, 0, 0 };
static const size_t region[3] = { 16, 8, 1 };
static const size_t region_size = (size_t)16 * 8;
static const cl_uint pattern = 7;

static void do_nothing(void *unused)
{
	(void)unused;
}

static void kernels(void)
{
	struct opencl cl = open_for_commands();
	cl_kernel other = make_kernel(&cl, "kernel void other(void) {}", "other");
	char argument = 0;

	for (int i = 0; i < 5; i++) {
		launch(cl.queue, cl.kernel, EVENT);
		add_command("empty", NO_TRANSFER, 0);
	}
	CHECK(clEnqueueTask(cl.queue, other, 0, NULL, EVENT));
	add_command("other", NO_TRANSFER, 0);
	ENQUEUE(NO_TRANSFER, 0, clEnqueueNativeKernel, cl.queue, do_nothing, &argument, 1, 0, NULL,
		NULL);
	ENQUEUE(NO_TRANSFER, 0, clEnqueueMarkerWithWaitList, cl.queue);
	ENQUEUE(NO_TRANSFER, 0, clEnqueueBarrierWithWaitList, cl.queue);
	finish_commands(&cl);
	expect_calls("clEnqueueNDRangeKernel", 5);
	expect_calls("clReleaseEvent", uses_events ? 9 : 0);
	expect_calls("clGetEventProfilingInfo", uses_events ? 18 : 0);
	expect_calls("clGetEventInfo", 0);
	/* Set-up 4, two kernels of 4, 9 commands, a finish; and 4 for each event. */
	expect_calls("Total", 22 + (uses_events ? 36 : 0));
}

static void map_and_unmap(const struct opencl *cl, cl_mem buffer, cl_map_flags flags, size_t size)
{
	cl_int status;
	void *mapped = clEnqueueMapBuffer(cl->queue, buffer, CL_TRUE, flags, 0, size, 0, NULL,
					  EVENT, &status);

	CHECK(status);
	add_command("clEnqueueMapBuffer",
		    flags == CL_MAP_WRITE_INVALIDATE_REGION ? NO_TRANSFER : D2H, size);
	ENQUEUE(flags == CL_MAP_READ ? NO_TRANSFER : H2D, size, clEnqueueUnmapMemObject, cl->queue,
		buffer, mapped);
}

static void buffers(void)
{
	struct opencl cl = open_for_commands();
	cl_mem both[] = { make_buffer(&cl, SIZE), make_buffer(&cl, SIZE / 2) };
	cl_mem a = both[0];
	cl_mem b = both[1];

	ENQUEUE(H2D, SIZE, clEnqueueWriteBuffer, cl.queue, a, CL_TRUE, 0, SIZE, host);
	ENQUEUE(H2D, 100, clEnqueueWriteBuffer, cl.queue, a, CL_FALSE, 8, 100, host);
	ENQUEUE(D2H, 4096, clEnqueueReadBuffer, cl.queue, a, CL_TRUE, 0, 4096, host);
	ENQUEUE(D2D, 1000, clEnqueueCopyBuffer, cl.queue, a, b, 0, 0, 1000);
	ENQUEUE(OTHER, 2048, clEnqueueFillBuffer, cl.queue, a, &pattern, sizeof(pattern), 0, 2048);
	ENQUEUE(H2D, region_size, clEnqueueWriteBufferRect, cl.queue, a, CL_TRUE, origin, origin,
		region, 64, 0, 32, 0, host);
	ENQUEUE(D2H, region_size, clEnqueueReadBufferRect, cl.queue, a, CL_TRUE, origin, origin,
		region, 64, 0, 32, 0, host);
	ENQUEUE(D2D, region_size, clEnqueueCopyBufferRect, cl.queue, a, b, origin, origin, region,
		64, 0, 32, 0);
	ENQUEUE(H2D, SIZE + SIZE / 2, clEnqueueMigrateMemObjects, cl.queue, 2, both, 0);
	ENQUEUE(D2H, SIZE, clEnqueueMigrateMemObjects, cl.queue, 1, both,
		CL_MIGRATE_MEM_OBJECT_HOST);
	map_and_unmap(&cl, a, CL_MAP_READ, 10);
	map_and_unmap(&cl, a, CL_MAP_WRITE, 200);
	map_and_unmap(&cl, a, CL_MAP_WRITE_INVALIDATE_REGION, 3000);
	finish_commands(&cl);
}

static cl_mem make_image(const struct opencl *cl)
{
	cl_image_format format = { CL_RGBA, CL_UNSIGNED_INT8 };
	cl_image_desc shape = { .image_type = CL_MEM_OBJECT_IMAGE2D,
				.image_width = 32,
				.image_height = 32 };
	cl_int status;
	cl_mem image =
		clCreateImage(cl->context, CL_MEM_READ_WRITE, &format, &shape, NULL, &status);

	CHECK(status);
	return image;
}

static void images(void)
{
	struct opencl cl = open_for_commands();
	const size_t bytes = region_size * PIXEL;
	const cl_uint colour[4] = { 1, 2, 3, 4 };
	cl_mem a = make_image(&cl);
	cl_mem b = make_image(&cl);
	cl_mem buffer = make_buffer(&cl, SIZE);
	size_t pitch;
	cl_int status;

	ENQUEUE(H2D, bytes, clEnqueueWriteImage, cl.queue, a, CL_TRUE, origin, region, 0, 0, host);
	ENQUEUE(D2H, bytes, clEnqueueReadImage, cl.queue, a, CL_TRUE, origin, region, 0, 0, host);
	ENQUEUE(OTHER, bytes, clEnqueueFillImage, cl.queue, a, colour, origin, region);
	ENQUEUE(D2D, bytes, clEnqueueCopyImage, cl.queue, a, b, origin, origin, region);
	ENQUEUE(D2D, bytes, clEnqueueCopyImageToBuffer, cl.queue, a, buffer, origin, region, 0);
	ENQUEUE(D2D, bytes, clEnqueueCopyBufferToImage, cl.queue, buffer, b, 0, origin, region);

	void *mapped = clEnqueueMapImage(cl.queue, a, CL_TRUE, CL_MAP_WRITE, origin, region, &pitch,
					 NULL, 0, NULL, EVENT, &status);

	CHECK(status);
	add_command("clEnqueueMapImage", D2H, bytes);
	ENQUEUE(H2D, bytes, clEnqueueUnmapMemObject, cl.queue, a, mapped);
	finish_commands(&cl);
}

static void svm(void)
{
	struct opencl cl = open_for_commands();
	char *a = clSVMAlloc(cl.context, CL_MEM_READ_WRITE, SIZE, 0);
	char *b = clSVMAlloc(cl.context, CL_MEM_READ_WRITE, SIZE / 2, 0);
	void *both[] = { a, b };

	REQUIRE(a && b);
	REQUIRE(!clSVMAlloc(cl.context, CL_MEM_READ_WRITE, 0, 0));
	ENQUEUE(H2D, 1, clEnqueueSVMMemcpy, cl.queue, CL_TRUE, a + SIZE - 1, host, 1);
	ENQUEUE(D2H, 20, clEnqueueSVMMemcpy, cl.queue, CL_TRUE, host, a + 100, 20);
	ENQUEUE(D2D, 300, clEnqueueSVMMemcpy, cl.queue, CL_FALSE, b, a, 300);
	ENQUEUE(OTHER, 4000, clEnqueueSVMMemcpy, cl.queue, CL_TRUE, host, host + 4096, 4000);
	ENQUEUE(OTHER, 512, clEnqueueSVMMemFill, cl.queue, a, &pattern, sizeof(pattern), 512);
	ENQUEUE(D2H, 640, clEnqueueSVMMap, cl.queue, CL_TRUE, CL_MAP_WRITE, a, 640);
	ENQUEUE(H2D, 640, clEnqueueSVMUnmap, cl.queue, a);
	ENQUEUE(H2D, SIZE + SIZE / 2, clEnqueueSVMMigrateMem, cl.queue, 2, (const void **)both,
		NULL, 0);
	ENQUEUE(NO_TRANSFER, 0, clEnqueueSVMFree, cl.queue, 2, both, NULL, NULL);
	finish_commands(&cl);
	expect(".host.\"1\".data.clSVMAlloc | [.call, .error] == [3, 1]");
}

/* Revision 0.9.5, and the headers that added this macro,
 * gave every clCommand function properties. */
#ifdef CL_KHR_COMMAND_BUFFER_EXTENSION_VERSION
#define RECORDED_IN(buffer) buffer, NULL, NULL
#define HEADERS_HAVE_PROPERTIES true
#else
#define RECORDED_IN(buffer) buffer, NULL
#define HEADERS_HAVE_PROPERTIES false
#endif

static bool headers_fit_runtime(cl_device_id device)
{
	cl_name_version extensions[256] = { 0 };
	const cl_name_version *extension = extensions;

	CHECK(clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS_WITH_VERSION, sizeof(extensions),
			      extensions, NULL));
	while (extension->name[0] && strcmp(extension->name, "cl_khr_command_buffer") != 0)
		extension++;
	return (extension->version >= CL_MAKE_VERSION(0, 9, 5)) == HEADERS_HAVE_PROPERTIES;
}

static void record_transfers(const struct opencl *cl, cl_command_buffer_khr buffer)
{
	cl_mem a = make_buffer(cl, SIZE);
	cl_mem b = make_buffer(cl, SIZE);

	CHECK(EXTENSION(cl->platform, clCommandFillBufferKHR)(
		RECORDED_IN(buffer), a, &pattern, sizeof(pattern), 0, 400, 0, NULL, NULL, NULL));
	CHECK(EXTENSION(cl->platform, clCommandCopyBufferKHR)(RECORDED_IN(buffer), a, b, 0, 0, 50,
							      0, NULL, NULL, NULL));
}

/* No program can record commands with headers of the other revision,
 * so the buffer is then empty. */
static void command_buffer(void)
{
	struct opencl cl = open_for_commands();
	bool has_transfers = headers_fit_runtime(cl.device);
	cl_int status;
	cl_command_buffer_khr buffer =
		EXTENSION(cl.platform, clCreateCommandBufferKHR)(1, &cl.queue, NULL, &status);

	CHECK(status);
	if (has_transfers)
		record_transfers(&cl, buffer);
	CHECK(EXTENSION(cl.platform, clFinalizeCommandBufferKHR)(buffer));
	for (int i = 0; i < 100; i++) {
		/* PoCL marks the buffer as free from a callback, which may come after the wait. */
		do
			status = EXTENSION(cl.platform, clEnqueueCommandBufferKHR)(0, NULL, buffer,
										   0, NULL, EVENT);
		while (status == CL_INVALID_OPERATION);
		CHECK(status);
		add_command("clEnqueueCommandBufferKHR", has_transfers ? D2D : NO_TRANSFER, 50);
		if (has_transfers)
			add_bytes("clEnqueueCommandBufferKHR", OTHER, 400);
		CHECK(clFinish(cl.queue));
	}
	finish_commands(&cl);
	expect_calls("clCommandCopyBufferKHR", has_transfers);
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = {
		{ "kernels", kernels },
		{ "buffers", buffers },
		{ "images", images },
		{ "svm", svm },
		{ "command-buffer", command_buffer },
		{ NULL, NULL },
	};

	return run_scenario(scenarios, argc, argv);
}
