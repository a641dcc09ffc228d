/* Writes a call's entry and exit from generated tables, which follow the event schema. */
#pragma once

#include "utils/record/session.h"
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

/* Words are a call's arguments, and then these. Their bits above a narrow value are undefined. */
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
	uint8_t length_size;
	uint8_t length; /* 0 if only the filled word tells; for a chain, its number */
	uint8_t filled_word;
	uint8_t filled_size;
	uint8_t sizes_word;
	uint16_t size;	  /* of the word, or of one element */
	uint16_t through; /* where a pointer to follow is in what the word leads to; or DIRECT */
};

struct event_layout {
	uint32_t first_field;
	uint8_t field_count;
	uint8_t pointer_count;
};

/* A backend's events. The tables hold no pointers, which every process would have to relocate. */
struct event_tables {
	uint16_t first_id;
	const struct event_layout *layouts; /* for each function, its entry and its exit */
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

/* The most bytes that are kept of what one pointer leads to. */
static ALWAYS_INLINE size_t capture_limit(void)
{
	return session->mode == MODE_FULL ? 65536 : 1024;
}

/* Writes what the field's pointer leads to, and returns the end of that. */
char *call_event_put_pointee(char *at, const struct event_tables *tables,
			     const struct event_field *field, const uint64_t *words)
	SHARED(call_event_put_pointee);

/* The first `count` fields are known to be `leading`, so that a constant count needs no loop. */
static ALWAYS_INLINE char *call_event_write(const struct event_tables *tables, unsigned event,
					    const uint64_t *words, const uint64_t *leading,
					    unsigned count, bool failed)
{
	const struct event_layout *layout = &tables->layouts[event];
	const struct event_field *field = &tables->fields[layout->first_field];
	const struct event_field *end = field + layout->field_count;
	char *at = stream_begin(tables->first_id + event,
				layout->field_count * sizeof(uint64_t) +
					layout->pointer_count * capture_limit());

	if (unlikely(!at))
		return NULL;
#pragma GCC unroll 16
	for (unsigned i = 0; i < count; i++, field++)
		at = put_number(at, leading[i], field->size);
	for (; field < end; field++) {
		if (field->shape == FIELD_WORD)
			at = put_number(at, words[field->word], field->size);
		else if (failed || !words[field->word])
			at = put_number(at, CAPTURE_ABSENT, POINTER_HEAD_SIZE);
		else
			at = call_event_put_pointee(at, tables, field, words);
	}
	return at;
}

/*
 * These two return what call_event_commit() needs. `word_count` arguments, from the first on, are
 * known to be plain words.
 */
static ALWAYS_INLINE char *call_event_entry(const struct event_tables *tables, unsigned function,
					    const uint64_t *words, unsigned word_count)
{
	return call_event_write(tables, 2 * function, words, words, word_count, false);
}

/* Pointers are not followed for a call that failed. */
static ALWAYS_INLINE char *call_event_exit(const struct event_tables *tables, unsigned function,
					   const uint64_t *words, bool failed)
{
	return call_event_write(tables, 2 * function + 1, words, &(uint64_t){ failed }, 1, failed);
}

static ALWAYS_INLINE void call_event_commit(char *fields_end, uint64_t ticks)
{
	if (fields_end)
		stream_commit(fields_end, ticks);
}
