/* Collects times whenever the application learns that work is done, so that a crash cannot lose
 * them. */
#include <string.h>

#include "backends/opencl/queues.h"

/* Until a command waits for an event, one queue's progress says nothing about another's. */
static bool queues_may_depend;

void opencl_depends_on(size_t count)
{
	if (count && !__atomic_load_n(&queues_may_depend, __ATOMIC_RELAXED))
		__atomic_store_n(&queues_may_depend, true, __ATOMIC_RELAXED);
}

void opencl_collect(void)
{
	pending_collect_from(NULL, &opencl_backend);
}

void opencl_queue_waited(cl_command_queue handle)
{
	struct opencl_queue *queue = pending_any() ? opencl_queue_find(handle) : NULL;

	if (queue)
		pending_collect_queue(&queue->pending);
	if (__atomic_load_n(&queues_may_depend, __ATOMIC_RELAXED))
		opencl_collect();
}

void opencl_events_waited(cl_uint count, const cl_event *events)
{
	for (cl_uint i = 0; i < count && pending_any(); i++)
		pending_collect_event(events[i]);
	opencl_collect();
}

/*
 * Programs query an event many times, and only the first answer needs a poll. While recording is
 * off that cannot be told, since the event may never have been pending.
 */
void opencl_event_seen_complete(const struct call *call, cl_event event)
{
	if (pending_any() && (!call->kept || pending_holds_event(event)))
		opencl_events_waited(1, &event);
}

void opencl_event_status_seen(const struct call *call, cl_event event, cl_event_info name,
			      const void *value)
{
	cl_int status;

	if (name != CL_EVENT_COMMAND_EXECUTION_STATUS || !value)
		return;
	memcpy(&status, value, sizeof(status));
	if (status == CL_COMPLETE)
		opencl_event_seen_complete(call, event);
}

/*
 * PoCL runs a callback for an earlier state than CL_COMPLETE with other events locked. If it waits
 * for a thread that is polling one of them, neither goes on.
 */
cl_int opencl_set_event_callback(const struct call *call, cl_event event, cl_int trigger,
				 void(CL_CALLBACK *callback)(cl_event, cl_int, void *), void *data)
{
	bool early = trigger > CL_COMPLETE;

	pending_count_deadlock_risks(&opencl_backend, early);

	cl_int status = REAL(call->binding, clSetEventCallback)(event, trigger, callback, data);

	pending_count_deadlock_risks(&opencl_backend, -(early && status != CL_SUCCESS));
	return status;
}

void opencl_event_callback_begins(cl_event event, cl_int status)
{
	if (status != CL_COMPLETE)
		return;
	guard_callback_is_unlocked();
	opencl_events_waited(1, &event);
}

void opencl_event_callback_ends(cl_int status)
{
	pending_count_deadlock_risks(&opencl_backend, -(status > CL_COMPLETE));
}
