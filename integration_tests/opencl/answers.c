/* Prints answers that must be the same traced and untraced. */
#include <errno.h>
#include <stdint.h>
#include <sys/mman.h>

#include "integration_tests/helpers/scenario.h"
#include "integration_tests/opencl/setup.h"

#define SHOW(call) printf("%s: %lld\n", #call, (long long)(call))

static void show_queue(cl_command_queue queue, cl_kernel kernel)
{
	cl_queue_properties list[8] = { 0 };
	cl_command_queue_properties properties = 0;
	cl_ulong time = 0;
	size_t size = 99;
	cl_event event;

	SHOW(clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof(properties), &properties,
				   NULL));
	SHOW(properties);
	SHOW(clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES_ARRAY, 0, NULL, &size));
	SHOW(size);
	SHOW(clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES_ARRAY, 1, list, NULL));
	SHOW(clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES_ARRAY, size, list, NULL));
	for (int i = 0; i < 4; i++)
		SHOW(list[i]);
	launch(queue, kernel, &event);
	CHECK(clFinish(queue));
	CHECK(clReleaseCommandQueue(queue));
	SHOW(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof(time), &time, NULL));
	SHOW(time != 0);
	CHECK(clReleaseEvent(event));
}

static void queues(void)
{
	static const cl_queue_properties lists[][3] = {
		{ 0 },
		{ CL_QUEUE_PROPERTIES, 0, 0 },
		{ CL_QUEUE_PROPERTIES, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0 },
		{ CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0 },
	};
	struct opencl cl = open_with_kernel(0);

	show_queue(cl.queue, cl.kernel);
	show_queue(make_queue(&cl, CL_QUEUE_PROFILING_ENABLE), cl.kernel);
	show_queue(clCreateCommandQueueWithProperties(cl.context, cl.device, NULL, NULL),
		   cl.kernel);
	for (size_t i = 0; i < sizeof(lists) / sizeof(*lists); i++)
		show_queue(
			clCreateCommandQueueWithProperties(cl.context, cl.device, lists[i], NULL),
			cl.kernel);
}

static void show_counts(const struct opencl *cl, cl_event event)
{
	cl_uint count;

	/* The runtime drops its own references a moment after a command ends. */
	usleep(200000);
	CHECK(clGetEventInfo(event, CL_EVENT_REFERENCE_COUNT, sizeof(count), &count, NULL));
	SHOW(count);
	CHECK(clGetCommandQueueInfo(cl->queue, CL_QUEUE_REFERENCE_COUNT, sizeof(count), &count,
				    NULL));
	SHOW(count);
	CHECK(clGetContextInfo(cl->context, CL_CONTEXT_REFERENCE_COUNT, sizeof(count), &count,
			       NULL));
	SHOW(count);
}

static void references(void)
{
	struct opencl cl = open_with_kernel(0);
	cl_event gate = make_gate(&cl);
	cl_event event;

	launch_after(gate, cl.queue, cl.kernel, &event);
	launch(cl.queue, cl.kernel, NULL);
	show_counts(&cl, event);
	CHECK(clRetainEvent(event));
	show_counts(&cl, event);
	CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
	CHECK(clFinish(cl.queue));
	show_counts(&cl, event);
	/* Finished, without the program having learnt so. */
	launch(cl.queue, cl.kernel, NULL);
	show_counts(&cl, event);
}

static void bad_arguments(void)
{
	struct opencl cl = open_with_kernel(0);
	void *unreadable = mmap(NULL, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	const cl_queue_properties unknown[] = { 0x7777, 1, 0 };
	cl_mem buffer = make_buffer(&cl, 16);
	cl_event untouched = (cl_event)&cl;
	cl_int status;

	SHOW(clFinish(NULL));
	SHOW(clReleaseKernel(NULL));
	SHOW(clWaitForEvents(UINT32_MAX, NULL));
	SHOW(clEnqueueMarker(cl.queue, NULL));
	SHOW(clEnqueueNDRangeKernel(NULL, NULL, 1, NULL, NULL, NULL, 0, NULL, NULL));
	SHOW(clEnqueueNDRangeKernel(cl.queue, cl.kernel, UINT32_MAX, NULL, unreadable, unreadable,
				    0, NULL, &untouched));
	SHOW(untouched == (cl_event)&cl);
	SHOW(clEnqueueReadBuffer(cl.queue, buffer, CL_TRUE, 0, SIZE_MAX / 2, &status, 0, NULL,
				 NULL));
	SHOW(clEnqueueReadBuffer(cl.queue, buffer, CL_TRUE, 0, 4, &status, UINT32_MAX, NULL, NULL));
	SHOW(clEnqueueReadBufferRect(cl.queue, NULL, CL_TRUE, unreadable, unreadable, unreadable, 0,
				     0, 0, 0, &status, 0, NULL, NULL));
	SHOW(clEnqueueUnmapMemObject(cl.queue, buffer, unreadable, 0, NULL, NULL));
	SHOW(clGetEventProfilingInfo(NULL, CL_PROFILING_COMMAND_END, 0, NULL, NULL));
	SHOW(clGetCommandQueueInfo(NULL, CL_QUEUE_PROPERTIES, 8, unreadable, NULL));
	SHOW(clCreateCommandQueueWithProperties(NULL, NULL, unreadable, &status) || !status);
	SHOW(status);
	SHOW(clCreateCommandQueueWithProperties(cl.context, cl.device, unknown, &status) ||
	     !status);
	SHOW(status);
	SHOW(clCreateBuffer(cl.context, 0, 0, NULL, NULL) == NULL);
	SHOW(clGetExtensionFunctionAddressForPlatform(cl.platform, "clNoSuchFunction") == NULL);
	SHOW(clGetExtensionFunctionAddressForPlatform(cl.platform, "clEnqueueMemcpyINTEL") == NULL);
	expect(".host.\"1\".data.clEnqueueReadBuffer | [.call, .error, .time, .min, .max] == [2, 2, 0, 0, 0]");
	expect(".host.\"1\".data.clCreateBuffer | [.call, .error] == [2, 1] and .time == .max");
	expect(".host.\"1\".data.Total.error == 15 and .device == null and .traffic == null");
}

static void error_number(void)
{
	struct opencl cl = open_on(first_platform(), 0);
	cl_command_queue_properties properties;

	errno = E2BIG;
	query(cl.platform, 1);
	CHECK(clGetCommandQueueInfo(cl.queue, CL_QUEUE_PROPERTIES, sizeof(properties), &properties,
				    NULL));
	CHECK(clFinish(cl.queue));
	SHOW(errno);
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = {
		{ "queues", queues },
		{ "references", references },
		{ "bad-arguments", bad_arguments },
		{ "errno", error_number },
		{ NULL, NULL },
	};

	return run_scenario(scenarios, argc, argv);
}
