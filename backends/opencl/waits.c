/* Harvests whenever the application learns that work is done, so that no death can lose that work.
 */
#include <string.h>

#include "backends/opencl/queues.h"

/* Until a command waits for an event, one queue's progress says nothing about another's. */
static bool queues_may_depend;

void opencl_depends_on(size_t count)
{
	if (count && !__atomic_load_n(&queues_may_depend, __ATOMIC_RELAXED))
		__atomic_store_n(&queues_may_depend, true, __ATOMIC_RELAXED);
}

void opencl_harvest(void)
{
	pending_harvest_backend(&opencl_backend);
}

void opencl_queue_waited(cl_command_queue handle)
{
	if (!pending_any())
		return;
	if (__atomic_load_n(&queues_may_depend, __ATOMIC_RELAXED)) {
		opencl_harvest();
		return;
	}

	struct opencl_queue *queue = opencl_queue_find(handle);

	if (queue)
		pending_harvest_queue(&queue->pending);
}

void opencl_events_waited(cl_uint count, const cl_event *events)
{
	opencl_harvest();
	/* On an out-of-order queue they may be behind more unfinished work than a harvest passes.
	 */
	for (cl_uint i = 0; i < count && pending_any(); i++)
		pending_harvest_event(events[i]);
}

void opencl_event_status_seen(cl_event event, cl_event_info name, const void *value)
{
	cl_int status;

	if (name != CL_EVENT_COMMAND_EXECUTION_STATUS || !value)
		return;
	memcpy(&status, value, sizeof(status));
	if (status == CL_COMPLETE)
		opencl_events_waited(1, &event);
}

void opencl_event_callback(cl_event event, cl_int status)
{
	if (status == CL_COMPLETE)
		pending_harvest_event(event);
}
