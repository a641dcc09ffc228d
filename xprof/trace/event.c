#include "xprof/trace/event.h"

const char *event_decode_variable(struct event *event, const char *end)
{
	const struct event_type *type = event->type;
	const char *at = event->payload + type->fixed_size;

	for (size_t i = type->fixed_count; i < type->fields.count; i++) {
		const struct field *field = &type->fields.items[i];
		struct value *value = &event->variable[i];

		*value = (struct value){ at, 1, CAPTURE_WHOLE };
		if (field->shape != SHAPE_PLAIN) {
			if (end - at < POINTER_HEAD_SIZE || (unsigned char)at[0] > CAPTURE_ABSENT)
				return NULL;
			*value = (struct value){ at + POINTER_HEAD_SIZE,
						 (uint32_t)number_at(at + 1, 4),
						 (enum capture)at[0] };
			at = value->data;
		}
		if ((uint64_t)value->count * field->size > (uint64_t)(end - at))
			return NULL;
		at += value->count * field->size;
		for (uint32_t text = 0; !field->size && text < value->count; text++) {
			at = memchr(at, '\0', (size_t)(end - at));
			if (!at++)
				return NULL;
		}
	}
	return at;
}
