/* Prints, after "line ", the end of each line that the listing must have, in order. */
#include <sys/mman.h>

#include "integration_tests/helpers/scenario.h"
#include "integration_tests/opencl/setup.h"

#define LINE(format, ...) printf("line lttng_ust_opencl:" format "\n", ##__VA_ARGS__)
#define P(pointer) ((size_t)(pointer))

static void queries(const struct opencl *cl)
{
	cl_platform_id platforms[8];
	cl_device_type type;
	cl_uint count;
	char text[64];

	CHECK(clGetPlatformIDs(8, platforms, &count));
	LINE("clGetPlatformIDs_entry: num_entries: 8, platforms: %#zx, num_platforms: %#zx",
	     P(platforms), P(&count));
	LINE("clGetPlatformIDs_exit: result: CL_SUCCESS, platforms_vals: [%#zx], num_platforms_val: 1",
	     P(platforms[0]));
	CHECK(clGetDeviceInfo(cl->device, CL_DEVICE_TYPE, sizeof(type), &type, NULL));
	LINE("clGetDeviceInfo_entry: device: %#zx, param_name: CL_DEVICE_TYPE, param_value_size: 8, param_value: %#zx, param_value_size_ret: 0x0",
	     P(cl->device), P(&type));
	LINE("clGetDeviceInfo_exit: result: CL_SUCCESS, param_value_vals: [CL_DEVICE_TYPE_CPU]");
	CHECK(clGetDeviceInfo(cl->device, CL_DEVICE_OPENCL_C_VERSION, sizeof(text), text, NULL));
	LINE("clGetDeviceInfo_exit: result: CL_SUCCESS, param_value_vals: \"%s\"", text);
	/* Only the answer is shown, also where the program does not ask for its size. */
	CHECK(clGetEventInfo(make_gate(cl), CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof(text), text,
			     NULL));
	LINE("clGetEventInfo_exit: result: CL_SUCCESS, param_value_vals: CL_SUBMITTED");
	EXPECT(clGetDeviceInfo(cl->device, CL_DEVICE_NAME, 1, text, NULL), CL_INVALID_VALUE);
	LINE("clGetDeviceInfo_exit: result: CL_INVALID_VALUE");
}

/* Neither the tracer's profiling flag nor its event may show. */
static void commands(const struct opencl *cl)
{
	static const cl_queue_properties list[] = { CL_QUEUE_PROPERTIES, 0, 0 };
	static const size_t global[] = { 8, 4 };
	const cl_image_format format = { CL_RGBA, CL_FLOAT };
	cl_command_queue queue =
		clCreateCommandQueueWithProperties(cl->context, cl->device, list, NULL);

	LINE("clCreateCommandQueueWithProperties_entry: context: %#zx, device: %#zx, properties: %#zx, errcode_ret: 0x0, properties_vals: [CL_QUEUE_PROPERTIES: 0x0]",
	     P(cl->context), P(cl->device), P(list));
	LINE("clCreateCommandQueueWithProperties_exit: result: %#zx, errcode_ret_val: CL_SUCCESS",
	     P(queue));
	CHECK(clEnqueueNDRangeKernel(queue, cl->kernel, 2, NULL, global, NULL, 0, NULL, NULL));
	LINE("clEnqueueNDRangeKernel_entry: command_queue: %#zx, kernel: %#zx, work_dim: 2, global_work_offset: 0x0, global_work_size: %#zx, local_work_size: 0x0, num_events_in_wait_list: 0, event_wait_list: 0x0, event: 0x0, global_work_size_vals: [8, 4]",
	     P(queue), P(cl->kernel), P(global));
	LINE("clEnqueueNDRangeKernel_exit: result: CL_SUCCESS");
	CHECK(clFinish(queue));
	REQUIRE(!clCreateImage2D(cl->context, CL_MEM_READ_ONLY | CL_MEM_HOST_NO_ACCESS, &format, 0,
				 0, 0, NULL, NULL));
	LINE("clCreateImage2D_entry: context: %#zx, flags: [CL_MEM_READ_ONLY, CL_MEM_HOST_NO_ACCESS], image_format: %#zx, image_width: 0, image_height: 0, image_row_pitch: 0, host_ptr: 0x0, errcode_ret: 0x0, image_format_val: {image_channel_order: CL_RGBA, image_channel_data_type: CL_FLOAT}",
	     P(cl->context), P(&format));
	REQUIRE(!clCreateBuffer(cl->context, 0, 0, NULL, NULL));
	LINE("clCreateBuffer_exit: result: 0x0, errcode_ret_val: CL_INVALID_BUFFER_SIZE");
}

/* The arguments end where an unmapped page begins, or lie in it. */
static void edges(void)
{
	char *page = mmap(NULL, 8192, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	char *edge = page + 4096;

	REQUIRE(!mprotect(edge, 4096, PROT_NONE));
	memset(page, 'x', 4096);
	memcpy(edge - 5, "a\"\n\xff", 5);
	REQUIRE(!clCreateKernel(NULL, edge - 5, NULL));
	LINE("clCreateKernel_entry: program: 0x0, kernel_name: %#zx, errcode_ret: 0x0, kernel_name_val: \"a\\x22\\x0a\\xff\"",
	     P(edge - 5));
	REQUIRE(!clCreateKernel(NULL, page, NULL));
	LINE("clCreateKernel_entry: program: 0x0, kernel_name: %#zx, errcode_ret: 0x0, kernel_name_val: \"%.1023s\"...(cut)",
	     P(page), page);
	REQUIRE(!clCreateKernel(NULL, edge, NULL));
	LINE("clCreateKernel_entry: program: 0x0, kernel_name: %#zx, errcode_ret: 0x0, kernel_name_val: (unreadable)",
	     P(edge));
	memcpy(edge - 3, (char[]){ 1, 0, 2 }, 3);
	EXPECT(clSetKernelArg(NULL, 0, 3, edge - 3), CL_INVALID_KERNEL);
	LINE("clSetKernelArg_entry: kernel: 0x0, arg_index: 0, arg_size: 3, arg_value: %#zx, arg_value_vals: <010002>",
	     P(edge - 3));
	EXPECT(clSetKernelArg(NULL, 0, SIZE_MAX, edge - 3), CL_INVALID_KERNEL);
	LINE("clSetKernelArg_entry: kernel: 0x0, arg_index: 0, arg_size: %zu, arg_value: %#zx, arg_value_vals: (unreadable)",
	     SIZE_MAX, P(edge - 3));
}

int main(void)
{
	struct opencl cl = open_with_kernel(0);

	LINE("clCreateKernel_exit: result: %#zx, errcode_ret_val: CL_SUCCESS", P(cl.kernel));
	queries(&cl);
	commands(&cl);
	edges();
	return 0;
}
