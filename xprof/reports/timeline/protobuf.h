/* Just enough of the protobuf wire format to write nested messages in one pass. */
#pragma once

#include "xprof/base/buffer.h"

enum wire_type { WIRE_VARINT, WIRE_FIXED64, WIRE_BYTES };

/* These two write where room was reserved, and return the end. */
static inline char *put_varint(char *at, uint64_t value)
{
	for (; value >= 0x80; value >>= 7)
		*at++ = (char)(value | 0x80);
	*at++ = (char)value;
	return at;
}

static inline char *put_field(char *at, unsigned field, uint64_t value)
{
	return put_varint(put_varint(at, field << 3 | WIRE_VARINT), value);
}

static inline void proto_varint(struct buffer *out, uint64_t value)
{
	char *end = put_varint(buffer_room(out, 10), value);

	out->size = (size_t)(end - out->bytes);
}

static inline void proto_number(struct buffer *out, unsigned field, uint64_t value)
{
	char *end = put_field(buffer_room(out, 20), field, value);

	out->size = (size_t)(end - out->bytes);
}

static inline void proto_fixed64(struct buffer *out, unsigned field, uint64_t value)
{
	proto_varint(out, field << 3 | WIRE_FIXED64);
	buffer_add(out, &value, sizeof(value));
}

/* Starts a message or a string, and returns what proto_end() needs. */
static inline size_t proto_begin(struct buffer *out, unsigned field)
{
	proto_varint(out, field << 3 | WIRE_BYTES);
	buffer_add(out, "", 1);
	return out->size;
}

/* One byte was left for the length, which is enough for most. */
static inline void proto_end(struct buffer *out, size_t start)
{
	size_t length = out->size - start;
	size_t more = 0;

	for (size_t rest = length >> 7; rest; rest >>= 7)
		more++;
	if (more) {
		buffer_room(out, more + 10);
		memmove(out->bytes + start + more, out->bytes + start, length);
	}
	out->size = start - 1;
	if (more)
		proto_varint(out, length);
	else
		out->bytes[out->size++] = (char)length;
	out->size += length;
}

static inline void proto_text(struct buffer *out, unsigned field, const char *text)
{
	size_t start = proto_begin(out, field);

	buffer_add_text(out, text);
	proto_end(out, start);
}
