/* A slice for each call, on its thread's track, with its arguments and results. */
#include "xprof/reports/timeline/state.h"

struct call_track {
	uint64_t track;
	uint32_t tid;
};

/* Handles, statuses and options mostly repeat, so a field's latest value is kept encoded. */
struct field_cache {
	uint64_t name;
	bool is_scalar;
	unsigned char size; /* of `bytes`; 0 if there are none */
	uint64_t value;
	char bytes[48];
};

struct type_names {
	uint64_t function;
	struct field_cache fields[];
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

static NOT_INLINE struct type_names *make_names(struct perfetto *writer,
						const struct event_type *type)
{
	struct type_names *names =
		allocate(sizeof(*names) + type->fields.count * sizeof(*names->fields));
	struct field_cache *cache = names->fields;

	names->function = perfetto_name(writer, type->function);
	FOR_EACH (field, type->fields)
		*cache++ = (struct field_cache){ .name = perfetto_name(writer, field->name),
						 .is_scalar = field->shape <= SHAPE_VALUE &&
							      field->kind <= KIND_ADDRESS };
	return names;
}

void timeline_add_argument(struct timeline *timeline, uint64_t name,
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

static inline bool is_one_value(struct value value)
{
	return value.count == 1 && value.capture == CAPTURE_WHOLE;
}

static NOT_INLINE void add_and_cache(struct timeline *timeline, struct field_cache *cache,
				     const struct argument *argument)
{
	struct buffer *out = &timeline->writer.out;
	size_t start = out->size;

	timeline_add_argument(timeline, cache->name, argument);
	if (!cache->is_scalar || !is_one_value(argument->value) ||
	    out->size - start > sizeof(cache->bytes))
		return;
	cache->value = number_at(argument->value.data, argument->field->size);
	cache->size = (unsigned char)(out->size - start);
	memcpy(cache->bytes, out->bytes + start, cache->size);
}

/* Writes at `at`, and returns the end. `room` is kept free for all of the event's cached fields. */
static ALWAYS_INLINE char *add_cached(struct timeline *timeline, struct type_names *names,
				      struct argument argument, char *at, size_t room)
{
	struct field_cache *cache = &names->fields[argument.index];
	struct buffer *out = &timeline->writer.out;

	if (likely(cache->size && is_one_value(argument.value) &&
		   cache->value == number_at(argument.value.data, argument.field->size))) {
		memcpy(at, cache->bytes, sizeof(cache->bytes));
		return at + cache->size;
	}

	/* A copy, so that the argument can stay in registers. */
	struct argument changed = argument;

	out->size = (size_t)(at - out->bytes);
	add_and_cache(timeline, cache, &changed);
	return buffer_room(out, room);
}

static inline void add_arguments(struct timeline *timeline, struct type_names *names,
				 struct arguments arguments)
{
	struct buffer *out = &timeline->writer.out;
	size_t room = arguments.event->type->fields.count * sizeof(names->fields->bytes);
	char *at = buffer_room(out, room);
	struct argument each;

	while (arguments_next_fixed(&arguments, &each))
		at = add_cached(timeline, names, each, at, room);
	while (arguments_next(&arguments, &each))
		at = add_cached(timeline, names, each, at, room);
	out->size = (size_t)(at - out->bytes);
}

void timeline_add_call(struct timeline *timeline, const struct span *span)
{
	/* A viewer shows a slice with no end as unfinished. */
	if (span->state == SPAN_UNFINISHED)
		return;

	struct perfetto *writer = &timeline->writer;
	uint64_t track = track_of(timeline, span);
	uint64_t ns = timeline_ns(timeline, span->end);

	if (span->state == SPAN_END_LOST) {
		perfetto_end_slice(writer, track, ns);
		return;
	}

	const struct event_type *type = span->arguments.event->type;
	struct type_names *names = timeline->type_names[type->index];

	if (unlikely(!names))
		names = timeline->type_names[type->index] = make_names(writer, type);
	if (span->state == SPAN_WHOLE) {
		perfetto_slice(writer, SLICE_END, track, ns, 0, NO_CATEGORY);
	} else if (span->stack) {
		struct stack_argument stack = timeline_stack(timeline, span->stack);

		perfetto_slice(writer, SLICE_BEGIN, track, ns, names->function, CATEGORY_CALL);
		timeline_add_stack(timeline, stack);
	} else {
		perfetto_slice(writer, SLICE_BEGIN, track, ns, names->function, CATEGORY_CALL);
	}
	if (span->state == SPAN_OPENING && type->submits)
		perfetto_flow(writer, FLOW_FROM, span_call_id(timeline->trace, span));
	add_arguments(timeline, names, span->arguments);
	perfetto_slice_done(writer);
}
