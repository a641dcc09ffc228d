#include "xprof/store/trace/event.h"

const char *event_skip_field(const struct field *field, const char *at, const char *end)
{
	bool is_plain = field->shape == SHAPE_PLAIN;

	if (is_plain && field->size)
		return field->size <= (size_t)(end - at) ? at + field->size : NULL;

	const char *head = at;

	if (!is_plain && !(at = event_skip_pointee(field->size, head, end)))
		return NULL;
	/* Texts have no size, and each ends with a NUL. */
	for (uint32_t texts = field->size ? 0 : is_plain ? 1 : pointee_count_at(head); texts; texts--) {
		if (!(at = memchr(at, '\0', (size_t)(end - at))))
			return NULL;
		at++;
	}
	return at;
}
