/* Each thread's stream of events.
 * What is committed is in a shared mapping, and outlives the process. */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <string.h>

#include "utils/base/compiler.h"
#include "utils/base/retry.h"
#include "utils/format/packets.h"
#include "utils/record/thread.h"

/* Belongs to a thread's slot. All zeros until its first event. */
struct stream {
	uint64_t id;
	uint64_t file_stream; /* names its files; it differs from `id` after a handover */
	bool has_handed_over;
	uint64_t packets;
	uint64_t oldest_packet; /* that a ring has kept */
	uint64_t kept_bytes;
	uint64_t last_ticks; /* of the last packet that was closed */
	struct packet_header *packet;
	void *file;	    /* the mapping that holds the packet */
	size_t packet_size; /* of that whole mapping */
	char *scratch;	    /* in place of packets, for LTTng */
	uint32_t vtid;
	char *next;
	char *end;
	struct retry retry; /* for making a packet */
	int error;	    /* why the last try failed, or 0 */
	bool writing;	    /* against a signal handler that switches the toggle */
};

/* The rare paths of the two functions below. The first two count the loss if they fail. */
struct stream *stream_find(void) SHARED(stream_find);
bool stream_make_room(struct stream *stream, size_t needed) SHARED(stream_make_room);
void stream_send_to_lttng(struct stream *stream, uint64_t ticks) SHARED(stream_send_to_lttng);

/*
 * Starts an event with room for `size` bytes of fields, and returns where they go. NULL, with the
 * loss counted, if there is no room. Otherwise stream_commit() must follow.
 */
static ALWAYS_INLINE char *stream_begin(uint16_t id, size_t size)
{
	struct stream *stream = thread_counters.stream;

	if (unlikely(!stream || stream->writing) && !(stream = stream_find()))
		return NULL;
	stream->writing = true;
	__atomic_signal_fence(__ATOMIC_SEQ_CST);
	size += EVENT_HEADER_SIZE;
	if (unlikely((size_t)(stream->end - stream->next) < size) &&
	    !stream_make_room(stream, size))
		return NULL;

	char *event = stream->next;

	memcpy(event, &id, sizeof(id));
	return event + EVENT_HEADER_SIZE;
}

static ALWAYS_INLINE void stream_commit(char *fields_end, uint64_t ticks)
{
	struct stream *stream = thread_counters.stream;
	struct packet_header *packet = stream->packet;
	char *event = stream->next;

	if (unlikely(!packet)) {
		stream_send_to_lttng(stream, ticks);
		return;
	}
	/* CTF readers stop at a stream whose time goes back. */
	if (unlikely(ticks < packet->last_ticks))
		ticks = packet->last_ticks;
	memcpy(event + sizeof(uint16_t), &ticks, sizeof(ticks));
	packet->last_ticks = ticks;
	stream->next = fields_end;
	__atomic_store_n(&packet->content_bits, (uint64_t)(fields_end - (char *)packet) * CHAR_BIT,
			 __ATOMIC_RELEASE);
	__atomic_store_n(&stream->writing, false, __ATOMIC_RELEASE);
}

/* Begins an event with the texts, up to a NULL, and room for some numbers after them. */
char *stream_begin_with_texts(uint16_t id, const char *const *texts);

/* When its thread ends, and in a forked child. The next event starts a new packet. */
void stream_close_packet(struct stream *stream);

/* Stores a whole word, so a field needs 8 bytes of room whatever its size. */
static ALWAYS_INLINE char *put_number(char *at, uint64_t value, size_t size)
{
	memcpy(at, &value, sizeof(value));
	return at + size;
}
