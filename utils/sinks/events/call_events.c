#include "utils/sinks/events/call_events.h"

#include "utils/base/checked_copy.h"
#include "utils/record/session.h"

/* The most bytes that are kept of what one pointer leads to. */
#define USUAL_CAP 1024
#define FULL_CAP 65536

struct captured {
	enum capture state;
	size_t count; /* of elements */
	size_t bytes;
};

static struct captured capture_array(char *to, const char *from, uint64_t count, size_t size,
				     size_t cap)
{
	uint64_t bytes;
	bool cut = __builtin_mul_overflow(count, size, &bytes) || bytes > cap;

	if (cut) {
		count = cap / size;
		bytes = count * size;
	}
	if (!checked_copy(to, from, bytes))
		return (struct captured){ CAPTURE_UNREADABLE, 0, 0 };
	return (struct captured){ cut ? CAPTURE_CUT : CAPTURE_WHOLE, count, bytes };
}

static bool is_zero(const char *element, size_t size)
{
	return size == 1 ? !*element : !word_of(element, size);
}

/* Up to a zero, which is looked for at every `stride` elements and is not counted. */
static struct captured capture_until_zero(char *to, const char *from, size_t size, size_t stride,
					  size_t cap)
{
	size_t copied = 0;

	for (size_t count = 0;; count += stride) {
		size_t at = count * size;

		if (at + size > cap) {
			count -= at > copied;
			return (struct captured){ CAPTURE_CUT, count, count * size };
		}
		while (copied < at + size) {
			size_t piece = checked_copy_piece(from + copied, cap - copied);

			if (!checked_copy(to + copied, from + copied, piece))
				return (struct captured){ CAPTURE_UNREADABLE, 0, 0 };
			copied += piece;
		}
		if (is_zero(to + at, size))
			return (struct captured){ CAPTURE_WHOLE, count, at };
	}
}

/* `length` is 0 for a string that ends with NUL. The stored one always does. */
static struct captured capture_string(char *to, const char *from, size_t length, size_t cap)
{
	struct captured text = length ? capture_array(to, from, length, 1, cap - 1)
				      : capture_until_zero(to, from, 1, 1, cap - 1);

	text.bytes = strnlen(to, text.bytes);
	to[text.bytes++] = '\0';
	text.count = 1;
	return text;
}

static struct captured capture_strings(char *to, const char *const *from, const size_t *sizes,
				       uint64_t count, size_t cap)
{
	struct captured all = { CAPTURE_WHOLE, 0, 0 };

	while (all.count < count && all.state == CAPTURE_WHOLE) {
		const char *text;
		size_t length = 0;

		if (cap - all.bytes < 2)
			return (struct captured){ CAPTURE_CUT, all.count, all.bytes };
		if (!checked_copy(&text, from + all.count, sizeof(text)) ||
		    (sizes && !checked_copy(&length, sizes + all.count, sizeof(length))))
			return (struct captured){ CAPTURE_UNREADABLE, all.count, all.bytes };

		struct captured one = capture_string(to + all.bytes, text, length, cap - all.bytes);

		all = (struct captured){ one.state, all.count + 1, all.bytes + one.bytes };
	}
	return all;
}

/* Each link is stored whole, or only its head if its tag is unknown. The cap ends a loop too. */
static struct captured capture_chain(char *to, const void *from, const struct event_tables *tables,
				     unsigned chain, size_t cap)
{
	size_t bytes = 0;

	for (struct chain_head head; from; from = (const void *)head.next) {
		if (!checked_copy(&head, from, sizeof(head)))
			return (struct captured){ CAPTURE_UNREADABLE, 0, 0 };

		size_t size = tables->link_size(chain, head.tag);

		size = size ? size : sizeof(head);
		if (size > cap - bytes)
			return (struct captured){ CAPTURE_CUT, bytes, bytes };
		if (!checked_copy(to + bytes, from, size))
			return (struct captured){ CAPTURE_UNREADABLE, 0, 0 };
		bytes += size;
	}
	return (struct captured){ CAPTURE_WHOLE, bytes, bytes };
}

static uint64_t element_count(const struct event_field *field, const uint64_t *words)
{
	uint64_t count =
		field->length_word == NO_WORD
			? field->length
			: words[field->length_word] & (UINT64_MAX >> (64 - 8 * field->length_size));
	const void *filled_at =
		field->filled_word == NO_WORD ? NULL : (const void *)words[field->filled_word];
	uint64_t filled = 0;

	if (filled_at && checked_copy(&filled, filled_at, field->filled_size) &&
	    (filled < count || !field->length))
		return filled;
	return count;
}

static struct captured capture(char *to, const struct event_tables *tables,
			       const struct event_field *field, const uint64_t *words, size_t cap)
{
	const void *from = (const void *)words[field->word];

	if ((field->shape == FIELD_STRINGS || field->shape == FIELD_CHAIN) &&
	    session->mode != MODE_FULL)
		return (struct captured){ CAPTURE_ABSENT, 0, 0 };
	if (field->through != DIRECT &&
	    (!checked_copy(&from, (const char *)from + field->through, sizeof(from)) || !from))
		return (struct captured){ CAPTURE_ABSENT, 0, 0 };
	switch (field->shape) {
	case FIELD_CHAIN:
		return capture_chain(to, from, tables, field->length, cap);
	case FIELD_PROPERTIES:
		return capture_until_zero(to, from, field->size, 2, cap);
	case FIELD_STRING:
		return capture_string(to, from, 0, cap);
	case FIELD_STRINGS:
		return capture_strings(to, from,
				       field->sizes_word == NO_WORD
					       ? NULL
					       : (const size_t *)words[field->sizes_word],
				       element_count(field, words), cap);
	default:
		return capture_array(to, from, element_count(field, words), field->size, cap);
	}
}

static NOT_INLINE char *put_pointee(char *at, const struct event_tables *tables,
				    const struct event_field *field, const uint64_t *words,
				    size_t cap)
{
	struct captured captured = capture(at + POINTER_HEAD_SIZE, tables, field, words, cap);
	uint32_t count = (uint32_t)captured.count;

	at[0] = (char)captured.state;
	memcpy(at + 1, &count, sizeof(count));
	return at + POINTER_HEAD_SIZE + captured.bytes;
}

char *call_event_write(const struct event_tables *tables, unsigned event, const uint64_t *words,
		       bool failed)
{
	size_t cap = session->mode == MODE_FULL ? FULL_CAP : USUAL_CAP;
	const struct event_layout *layout = &tables->layouts[event];
	const struct event_field *field = &tables->fields[layout->first_field];
	char *at = stream_begin(tables->first_id + event, layout->field_count * sizeof(uint64_t) +
								  layout->pointer_count * cap);

	if (unlikely(!at))
		return NULL;
	for (const struct event_field *end = field + layout->field_count; field < end; field++) {
		char *next = put_simple_field(at, field, words, failed);

		at = next ? next : put_pointee(at, tables, field, words, cap);
	}
	return at;
}
