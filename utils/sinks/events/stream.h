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

/* A ring drops a file at a time, so it has this many at least. */
#define FILES_IN_RING 4

/* It starts as zeros, and goes to a later thread along with its thread's counters. */
struct stream {
	char *next; /* where the next event goes */
	char *end;
	struct packet_header *packet; /* NULL with LTTng */
	bool writing;		      /* against a signal handler that makes an event */
	uint32_t vtid;
	uint64_t id; /* given at its first event */
	char *lttng_buffer;

	void *file; /* the mapping that holds the packet */
	size_t file_size;
	uint64_t series;      /* names its files: `id`, unless another thread began them */
	bool has_left_series; /* to another thread, so that `id` is taken */
	uint64_t packets;     /* in the series */
	uint64_t last_ticks;  /* of the last packet that was closed */
	struct retry retry;   /* for making a file */
	int error;	      /* why the last try failed, or 0 */

	uint64_t oldest_packet; /* that a ring has kept */
	uint64_t kept_bytes;
	/* A ring of just these files keeps them mapped, so going round costs no page faults. */
	struct ring_file {
		void *mapping;
		uint64_t sequence;
	} ring_files[FILES_IN_RING];
};

/* Call before the first event. */
void streams_prepare(void);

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

/* Stores a whole word, so a field needs 8 bytes of room whatever its size. */
static ALWAYS_INLINE char *put_number(char *at, uint64_t value, size_t size)
{
	memcpy(at, &value, sizeof(value));
	return at + size;
}

static inline char *put_text(char *at, const char *text, size_t length)
{
	at = mempcpy(at, text, length);
	*at = '\0';
	return at + 1;
}
