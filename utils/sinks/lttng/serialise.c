#include "utils/sinks/lttng/serialise.h"

#include <lttng/ust-ringbuffer-context.h>

#include "utils/format/packets.h"

/* LTTng packs its numbers on x86, and aligns each to its size on aarch64. */
#define ALIGNMENT(size) (lttng_ust_rb_alignof(uint64_t) > 1 ? (size_t)(size) : 1)

#define IS_SET(flag) __atomic_load_n(&(flag), __ATOMIC_RELAXED)

/* Most fields look the same in the record and in LTTng's buffer, so they join the last piece. */
static ALWAYS_INLINE void add_piece(struct serialised *out, const void *data, size_t size,
				    size_t element_size)
{
	size_t padding = lttng_ust_ring_buffer_align(out->size, ALIGNMENT(element_size));
	struct piece *last = &out->pieces[out->piece_count - 1];

	if (!padding && last->data + last->size == data)
		last->size += size;
	else
		out->pieces[out->piece_count++] =
			(struct piece){ data, size, ALIGNMENT(element_size) };
	out->size += padding + size;
}

/* The record has room for a whole word at each field. */
static ALWAYS_INLINE void add_number(struct serialised *out, const char *at, size_t size,
				     bool is_signed)
{
	unsigned unused_bits = (unsigned)(sizeof(uint64_t) - size) * CHAR_BIT;
	uint64_t word;

	memcpy(&word, at, sizeof(word));
	word <<= unused_bits;
	out->words[out->word_count++] =
		is_signed ? (uint64_t)((int64_t)word >> unused_bits) : word >> unused_bits;
	add_piece(out, at, size, size);
}

/* Returns where the next field is. */
static ALWAYS_INLINE const char *add_field(struct serialised *out,
					   const struct provider_field *field, const char *at)
{
	uint32_t count = 1;

	if (field->form == FORM_NUMBER) {
		add_number(out, at, field->size, field->base == BASE_SIGNED);
		return at + field->size;
	}
	if (field->is_pointee) {
		add_number(out, at, 1, false);
		memcpy(&count, at + 1, sizeof(count));
		at += POINTER_HEAD_SIZE;
	}

	size_t bytes = (size_t)count * field->size;

	for (uint32_t i = 0; !field->size && i < count; i++)
		bytes += strlen(at + bytes) + 1;
	if (field->form == FORM_STRING) {
		add_piece(out, count ? at : "", count ? bytes : 1, 1);
	} else {
		bool has_numbers = field->form == FORM_NUMBERS;
		uint64_t *length = &out->words[out->word_count++];

		*length = has_numbers ? count : bytes;
		add_piece(out, has_numbers ? (const void *)(at - sizeof(count)) : length,
			  sizeof(count), sizeof(count));
		add_piece(out, at, bytes, has_numbers ? field->size : 1);
	}
	out->words[out->word_count++] = (uintptr_t)(count ? at : "");
	return at + bytes;
}

void serialise(struct serialised *out, const struct provider_event *event,
	       const struct lttng_record *record)
{
	struct serialised built = { out->words, out->pieces, 3, 1, 3 * sizeof(uint64_t) };
	const char *at = record->payload;

	built.words[0] = record->run;
	built.words[1] = record->stream;
	built.words[2] = record->ticks;
	built.pieces[0] = (struct piece){ (const char *)built.words, built.size,
					  ALIGNMENT(sizeof(uint64_t)) };
	for (unsigned i = 0; i < event->field_count; i++)
		at = add_field(&built, &event->fields[i], at);
	*out = built;
}

static void store(struct lttng_ust_event_recorder *recorder, const struct serialised *serialised,
		  struct lttng_ust_probe_ctx *probe)
{
	const struct lttng_ust_channel_buffer_ops *buffer = recorder->chan->ops;
	struct lttng_ust_ring_buffer_ctx context;

	lttng_ust_ring_buffer_ctx_init(&context, recorder, serialised->size,
				       ALIGNMENT(sizeof(uint64_t)), probe);
	if (buffer->event_reserve(&context) < 0)
		return;
	for (size_t i = 0; i < serialised->piece_count; i++) {
		const struct piece *piece = &serialised->pieces[i];

		buffer->event_write(&context, piece->data, piece->size, piece->alignment);
	}
	buffer->event_commit(&context);
}

static bool is_on(const struct lttng_ust_event_common *target)
{
	if (target->type != LTTNG_UST_EVENT_TYPE_RECORDER)
		return IS_SET(target->enabled);

	const struct lttng_ust_event_recorder *recorder = target->child;
	const struct lttng_ust_channel_common *channel = recorder->chan->parent;

	return IS_SET(channel->session->active) && IS_SET(channel->enabled) &&
	       IS_SET(target->enabled);
}

void serialised_deliver(const struct lttng_ust_event_common *target,
			const struct serialised *serialised)
{
	struct lttng_ust_probe_ctx probe = { sizeof(probe), __builtin_return_address(0) };
	const char *words = (const char *)serialised->words;

	if (!is_on(target) ||
	    (IS_SET(target->eval_filter) &&
	     target->run_filter(target, words, &probe, NULL) != LTTNG_UST_EVENT_FILTER_ACCEPT))
		return;
	if (target->type == LTTNG_UST_EVENT_TYPE_RECORDER) {
		store(target->child, serialised, &probe);
	} else if (target->type == LTTNG_UST_EVENT_TYPE_NOTIFIER) {
		const struct lttng_ust_event_notifier *notifier = target->child;
		struct lttng_ust_notification_ctx notification = { sizeof(notification),
								   IS_SET(notifier->eval_capture) };

		notifier->notification_send(notifier, words, &probe, &notification);
	}
}
