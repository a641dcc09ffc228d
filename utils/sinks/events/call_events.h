/* Writes a call's entry and exit from generated tables, which follow the event schema. */
#pragma once

#include "utils/sinks/events/stream.h"

#define NO_WORD UINT8_MAX
#define DIRECT UINT16_MAX

enum field_shape {
	FIELD_WORD,
	FIELD_ARRAY,
	FIELD_PROPERTIES,
	FIELD_STRING,
	FIELD_STRINGS,
	FIELD_CHAIN
};

/* Words are a call's arguments, and then these. */
enum {
	WORD_RESULT,
	WORD_STATUS,
	WORD_FAILED,
	WORD_FILLED, /* where it says how much it filled */
	EXTRA_WORDS
};

struct event_field {
	uint8_t shape;
	uint8_t word;
	uint8_t length_word; /* NO_WORD for a fixed length */
	uint8_t length;	     /* 0 if only the filled word tells; for a chain, its number */
	uint8_t filled_word;
	uint8_t filled_size;
	uint8_t sizes_word;
	uint16_t size;	  /* of the word, or of one element */
	uint16_t through; /* where a pointer to follow is in what the word leads to; or DIRECT */
};

struct event_layout {
	uint16_t id;
	uint8_t field_count;
	uint8_t pointer_count;
	const struct event_field *fields;
	size_t (*link_size)(unsigned chain, uint32_t tag); /* 0 for an unknown tag */
};

#define WORD_OF(value) word_of(&(value), sizeof(__typeof__(value)))

static ALWAYS_INLINE uint64_t word_of(const void *value, size_t size)
{
	uint64_t word = 0;

	memcpy(&word, value, size < sizeof(word) ? size : sizeof(word));
	return word;
}

/* Returns what stream_commit() needs, or NULL. Pointers are not followed for a call that failed. */
char *call_event_begin(const struct event_layout *layout, const uint64_t *words, bool failed);

static ALWAYS_INLINE void call_event_commit(char *fields_end, uint64_t ticks)
{
	if (fields_end)
		stream_commit(fields_end, ticks);
}
