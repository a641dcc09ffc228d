#include "xprof/store/trace/event.h"

/* Returns where the field ends, or NULL if it is not whole within `end`. */
static const char *skip_field(const struct field *field, const char *at, const char *end)
{
	uint64_t count = 1;

	if (field->shape != SHAPE_PLAIN) {
		if (end - at < POINTER_HEAD_SIZE || (unsigned char)at[0] > CAPTURE_ABSENT)
			return NULL;
		count = pointee_count_at(at);
		at += POINTER_HEAD_SIZE;
	}
	if (field->size)
		return count * field->size <= (uint64_t)(end - at) ? at + count * field->size
								   : NULL;
	for (; at && count; count--) {
		at = memchr(at, '\0', (size_t)(end - at));
		at = at ? at + 1 : NULL;
	}
	return at;
}

const char *event_decode_variable(struct event *event, const char *end)
{
	const struct event_type *type = event->type;
	const char *at = event->payload + type->fixed_size;

	for (size_t i = type->fixed_count; at && i < type->fields.count; i++) {
		event->starts[i - type->fixed_count] = at;
		at = skip_field(&type->fields.items[i], at, end);
	}
	return at;
}
