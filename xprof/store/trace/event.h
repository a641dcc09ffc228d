/* An event in the same form for either transport. It is valid only during its visit. */
#pragma once

#include <string.h>

#include "utils/format/packets.h"
#include "xprof/store/trace/schema.h"

struct value {
	const char *data;
	uint32_t count;
	enum capture capture;
};

struct event {
	const struct event_type *type;
	uint64_t ticks;
	uint64_t order_ticks; /* what events are sorted by: LTTng stamps them a little later */
	uint64_t stream;
	uint32_t vpid;
	uint32_t vtid;
	const char *payload;
	const char *starts[MAX_FIELDS]; /* of the fields after the fixed ones */
};

/* Of a field that a pointer led to. */
static inline uint32_t pointee_count_at(const char *head)
{
	uint32_t count;

	memcpy(&count, head + 1, sizeof(count));
	return count;
}

/* For event_decode(): the fields after the fixed ones, of whatever type. */
const char *event_decode_variable(struct event *event, const char *end);

/* Finds the fields in the payload, within `end`. Returns where the event ends, or NULL. */
static ALWAYS_INLINE const char *event_decode(struct event *event, const char *end)
{
	const struct event_type *type = event->type;
	const uint32_t *size = type->pointee_sizes;
	/* It goes below 0 where the event is not whole. */
	ptrdiff_t left = end - event->payload - (ptrdiff_t)type->fixed_size;

	if (unlikely(!size))
		return left < 0 ? NULL : event_decode_variable(event, end);
	for (const char **start = event->starts; *size; size++) {
		if (left < POINTER_HEAD_SIZE || (unsigned char)end[-left] > CAPTURE_ABSENT)
			return NULL;
		*start++ = end - left;

		uint32_t count = pointee_count_at(end - left);

		/* Branches let the processor find the next event before it has the count. */
		left -= POINTER_HEAD_SIZE;
		if (unlikely(count > 1))
			left -= (ptrdiff_t)count * *size;
		else if (likely(count))
			left -= *size;
	}
	return left < 0 ? NULL : end - left;
}

static inline struct value event_value(const struct event *event, size_t index)
{
	const struct field *field = &event->type->fields.items[index];

	if (index < event->type->fixed_count)
		return (struct value){ event->payload + field->offset, 1, CAPTURE_WHOLE };

	const char *start = event->starts[index - event->type->fixed_count];

	if (field->shape == SHAPE_PLAIN)
		return (struct value){ start, 1, CAPTURE_WHOLE };
	return (struct value){ start + POINTER_HEAD_SIZE, pointee_count_at(start),
			       (unsigned char)start[0] };
}

static inline uint64_t number_at(const char *data, size_t size)
{
	uint64_t wide;
	uint32_t narrow = 0;

	if (size >= sizeof(wide)) {
		memcpy(&wide, data, sizeof(wide));
		return wide;
	}
	if (size >= sizeof(narrow)) {
		memcpy(&narrow, data, sizeof(narrow));
		return narrow;
	}
	while (size--)
		narrow = narrow << 8 | (unsigned char)data[size];
	return narrow;
}

static inline int64_t signed_at(const char *data, size_t size)
{
	uint64_t sign = (uint64_t)1 << (size >= 8 || !size ? 63 : size * 8 - 1);

	return (int64_t)((number_at(data, size) ^ sign) - sign);
}

static inline uint16_t event_id_at(const char *header)
{
	uint16_t id;

	memcpy(&id, header, sizeof(id));
	return id;
}

static inline uint64_t event_ticks_at(const char *header)
{
	return number_at(header + sizeof(uint16_t), sizeof(uint64_t));
}

/* For plain fields. */
static inline uint64_t event_number(const struct event *event, size_t field)
{
	return number_at(event_value(event, field).data, event->type->fields.items[field].size);
}

static inline const char *event_text(const struct event *event, size_t field)
{
	return event_value(event, field).data;
}

/* Events that follow one another in one thread. A visitor decodes them in a loop of its own, since
 * a call for each would cost as much as counting it. */
struct event_batch {
	struct event event; /* the current one */
	const char *next, *end;
	const struct event_type **types; /* by id */
	uint64_t earliest, latest;
};

/* Gets a batch at its first event, and takes the others with event_batch_next().
 * False ends the reading. */
typedef bool event_visitor(struct event_batch *batch, void *context);

/* False at anything but a whole event within the batch's times. It is quicker if the event is of
 * the expected type, which may be NULL. */
static ALWAYS_INLINE bool event_batch_next_likely(struct event_batch *batch,
						  const struct event_type *expected)
{
	struct event *event = &batch->event;
	const char *at = batch->next;

	if (batch->end - at < EVENT_HEADER_SIZE)
		return false;
	event->type = likely(expected && expected->id == event_id_at(at))
			      ? expected
			      : batch->types[event_id_at(at)];
	event->order_ticks = event->ticks = event_ticks_at(at);
	event->payload = at + EVENT_HEADER_SIZE;
	if (!event->type || event->ticks < batch->earliest || event->ticks > batch->latest ||
	    !(at = event_decode(event, batch->end)))
		return false;
	batch->next = at;
	return true;
}

static ALWAYS_INLINE bool event_batch_next(struct event_batch *batch)
{
	return event_batch_next_likely(batch, NULL);
}
