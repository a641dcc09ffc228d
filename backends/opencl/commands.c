/* Gives each command an event, and reads the device's times from it. */
#include "backends/opencl/queues.h"

/*
 * OpenCL promises 64 bits of nanoseconds, but some drivers pass on a narrower counter. A wrap is
 * believed only if the duration that it gives fits in the time since the submission.
 */
static bool undo_wrap(struct interval *work, uint64_t submit_ticks)
{
	static const unsigned widths[] = { 32, 36, 64 };
	uint64_t longest = 2 * session_ns_since(submit_ticks);

	for (unsigned i = 0; i < COUNT_OF(widths); i++) {
		uint64_t mask = UINT64_MAX >> (64 - widths[i]);
		uint64_t duration = (work->end - work->start) & mask;

		if (work->start <= mask && duration <= longest) {
			work->end = work->start + duration;
			return true;
		}
	}
	return false;
}

static bool read_times(struct runtime *runtime, cl_event event, struct device_times *times)
{
	__typeof__(&clGetEventProfilingInfo) query = OPENCL(runtime, clGetEventProfilingInfo);

	if (query(event, CL_PROFILING_COMMAND_END, sizeof(cl_ulong), &times->work.end, NULL) ||
	    query(event, CL_PROFILING_COMMAND_START, sizeof(cl_ulong), &times->work.start, NULL))
		return false;
	if (query(event, CL_PROFILING_COMMAND_QUEUED, sizeof(cl_ulong), &times->queued, NULL))
		times->queued = times->work.start;
	return true;
}

/* The status comes first as a rule:
 * asking too early for times is an error that runtimes may log. */
static enum poll_result poll_event(struct runtime *runtime, void *event, uint64_t submit_ticks,
				   bool likely_finished, struct device_times *times)
{
	struct interval *work = &times->work;
	cl_int status;

	if (likely_finished && read_times(runtime, event, times) && work->end > work->start)
		return POLL_TIMED;
	if (OPENCL(runtime, clGetEventInfo)(event, CL_EVENT_COMMAND_EXECUTION_STATUS,
					    sizeof(status), &status, NULL))
		return POLL_UNTIMED;
	if (status > CL_COMPLETE)
		return POLL_RUNNING;
	if (status < CL_COMPLETE || !read_times(runtime, event, times))
		return POLL_UNTIMED;
	return work->end >= work->start || undo_wrap(work, submit_ticks) ? POLL_TIMED
									 : POLL_UNTIMED;
}

static void release_event(struct runtime *runtime, void *event)
{
	OPENCL(runtime, clReleaseEvent)(event);
}

static const struct timer_ops event_timer = { .poll = poll_event, .release = release_event };

/* False for a driver that was opened directly and exports only its look-up function. */
static bool can_time(const struct runtime *runtime)
{
	static THREAD_LOCAL const void *checked;
	const void *sample = OPENCL(runtime, clReleaseEvent);

	if (sample != checked && OPENCL(runtime, clGetEventInfo) &&
	    OPENCL(runtime, clGetEventProfilingInfo) && OPENCL(runtime, clRetainEvent) &&
	    OPENCL(runtime, clGetCommandQueueInfo) && OPENCL(runtime, clGetDeviceInfo))
		checked = sample;
	return sample && sample == checked;
}

/* Adds no event: clEnqueueMarker must go on failing without one. */
void opencl_marker_begin(const struct call *call, struct opencl_command *command)
{
	command->call = call;
	command->blocking = false;
	if (!call->kept)
		return;
	command->own_event = NULL;

	command->wants_timing = session->device_timing && !call->is_filtered_out &&
				can_time(call->binding->runtime);
	command_init(&command->command, &opencl_backend);
}

void opencl_command_begin(const struct call *call, struct opencl_command *command, cl_event **event)
{
	opencl_marker_begin(call, command);
	if (call->kept && command->wants_timing && !*event)
		*event = &command->own_event;
}

void opencl_command_blocks(struct opencl_command *command, cl_bool blocking)
{
	command->blocking = blocking;
}

/* False if the command cannot be timed. */
static bool time_command(struct opencl_command *command, cl_command_queue handle, cl_event event)
{
	struct timer timer = {
		.ops = &event_timer,
		.runtime = command->call->binding->runtime,
		.event = event,
		.shared = event != command->own_event,
		.already_waited = command->blocking,
	};

	if (!handle)
		OPENCL(timer.runtime, clGetEventInfo)
	(event, CL_EVENT_COMMAND_QUEUE, sizeof(cl_command_queue), &handle, NULL);

	struct opencl_queue *queue =
		handle ? opencl_queue_for_commands(timer.runtime, handle) : NULL;

	if (!queue || (timer.shared && OPENCL(timer.runtime, clRetainEvent)(event))) {
		if (!timer.shared)
			release_event(timer.runtime, event);
		return false;
	}
	command->command.device = queue->device;
	command->command.queue = handle;
	pending_submit(&queue->pending, &command->command, &timer);
	return true;
}

/* `handle` is NULL for a command buffer, which knows its own queue. */
void opencl_command_end(struct opencl_command *command, cl_command_queue handle, cl_event *event)
{
	const struct call *call = command->call;

	if (call->kept) {
		command->command.submit_ticks = call->start_ticks;
		if (!command->command.name)
			command->command.name = call_interned_name(call);
		if (command->command.kind == COMMAND_TRANSFER)
			command_count_traffic(&command->command, command->command.bytes);
		if (session->device_timing && !(command->wants_timing && event && *event &&
						time_command(command, handle, *event)))
			command_count_untimed(&command->command);
	}
	if (command->blocking)
		opencl_queue_waited(handle);
}
