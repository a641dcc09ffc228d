#include "utils/sinks/events/tracer_events.h"

#include "generated/own_events.h"
#include "utils/record/counter_file.h"
#include "utils/record/session.h"
#include "utils/record/thread.h"
#include "utils/sinks/events/stream.h"

static char *begin_with_names(uint16_t id, const struct counter_row *row, const char *third)
{
	return stream_begin_with_texts(id, (const char *[]){ counter_file_name_at(row->backend),
							     counter_file_name_at(row->name), third,
							     NULL });
}

static void event_without_fields(uint16_t id)
{
	char *at = session_keeps_events ? stream_begin(id, 0) : NULL;

	if (at)
		stream_commit(at, session_ticks());
}

void event_toggle(bool on)
{
	event_without_fields(on ? EVENT_TOGGLE_START : EVENT_TOGGLE_STOP);
}

void event_calls_left(void)
{
	event_without_fields(EVENT_CALLS_LEFT);
}

static uint64_t id_of_stack(uint32_t stack)
{
	return stack ? ((const struct stack_record *)counter_file_at(stack))->id : 0;
}

void event_stack(uint32_t stack)
{
	char *at = stream_begin(EVENT_STACK, sizeof(uint64_t));

	if (at)
		stream_commit(put_number(at, id_of_stack(stack), 8), session_ticks());
}

void event_submit(const struct counter_row *row, struct command_origin *origin)
{
	char *at = begin_with_names(EVENT_SUBMIT, row, NULL);
	const struct stream *stream = thread_counters.stream;

	origin->stream = stream ? stream->id : 0;
	origin->vtid = stream ? stream->vtid : 0;
	if (at)
		stream_commit(
			put_number(put_number(put_number(at, row->direction, 1), origin->bytes, 8),
				   origin->kind, 1),
			session_ticks());
}

void event_withdraw(const struct counter_row *row)
{
	char *at = begin_with_names(EVENT_WITHDRAW, row, NULL);

	if (at)
		stream_commit(at, session_ticks());
}

void event_traffic(const struct counter_row *row, uint64_t bytes)
{
	char *at = begin_with_names(EVENT_TRAFFIC, row, NULL);

	if (at)
		stream_commit(put_number(put_number(at, row->direction, 1), bytes, 8),
			      session_ticks());
}

void event_command(const struct counter_row *row, const struct command_origin *origin,
		   uint64_t submit_ticks, uint64_t start_ticks, uint64_t duration_ns,
		   uint64_t busy_ns)
{
	const struct device_record *device = counter_file_at(row->device);
	char *at = begin_with_names(EVENT_COMMAND, row, counter_file_name_at(device->name));
	bool has_shape = row->head.units > 1;

	if (!at)
		return;
	at = put_number(at, device->handle, 8);
	at = put_number(at, device->subdevice_handle, 8);
	at = put_number(at, (uintptr_t)origin->queue, 8);
	at = put_number(at, row->direction, 1);
	at = put_number(at, origin->bytes, 8);
	at = put_number(at, origin->stream, 8);
	at = put_number(at, origin->vtid, 4);
	at = put_number(at, submit_ticks, 8);
	at = put_number(at, start_ticks, 8);
	at = put_number(at, duration_ns, 8);
	at = put_number(at, busy_ns, 8);
	at = put_number(at, has_shape, 1);
	if (has_shape)
		memcpy(at, row + 1, sizeof(struct launch_shape));
	else
		memset(at, 0, sizeof(struct launch_shape));
	at = put_number(at + sizeof(struct launch_shape), origin->kind, 1);
	at = put_number(at, origin->path, 4);
	stream_commit(put_number(at, id_of_stack(origin->stack), 8), session_ticks());
}
