/* cl_intel_unified_shared_memory, where a command takes its size in nanoseconds;
 * and two oddities. */
#include "integration_tests/drivers/opencl.h"

static void *allocate_on_host(cl_context context, const cl_ulong *properties, size_t size,
			      cl_uint alignment, cl_int *status)
{
	if (status)
		*status = CL_SUCCESS;
	return malloc(size);
}

static void *allocate_for_device(cl_context context, cl_device_id device,
				 const cl_ulong *properties, size_t size, cl_uint alignment,
				 cl_int *status)
{
	return allocate_on_host(context, properties, size, alignment, status);
}

static cl_int release(cl_context context, void *memory)
{
	free(memory);
	return CL_SUCCESS;
}

static cl_int copy_on(int platform, cl_command_queue queue, size_t size, cl_event *event)
{
	REQUIRE(((struct object *)queue)->parent->parent == &platforms[platform]);
	return run_command(queue, size, event);
}

static cl_int copy_on_first(cl_command_queue queue, cl_bool blocking, void *to, const void *from,
			    size_t size, cl_uint wait_count, const cl_event *wait_list,
			    cl_event *event)
{
	return copy_on(0, queue, size, event);
}

static cl_int copy_on_second(cl_command_queue queue, cl_bool blocking, void *to, const void *from,
			     size_t size, cl_uint wait_count, const cl_event *wait_list,
			     cl_event *event)
{
	return copy_on(1, queue, size, event);
}

static cl_int fill(cl_command_queue queue, void *to, const void *pattern, size_t pattern_size,
		   size_t size, cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
	return run_command(queue, size, event);
}

static cl_int migrate(cl_command_queue queue, const void *memory, size_t size,
		      cl_mem_migration_flags flags, cl_uint wait_count, const cl_event *wait_list,
		      cl_event *event)
{
	return run_command(queue, size, event);
}

static int twelfth(int a, int b, int c, int d, int e, int f, int g, int h, int i, int j, int k,
		   int last)
{
	return last;
}

void *extension_function(cl_platform_id platform, const char *name)
{
	const struct {
		const char *name;
		void *function;
	} functions[] = {
		{ "clHostMemAllocINTEL", allocate_on_host },
		{ "clDeviceMemAllocINTEL", allocate_for_device },
		{ "clSharedMemAllocINTEL", allocate_for_device },
		{ "clMemFreeINTEL", release },
		{ "clEnqueueMemcpyINTEL",
		  (struct object *)platform == platforms ? copy_on_first : copy_on_second },
		{ "clEnqueueMemFillINTEL", fill },
		{ "clEnqueueMigrateMemINTEL", migrate },
		{ "clCommandBarrierWithWaitListKHR", twelfth },
		{ "clFromTheFutureTEST", twelfth },
	};

	for (size_t i = 0; i < sizeof(functions) / sizeof(*functions); i++)
		if (!strcmp(functions[i].name, name))
			return functions[i].function;
	return NULL;
}
