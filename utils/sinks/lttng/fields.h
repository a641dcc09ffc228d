/* For the generated providers: splits a record's payload, which the tracer has just written. */
#pragma once

#include <string.h>

#include "utils/format/packets.h"
#include "utils/sinks/lttng/add_on.h"

struct taken {
	const char *data;
	uint64_t number;
	uint32_t count;
	uint32_t bytes;
	uint8_t capture;
};

/* `size` is an element's, and 0 for text. */
static inline const char *take_elements(struct taken *field, const char *at, size_t size)
{
	field->data = field->count ? at : "";
	field->bytes = (uint32_t)(field->count * size);
	for (uint32_t i = 0; !size && i < field->count; i++)
		field->bytes += (uint32_t)strlen(at + field->bytes) + 1;
	return at + field->bytes;
}

static inline const char *take_plain(struct taken *field, const char *at, size_t size)
{
	*field = (struct taken){ .count = 1 };
	memcpy(&field->number, at, size);
	return take_elements(field, at, size);
}

static inline const char *take_pointee(struct taken *field, const char *at, size_t size)
{
	field->capture = (uint8_t)at[0];
	memcpy(&field->count, at + 1, sizeof(field->count));
	return take_elements(field, at + POINTER_HEAD_SIZE, size);
}
