/* Makes queries about events answer as if the tracer neither held nor profiled them. */
#include <string.h>

#include "backends/opencl/queues.h"

/* An event that we still hold keeps its queue and context alive, which their counts would show. */
void opencl_before_query(cl_uint name, cl_uint reference_count_name)
{
	if (name == reference_count_name)
		pending_collect_all(&opencl_backend);
}

void opencl_hide_event_reference(cl_event event, cl_event_info name, void *value)
{
	cl_uint count;

	if (name != CL_EVENT_REFERENCE_COUNT || !value || !pending_holds_event(event))
		return;
	memcpy(&count, value, sizeof(count));
	count--;
	memcpy(value, &count, sizeof(count));
}

static bool profiling_is_ours(struct runtime *runtime, cl_event event)
{
	__typeof__(&clGetEventInfo) query = OPENCL(runtime, clGetEventInfo);
	cl_command_queue handle;

	if (!opencl_any_profiling_is_ours() || !query ||
	    query(event, CL_EVENT_COMMAND_QUEUE, sizeof(cl_command_queue), &handle, NULL))
		return false;

	const struct opencl_queue *queue = opencl_queue_find(handle);

	return queue && queue->profiling_is_ours;
}

cl_int opencl_get_profiling_info(const struct call *call, cl_event event, cl_profiling_info name,
				 size_t size, void *value, size_t *size_ret)
{
	if (profiling_is_ours(call->binding->runtime, event))
		return CL_PROFILING_INFO_NOT_AVAILABLE;
	return REAL(call->binding, clGetEventProfilingInfo)(event, name, size, value, size_ret);
}
