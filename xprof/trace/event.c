#include "xprof/trace/event.h"

static const char *skip_texts(const char *at, const char *end, uint32_t count)
{
	for (; at && count; count--) {
		at = memchr(at, '\0', (size_t)(end - at));
		at = at ? at + 1 : NULL;
	}
	return at;
}

const char *event_decode_variable(struct event *event, const char *end)
{
	const struct event_type *type = event->type;
	const struct field *field = type->fields.items + type->fixed_count;
	const struct field *after = type->fields.items + type->fields.count;
	struct value *value = event->variable + type->fixed_count;
	const char *at = event->payload + type->fixed_size;

	for (; field < after; field++, value++) {
		unsigned char capture = CAPTURE_WHOLE;
		uint32_t count = 1;

		if (field->shape != SHAPE_PLAIN) {
			if (end - at < POINTER_HEAD_SIZE)
				return NULL;
			capture = (unsigned char)at[0];
			memcpy(&count, at + 1, sizeof(count));
			at += POINTER_HEAD_SIZE;
		}

		uint64_t bytes = count * field->size;

		if (capture > CAPTURE_ABSENT || bytes > (uint64_t)(end - at))
			return NULL;
		*value = (struct value){ at, count, capture };
		at += bytes;
		if (!field->size && !(at = skip_texts(at, end, count)))
			return NULL;
	}
	return at;
}
