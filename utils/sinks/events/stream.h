/* Each thread's stream of events.
 * What is committed is in a shared mapping, and outlives the process. */
#pragma once

#include <stdbool.h>
#include <string.h>

#include "utils/base/compiler.h"
#include "utils/base/retry.h"
#include "utils/format/packets.h"

/* Belongs to a thread's seat. All zeros until its first event. */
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

/*
 * Starts an event with room for `size` bytes of fields, and returns where they go. NULL, with the
 * loss counted, if there is no room. Otherwise stream_commit() must follow.
 */
char *stream_begin(uint16_t id, size_t size);
/* Likewise, with the texts, up to a NULL, as its first fields,
 * and room for some numbers after them. */
char *stream_begin_with_texts(uint16_t id, const char *const *texts);
void stream_commit(char *fields_end, uint64_t ticks);

/* When its thread ends, and in a forked child. The next event starts a new packet. */
void stream_close_packet(struct stream *stream);

/* Stores a whole word, so a field needs 8 bytes of room whatever its size. */
static ALWAYS_INLINE char *put_number(char *at, uint64_t value, size_t size)
{
	memcpy(at, &value, sizeof(value));
	return at + size;
}
