#include "xprof/base/buffer.h"

#include "xprof/base/escape.h"
#include "xprof/base/memory.h"

#define DRAIN_SIZE (64u << 10)

void buffer_grow(struct buffer *buffer, size_t room)
{
	buffer->capacity = 2 * (buffer->size + room + 64);

	char *larger = allocate(buffer->capacity);

	if (buffer->size)
		memcpy(larger, buffer->bytes, buffer->size);
	buffer->bytes = larger;
}

bool buffer_drain(struct buffer *buffer, FILE *stream, bool last)
{
	size_t size = buffer->size;

	if (!size || (size < DRAIN_SIZE && !last))
		return true;
	buffer->size = 0;
	return fwrite(buffer->bytes, 1, size, stream) == size;
}

void buffer_add_decimal(struct buffer *buffer, uint64_t value, int digits)
{
	int length = 1;

	for (uint64_t power = 10; length < 20 && value >= power; power *= 10)
		length++;
	if (length < digits)
		length = digits;

	char *at = buffer_room(buffer, (size_t)length);

	buffer->size += (size_t)length;
	for (; length; value /= 10)
		at[--length] = (char)('0' + value % 10);
}

void buffer_add_hex(struct buffer *buffer, uint64_t value)
{
	int digits = (67 - __builtin_clzll(value | 1)) / 4;
	char *at = buffer_room(buffer, 18);

	at[0] = '0';
	at[1] = 'x';
	buffer->size += 2 + (size_t)digits;
	for (; digits; value >>= 4)
		at[1 + digits--] = "0123456789abcdef"[value & 15];
}

void buffer_add_escaped(struct buffer *buffer, const char *text, const char *others)
{
	char *start = buffer_room(buffer, 4 * strlen(text) + 1);

	buffer->size += (size_t)(escape_into(start, text, others) - start);
}
