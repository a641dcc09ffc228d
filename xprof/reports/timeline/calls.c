/* A slice for each call, on its thread's track, with its arguments and results. */
#include "xprof/reports/timeline/state.h"

struct call_track {
	uint64_t track;
	uint32_t tid;
};

struct type_names {
	uint64_t function;
	uint64_t fields[];
};

void timeline_begin_calls(struct timeline *timeline)
{
	timeline->call_tracks.size = sizeof(struct call_track);
	timeline->type_names =
		allocate(timeline->trace->schema.events.count * sizeof(struct type_names *));
}

static uint64_t track_of(struct timeline *timeline, const struct span *span)
{
	struct call_track *known = span_state_of(&timeline->call_tracks, span->thread->number);

	if (unlikely(!known->track || known->tid != span->tid))
		*known = (struct call_track){ timeline_thread_track(timeline, span->pid, span->tid),
					      span->tid };
	return known->track;
}

static const struct type_names *names_of(struct timeline *timeline, const struct event_type *type)
{
	struct type_names **names = &timeline->type_names[type->index];

	if (unlikely(!*names)) {
		*names = allocate(sizeof(**names) + type->fields.count * sizeof(uint64_t));
		(*names)->function = perfetto_name(&timeline->writer, type->function);
		for (size_t i = 0; i < type->fields.count; i++)
			(*names)->fields[i] =
				perfetto_name(&timeline->writer, type->fields.items[i].name);
	}
	return *names;
}

static inline void add_argument(struct timeline *timeline, uint64_t name,
				const struct argument *argument)
{
	struct perfetto *writer = &timeline->writer;
	const struct field *field = argument->field;
	const char *data = argument->value.data;
	bool is_number =
		field->shape <= SHAPE_VALUE && argument->value.count == 1 && !field->constants;

	if (is_number && field->kind == KIND_ADDRESS) {
		perfetto_number(writer, name, ARGUMENT_POINTER, number_at(data, field->size));
	} else if (is_number && field->kind == KIND_UNSIGNED) {
		perfetto_number(writer, name, ARGUMENT_UNSIGNED, number_at(data, field->size));
	} else if (is_number && field->kind == KIND_SIGNED) {
		perfetto_number(writer, name, ARGUMENT_SIGNED,
				(uint64_t)signed_at(data, field->size));
	} else {
		struct buffer *text = perfetto_begin_text(writer, name);

		argument_print(text, &timeline->trace->clock, argument);
		perfetto_end_text(writer);
	}
}

void timeline_add_argument(struct timeline *timeline, uint64_t name,
			   const struct argument *argument)
{
	add_argument(timeline, name, argument);
}

void timeline_add_call(struct timeline *timeline, const struct span *span)
{
	/* A viewer shows a slice with no end as unfinished. */
	if (span->state == SPAN_UNFINISHED)
		return;

	struct perfetto *writer = &timeline->writer;
	struct arguments arguments = span->arguments;
	uint64_t track = track_of(timeline, span);
	uint64_t ns = timeline_ns(timeline, span->end);

	if (span->state == SPAN_END_LOST) {
		perfetto_end_slice(writer, track, ns);
		return;
	}

	const struct event_type *type = arguments.event->type;
	const struct type_names *names = names_of(timeline, type);

	if (span->state == SPAN_WHOLE) {
		perfetto_slice(writer, SLICE_END, track, ns, 0);
	} else if (span->stack) {
		struct stack_argument stack = timeline_stack(timeline, span->stack);

		perfetto_slice(writer, SLICE_BEGIN, track, ns, names->function);
		timeline_add_stack(timeline, stack);
	} else {
		perfetto_slice(writer, SLICE_BEGIN, track, ns, names->function);
	}
	if (span->state == SPAN_OPENING && type->submits)
		perfetto_flow(writer, FLOW_FROM, span_call_id(timeline->trace, span));
	for (struct argument each; arguments_next(&arguments, &each);)
		add_argument(timeline, names->fields[each.field - type->fields.items], &each);
	perfetto_slice_done(writer);
}
