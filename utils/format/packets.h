/*
 * A trace's data: CTF 1.8 packets, one or more to a file. Events are byte-aligned, and start with a
 * 16-bit id and 64 bits of ticks. The run's schema gives their fields.
 */
#pragma once

#include <stdint.h>

#define RUN_TRACE_DIRECTORY "trace"
#define RUN_SCHEMA_FILE "schema.json"

#define CTF_MAGIC 0xc1fc1fc1
#define EVENT_HEADER_SIZE 10
#define PACKET_ALIGNMENT 8ul

#define LARGEST_PACKET_FILE (8u << 20)
/* Files of that size, whose pages iprof has brought in. A thread takes one by renaming it. */
#define SPARE_FILE_NAME ".spare-%u"
#define MAX_SPARE_FILES 4

struct packet_header {
	uint32_t magic;
	uint32_t stream_class;
	uint32_t stream; /* the series of files that it is in */
	uint32_t thread; /* its events' stream. Format 1 has 0 here, and uses `stream` */
	uint64_t first_ticks;
	uint64_t last_ticks;
	uint64_t content_bits; /* stored after the event that it covers */
	uint64_t packet_bits;  /* to the end of the file, until another packet starts there */
	uint64_t sequence;
	uint32_t vpid;
	uint32_t vtid;
};

_Static_assert(sizeof(struct packet_header) == 64, "stored layout");

/* The tracer's own events have the ids of tracer_schema.json.
 * Each backend's ids start at (its index + 1) << this shift. */
#define BACKEND_EVENT_SHIFT 12

/* What a pointer leads to is stored after one of these in a byte, and a 32-bit count. */
#define POINTER_HEAD_SIZE 5
enum capture { CAPTURE_WHOLE, CAPTURE_CUT, CAPTURE_UNREADABLE, CAPTURE_ABSENT };

/* How each structure of a chain starts. */
struct chain_head {
	uint32_t tag;
	uint64_t next;
};
