/* Fast output for reports with a line or a packet for each event. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

/* Starts as zeros. */
struct buffer {
	char *bytes;
	size_t size;
	size_t capacity;
};

void buffer_grow(struct buffer *buffer, size_t room);
/* Writes and empties it once it is large, or if `last`. False if the stream has failed. */
bool buffer_drain(struct buffer *buffer, FILE *stream, bool last);

static inline char *buffer_room(struct buffer *buffer, size_t room)
{
	if (buffer->capacity - buffer->size <= room)
		buffer_grow(buffer, room);
	return buffer->bytes + buffer->size;
}

static inline void buffer_add(struct buffer *buffer, const void *bytes, size_t size)
{
	memcpy(buffer_room(buffer, size), bytes, size);
	buffer->size += size;
}

static inline void buffer_add_text(struct buffer *buffer, const char *text)
{
	buffer_add(buffer, text, strlen(text));
}

/* With leading zeros up to `digits`. */
void buffer_add_decimal(struct buffer *buffer, uint64_t value, int digits);
void buffer_add_hex(struct buffer *buffer, uint64_t value);
/* Bytes that are not UTF-8, control characters and those in `others` become \xNN. */
void buffer_add_escaped(struct buffer *buffer, const char *text, const char *others);
