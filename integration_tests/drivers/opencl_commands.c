#include "integration_tests/drivers/opencl.h"
#include "utils/format/clock.h"

#include <stdatomic.h>

#define OBJECT(handle) ((struct object *)(handle))
#define ANSWER(variable) answer(&(variable), sizeof(variable), size, value, size_ret)

static struct object *_Atomic released_kernel;
static _Atomic long live_events;
static _Atomic uint64_t first_overlap_ns, overlaps_end_ns;

static cl_command_queue create_queue(cl_context context, cl_device_id device,
				     cl_command_queue_properties properties, cl_int *status)
{
	if (properties & CL_QUEUE_PROFILING_ENABLE && getenv("TEST_DRIVER_NO_PROFILING")) {
		if (status)
			*status = CL_INVALID_QUEUE_PROPERTIES;
		return NULL;
	}

	struct object *queue = new_object(device, status);

	queue->properties = properties;
	return (cl_command_queue)queue;
}

static cl_command_queue create_queue_from_list(cl_context context, cl_device_id device,
					       const cl_queue_properties *list, cl_int *status)
{
	return create_queue(context, device, list && list[0] == CL_QUEUE_PROPERTIES ? list[1] : 0,
			    status);
}

static cl_int get_queue_info(cl_command_queue queue, cl_command_queue_info name, size_t size,
			     void *value, size_t *size_ret)
{
	void *device = OBJECT(queue)->parent;

	if (name == CL_QUEUE_DEVICE)
		return ANSWER(device);
	return name == CL_QUEUE_PROPERTIES ? ANSWER(OBJECT(queue)->properties) : CL_INVALID_VALUE;
}

static cl_int set_queue_property(cl_command_queue queue, cl_command_queue_properties properties,
				 cl_bool enable, cl_command_queue_properties *old)
{
	*old = OBJECT(queue)->properties;
	OBJECT(queue)->properties = enable ? *old | properties : *old & ~properties;
	return CL_SUCCESS;
}

static cl_program create_program(cl_context context, cl_uint count, const char **sources,
				 const size_t *lengths, cl_int *status)
{
	return (cl_program)new_object(context, status);
}

static cl_int build_program(cl_program program, cl_uint count, const cl_device_id *devices,
			    const char *options, void (*notify)(cl_program, void *), void *data)
{
	return CL_SUCCESS;
}

static cl_int release_program(cl_program program)
{
	free(program);
	return CL_SUCCESS;
}

static cl_kernel create_kernel(cl_program program, const char *name, cl_int *status)
{
	struct object *kernel = atomic_exchange(&released_kernel, NULL);

	if (!kernel)
		kernel = new_object(NULL, NULL);
	kernel->name = strdup(name);
	*status = CL_SUCCESS;
	return (cl_kernel)kernel;
}

static cl_int release_kernel(cl_kernel kernel)
{
	free(OBJECT(kernel)->name);
	OBJECT(kernel)->name = NULL;
	released_kernel = OBJECT(kernel);
	return CL_SUCCESS;
}

static cl_int get_kernel_info(cl_kernel kernel, cl_kernel_info name, size_t size, void *value,
			      size_t *size_ret)
{
	REQUIRE(OBJECT(kernel)->name && name == CL_KERNEL_FUNCTION_NAME);
	return answer(OBJECT(kernel)->name, strlen(OBJECT(kernel)->name) + 1, size, value,
		      size_ret);
}

cl_int run_command(cl_command_queue queue, cl_ulong ns, cl_event *event)
{
	static _Atomic cl_ulong elapsed;
	const char *bits = getenv("TEST_DRIVER_CLOCK_BITS");
	cl_ulong mask = bits ? UINT64_MAX >> (64 - strtol(bits, NULL, 10)) : UINT64_MAX;
	cl_ulong start = elapsed + (bits ? mask + 1 - 10500 : 1);

	bool overlaps = OBJECT(queue)->properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
	uint64_t now = clock_monotonic_ns();

	/* A command really takes its time, so that the host's clock agrees:
	 * here, or in clFinish. */
	if (overlaps && !first_overlap_ns)
		first_overlap_ns = now;
	while (!overlaps && clock_monotonic_ns() < now + ns)
		;
	overlaps_end_ns = first_overlap_ns + elapsed + ns;
	elapsed += overlaps ? ns / 2 : ns;
	if (event) {
		*event = (cl_event)new_object(queue, NULL);
		OBJECT(*event)->start = start & mask;
		OBJECT(*event)->queued = overlaps ? now - first_overlap_ns + 1 : start & mask;
		OBJECT(*event)->end = (start + ns) & mask;
		/* Finished events must not pile up, even in a program that never waits. */
		REQUIRE(++live_events < 1000);
	}
	return CL_SUCCESS;
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
		     const size_t *offset, const size_t *global, const size_t *local,
		     cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
	return OBJECT(kernel)->name ? run_command(queue, global[0], event) : CL_INVALID_KERNEL;
}

static cl_int finish(cl_command_queue queue)
{
	while (first_overlap_ns && clock_monotonic_ns() < overlaps_end_ns)
		usleep(1000);
	return CL_SUCCESS;
}

static cl_int wait_for_events(cl_uint count, const cl_event *events)
{
	return CL_SUCCESS;
}

static cl_int retain_event(cl_event event)
{
	REQUIRE(OBJECT(event)->references++);
	return CL_SUCCESS;
}

/* Events are not freed, so that a use after the last release can be caught. */
static cl_int release_event(cl_event event)
{
	REQUIRE(OBJECT(event)->references--);
	live_events -= !OBJECT(event)->references;
	return CL_SUCCESS;
}

static cl_int get_event_info(cl_event event, cl_event_info name, size_t size, void *value,
			     size_t *size_ret)
{
	void *queue = OBJECT(event)->parent;
	cl_int status = CL_COMPLETE;

	REQUIRE(OBJECT(event)->references);
	if (name == CL_EVENT_COMMAND_QUEUE)
		return ANSWER(queue);
	return name == CL_EVENT_COMMAND_EXECUTION_STATUS ? ANSWER(status) : CL_INVALID_VALUE;
}

static cl_int get_profiling_info(cl_event event, cl_profiling_info name, size_t size, void *value,
				 size_t *size_ret)
{
	REQUIRE(OBJECT(event)->references);
	if (!(OBJECT(event)->parent->properties & CL_QUEUE_PROFILING_ENABLE))
		return CL_PROFILING_INFO_NOT_AVAILABLE;
	if (name == CL_PROFILING_COMMAND_QUEUED)
		return ANSWER(OBJECT(event)->queued);
	return name == CL_PROFILING_COMMAND_END ? ANSWER(OBJECT(event)->end)
						: ANSWER(OBJECT(event)->start);
}

__attribute__((destructor)) static void check_for_leaks(void)
{
	EXPECT(live_events, 0);
}

void dispatch_commands(struct _cl_icd_dispatch *dispatch)
{
	dispatch->clCreateCommandQueue = create_queue;
	dispatch->clCreateCommandQueueWithProperties = create_queue_from_list;
	dispatch->clGetCommandQueueInfo = get_queue_info;
	dispatch->clSetCommandQueueProperty = set_queue_property;
	dispatch->clCreateProgramWithSource = create_program;
	dispatch->clBuildProgram = build_program;
	dispatch->clReleaseProgram = release_program;
	dispatch->clCreateKernel = create_kernel;
	dispatch->clReleaseKernel = release_kernel;
	dispatch->clGetKernelInfo = get_kernel_info;
	dispatch->clEnqueueNDRangeKernel = launch;
	dispatch->clFinish = finish;
	dispatch->clWaitForEvents = wait_for_events;
	dispatch->clRetainEvent = retain_event;
	dispatch->clReleaseEvent = release_event;
	dispatch->clGetEventInfo = get_event_info;
	dispatch->clGetEventProfilingInfo = get_profiling_info;
}
