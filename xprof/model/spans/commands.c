/* The devices' work, and the filters on it that a replay may have: --kernels and --transfers. */
#include "xprof/model/spans/reader.h"

/* An older run lacks an event's later fields. */
static uint64_t number_or_zero(const struct event *event, size_t field)
{
	return field < event->type->fields.count ? event_number(event, field) : 0;
}

static enum command_kind kind_of(const struct event *event)
{
	switch (event->type->class) {
	case CLASS_TRAFFIC:
		return COMMAND_TRANSFER;
	case CLASS_SUBMIT:
		return number_or_zero(event, SUBMIT_KIND);
	case CLASS_COMMAND:
		if (event->type->fields.count > COMMAND_KIND)
			return event_number(event, COMMAND_KIND);
		if (event_number(event, COMMAND_HAS_SHAPE))
			return COMMAND_KERNEL;
		return event_number(event, COMMAND_BYTES) ? COMMAND_TRANSFER : COMMAND_OTHER;
	default:
		return COMMAND_OTHER;
	}
}

/* A submission has these where traffic has. */
static enum direction direction_of(const struct event *event)
{
	bool is_command = event->type->class == CLASS_COMMAND;

	return event_number(event, is_command ? COMMAND_DIRECTION : TRAFFIC_DIRECTION) %
	       DIRECTION_COUNT;
}

static uint64_t bytes_of(const struct event *event)
{
	bool is_command = event->type->class == CLASS_COMMAND;

	return event_number(event, is_command ? COMMAND_BYTES : TRAFFIC_BYTES);
}

/* Demangling is slow, so each name is judged once. */
static bool keeps_kernel(struct span_reader *reader, struct scope *filter, const char *stored)
{
	struct verdict {
		bool is_known, is_kept;
	};

	reader->kernel_verdicts.value_size = sizeof(struct verdict);

	struct verdict *verdict = index_get(&reader->kernel_verdicts, TEXT_KEY(stored));

	if (!verdict->is_known)
		*verdict = (struct verdict){ true,
					     scope_keeps_kernel(filter, name_for_report(stored)) };
	return verdict->is_kept;
}

bool spans_filter_keeps(struct span_reader *reader, const struct event *event)
{
	struct scope *filter = reader->trace->run->replay_filter;
	enum command_kind kind = filter ? kind_of(event) : COMMAND_OTHER;

	if (kind == COMMAND_TRANSFER)
		return scope_keeps_transfer(filter, direction_of(event), bytes_of(event));
	return kind != COMMAND_KERNEL ||
	       keeps_kernel(reader, filter, event_text(event, FIELD_NAME));
}

void spans_add_submission(struct span_reader *reader, const struct event *event, struct span *span)
{
	span->kind = SPAN_SUBMISSION;
	span->direction = number_or_zero(event, SUBMIT_DIRECTION) % DIRECTION_COUNT;
	spans_give(reader, span);
}

void spans_add_traffic(struct span_reader *reader, const struct event *event, struct span *span)
{
	span->kind = SPAN_TRAFFIC;
	span->direction = direction_of(event);
	span->bytes = bytes_of(event);
	if (spans_filter_keeps(reader, event))
		spans_give(reader, span);
}

void spans_add_command(struct span_reader *reader, const struct event *event, struct span *span)
{
	uint64_t duration_ns = event_number(event, COMMAND_DURATION_NS);
	uint64_t path = number_or_zero(event, COMMAND_RANGE_PATH);
	const struct span_thread *learnt_by = span->thread;
	struct launch_shape shape;

	for (size_t i = 0; i < COUNT_OF(shape.global); i++) {
		shape.global[i] = event_number(event, COMMAND_GLOBAL_X + i);
		shape.local[i] = event_number(event, COMMAND_LOCAL_X + i);
	}
	span->kind = spans_filter_keeps(reader, event) ? SPAN_COMMAND : SPAN_EXCLUDED_COMMAND;
	span->start = event_number(event, COMMAND_START_TIME);
	span->end = span->start + ns_to_ticks(duration_ns, reader->trace->clock.ns_per_tick);
	span->tid = (uint32_t)event_number(event, COMMAND_SUBMIT_VTID);
	span->thread = &spans_thread(reader, event_number(event, COMMAND_SUBMIT_STREAM), span->pid,
				     span->tid)
				->thread;
	span->stack = number_or_zero(event, COMMAND_STACK);
	span->direction = direction_of(event);
	span->bytes = bytes_of(event);
	span->command = (struct span_command){
		.call_start = event_number(event, COMMAND_SUBMIT_TIME),
		.kind = kind_of(event),
		.device_name = event_text(event, COMMAND_DEVICE_NAME),
		.device = event_number(event, COMMAND_DEVICE),
		.subdevice = event_number(event, COMMAND_SUBDEVICE),
		.queue = event_number(event, COMMAND_QUEUE),
		.duration_ns = duration_ns,
		.busy_ns = event_number(event, COMMAND_BUSY_NS),
		.shape = event_number(event, COMMAND_HAS_SHAPE) ? &shape : NULL,
		.ranges = path ? spans_path(reader, span->pid, path) : NULL,
		.learnt = event->ticks,
		.learnt_by = learnt_by,
		.host_memory = number_or_zero(event, COMMAND_HOST_MEMORY),
	};
	spans_give(reader, span);
}

void spans_add_build(struct span_reader *reader, const struct event *event, struct span *span)
{
	span->kind = SPAN_BUILD;
	span->start = event_number(event, BUILD_CALL_TIME);
	span->backend = event_text(event, BUILD_BACKEND);
	span->name = event_text(event, BUILD_NAME);
	span->stack = event_number(event, BUILD_STACK);
	span->build = (struct span_build){ event_number(event, BUILD_PRODUCT),
					   event_number(event, BUILD_HASH) };
	spans_give(reader, span);
}

void spans_add_data(struct span_reader *reader, const struct event *event, struct span *span)
{
	span->kind = SPAN_DATA;
	span->start = span->end = event_number(event, DATA_SUBMIT_TIME);
	span->tid = (uint32_t)event_number(event, DATA_SUBMIT_VTID);
	span->thread =
		&spans_thread(reader, event_number(event, DATA_SUBMIT_STREAM), span->pid, span->tid)
			 ->thread;
	span->backend = event_text(event, DATA_BACKEND);
	span->name = event_text(event, DATA_NAME);
	span->direction = event_number(event, DATA_DIRECTION) % DIRECTION_COUNT;
	span->bytes = event_number(event, DATA_BYTES);
	span->data = (struct span_data){
		.host = event_number(event, DATA_HOST),
		.hash = event_number(event, DATA_HASH),
		.device_hash = event_number(event, DATA_DEVICE_HASH),
		.is_uniform = event_number(event, DATA_IS_UNIFORM),
		.object = event_number(event, DATA_OBJECT),
		.offset = event_number(event, DATA_OFFSET),
		.length = event_number(event, DATA_LENGTH),
		.layout = event_number(event, DATA_LAYOUT),
	};
	spans_give(reader, span);
}
