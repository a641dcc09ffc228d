/* Writes a call's entry and exit from generated tables, which follow the event schema. */
#pragma once

#include "utils/base/thread_stack.h"
#include "utils/sinks/events/stream.h"

#define NO_WORD UINT8_MAX
#define DIRECT UINT16_MAX

enum field_shape {
	FIELD_WORD,
	FIELD_NUMBER, /* a pointer to one value of at most 8 bytes */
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

#define ENTRY_OF(function) (2 * (function))
#define EXIT_OF(function) (2 * (function) + 1)

/* Returns what call_event_commit() needs. Pointers are not followed for a call that failed. */
char *call_event_write(const struct event_tables *tables, unsigned event, const uint64_t *words,
		       bool failed) SHARED(call_event_write);

/*
 * Most fields are words, null pointers, or pointers to a number in a caller's frame, which can be
 * read without a system call. NULL for any other. `words` is in the wrapper's frame.
 */
static ALWAYS_INLINE char *put_simple_field(char *at, const struct event_field *field,
					    const uint64_t *words, bool failed)
{
	uint64_t word = words[field->word];

	if (field->shape == FIELD_WORD)
		return put_number(at, word, field->size);
	if (failed || !word)
		return put_number(at, CAPTURE_ABSENT, POINTER_HEAD_SIZE);
	/* A sanitizer would object to reading a whole word. */
	if (UNDER_SANITIZER || field->shape != FIELD_NUMBER ||
	    !stack_holds(known_stack, (uintptr_t)words, word, sizeof(word)))
		return NULL;
	at = put_number(at, CAPTURE_WHOLE | 1 << CHAR_BIT, POINTER_HEAD_SIZE);
	return put_number(at, word_of((const void *)word, sizeof(word)), field->size);
}

/*
 * The same as call_event_write(), and inline if all fields are simple. The first `count` are the
 * words of `leading`, so that a constant count makes them straight stores.
 */
static ALWAYS_INLINE char *call_event_write_quickly(const struct event_tables *tables,
						    unsigned event, const uint64_t *words,
						    bool failed, const uint64_t *leading,
						    unsigned count)
{
	const struct event_layout *layout = &tables->layouts[event];
	const struct event_field *field = &tables->fields[layout->first_field];
	size_t field_count = layout->field_count;
	char *at = stream_begin(tables->first_id + event, field_count * 2 * sizeof(uint64_t));

	if (unlikely(!at))
		return NULL;
#pragma GCC unroll 16
	for (unsigned i = 0; i < count; i++)
		at = put_number(at, leading[i], field[i].size);
	for (field += count; field_count > count; field_count--, field++) {
		at = put_simple_field(at, field, words, failed);
		if (unlikely(!at)) {
			thread_counters.stream->writing = false;
			return call_event_write(tables, event, words, failed);
		}
	}
	return at;
}

static ALWAYS_INLINE void call_event_commit(char *fields_end, uint64_t ticks)
{
	if (fields_end)
		stream_commit(fields_end, ticks);
}
