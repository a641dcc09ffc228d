/* Just enough of the protobuf wire format to write nested messages in one pass. */
#pragma once

#include "utils/base/compiler.h"
#include "xprof/base/buffer.h"

enum wire_type { WIRE_VARINT, WIRE_FIXED64, WIRE_BYTES };

/* These two write where room was reserved, and return the end. They may touch 10 bytes a number. */
static ALWAYS_INLINE char *put_varint(char *at, uint64_t value)
{
	if (value < 0x80) {
		*at = (char)value;
		return at + 1;
	}
	if (unlikely(value >> 56)) {
		for (; value >= 0x80; value >>= 7)
			*at++ = (char)(value | 0x80);
		*at = (char)value;
		return at + 1;
	}

	/* Times and addresses: each 7 bits are spread into a byte, by halves, with no loop. */
	value = (value & 0xfffffff) | (value & 0xfffffff0000000) << 4;
	value = (value & 0x00003fff00003fff) | (value & 0x0fffc0000fffc000) << 2;
	value = (value & 0x007f007f007f007f) | (value & 0x3f803f803f803f80) << 1;

	unsigned last = (63 - (unsigned)__builtin_clzll(value)) / 8;

	value |= 0x0080808080808080 >> 8 * (7 - last);
	memcpy(at, &value, sizeof(value));
	return at + last + 1;
}

static ALWAYS_INLINE char *put_field(char *at, unsigned field, uint64_t value)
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

static __attribute__((noinline, unused)) void proto_end_long(struct buffer *out, size_t start)
{
	size_t length = out->size - start;
	char prefix[10];
	size_t more = (size_t)(put_varint(prefix, length) - prefix) - 1;

	buffer_room(out, more);
	memmove(out->bytes + start + more, out->bytes + start, length);
	memcpy(out->bytes + start - 1, prefix, more + 1);
	out->size += more;
}

/* One byte was left for the length, which is enough for most. */
static ALWAYS_INLINE void proto_end(struct buffer *out, size_t start)
{
	if (likely(out->size - start < 0x80))
		out->bytes[start - 1] = (char)(out->size - start);
	else
		proto_end_long(out, start);
}

static inline void proto_text(struct buffer *out, unsigned field, const char *text)
{
	size_t start = proto_begin(out, field);

	buffer_add_text(out, text);
	proto_end(out, start);
}
