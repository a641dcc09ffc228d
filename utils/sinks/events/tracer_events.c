#include "utils/sinks/events/tracer_events.h"

#include "generated/own_event_writers.h"
#include "utils/record/counter_file.h"

void event_toggle(bool on)
{
	if (session_keeps_events)
		event_commit_now(stream_begin(on ? EVENT_TOGGLE_START : EVENT_TOGGLE_STOP, 0));
}

void event_calls_left(void)
{
	if (session_keeps_events)
		event_commit_now(stream_begin(EVENT_CALLS_LEFT, 0));
}

uint64_t stack_id_at(uint32_t stack)
{
	return stack ? ((const struct stack_record *)counter_file_at(stack))->id : 0;
}

void event_stack(uint32_t stack)
{
	event_commit_now(EVENT_BEGIN(stack, .stack = stack_id_at(stack)));
}

#define NAMES_OF(row) \
	.backend = counter_file_name_at((row)->backend), .name = counter_file_name_at((row)->name)

void event_submit(const struct counter_row *row, struct command_origin *origin)
{
	event_commit_now(EVENT_BEGIN(submit, NAMES_OF(row), .direction = row->direction,
				     .bytes = origin->bytes, .kind = origin->kind));

	const struct stream *stream = thread_counters.stream;

	origin->stream = stream ? stream->id : 0;
	origin->vtid = stream ? stream->vtid : 0;
}

void event_withdraw(const struct counter_row *row)
{
	event_commit_now(EVENT_BEGIN(withdraw, NAMES_OF(row)));
}

void event_traffic(const struct counter_row *row, uint64_t bytes)
{
	event_commit_now(
		EVENT_BEGIN(traffic, NAMES_OF(row), .direction = row->direction, .bytes = bytes));
}

void event_command(const struct counter_row *row, const struct command_origin *origin,
		   uint64_t submit_ticks, uint64_t start_ticks, uint64_t duration_ns,
		   uint64_t busy_ns)
{
	static const struct launch_shape no_shape;
	const struct device_record *device = counter_file_at(row->device);
	bool has_shape = row->head.units > 1;
	const struct launch_shape *shape = has_shape ? (const void *)(row + 1) : &no_shape;
	const struct command_fields fields = {
		NAMES_OF(row),
		.device_name = counter_file_name_at(device->name),
		.device = device->handle,
		.subdevice = device->subdevice_handle,
		.queue = (uintptr_t)origin->queue,
		.direction = row->direction,
		.bytes = origin->bytes,
		.submit_stream = origin->stream,
		.submit_vtid = origin->vtid,
		.submit_time = submit_ticks,
		.start_time = start_ticks,
		.duration_ns = duration_ns,
		.busy_ns = busy_ns,
		.has_shape = has_shape,
		.global_x = shape->global[0],
		.global_y = shape->global[1],
		.global_z = shape->global[2],
		.local_x = shape->local[0],
		.local_y = shape->local[1],
		.local_z = shape->local[2],
		.kind = origin->kind,
		.range_path = origin->path,
		.stack = stack_id_at(origin->stack),
		.host_memory = origin->host_memory,
	};

	event_commit_now(begin_command_event(&fields));
}
