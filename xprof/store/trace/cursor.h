/*
 * A place in one stream of our own recorder. It holds no descriptor and no mapping, only a buffer,
 * which starts small and grows within a budget for all. So any number can be open at once.
 */
#pragma once

#include "xprof/base/progress.h"
#include "xprof/store/run/run.h"
#include "xprof/store/trace/packet_files.h"

/* What the cursors of one reading share. */
struct cursor_source {
	struct run *run;
	int directory;
	bool is_live_ring; /* then a file may go, or be written anew, at any time */
	struct progress progress;
	size_t buffered_bytes;
	uint64_t packets_found;
	/* The one file that is open. */
	const struct packet_file *open_file;
	int descriptor;
	/* Files that do not start with the packet that their name promises. */
	ARRAY(struct unusable_file {
		struct packet_file file;
		const char *problem;
	}) unusable;
};

struct cursor {
	const char *at; /* the next event, in the buffer */
	const char *end;
	uint64_t ticks; /* of that event */
	struct packet_header header;

	/* The rest starts as zeros, but for the stream's files. */
	const struct packet_file *file, *files_end;
	char *buffer;
	size_t capacity, read_size;
	uint64_t file_size;   /* 0 until the file is opened */
	uint64_t next_packet; /* these are offsets in the file */
	uint64_t read_to, content_end;
};

/* Moves on until `at` has an event's header. False at the stream's end. */
bool cursor_find_event(struct cursor_source *source, struct cursor *cursor);
/* For an event that goes on past `end`. False if the packet has no more. */
bool cursor_read_more(struct cursor_source *source, struct cursor *cursor);
/* Names the damage at `at`, and gives up the rest of the packet. */
void cursor_skip_damage(struct cursor_source *source, struct cursor *cursor);
void cursor_close(struct cursor_source *source, struct cursor *cursor);
