/* The files of our own recorder's trace, as the reader and the mover see them. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "utils/format/packets.h"

/* A file is named by its first packet. */
struct packet_file {
	uint32_t stream;
	uint64_t sequence;
};

struct packet_files {
	struct packet_file *items; /* by stream and sequence; the caller frees them */
	size_t count;
};

/* Relative to the run's directory. */
struct packet_path {
	char text[48];
};

/* Passes over every other name. False, with errno set, on failure. */
bool packet_files_list(int run_directory, struct packet_files *files);
/* False if the name is not exactly one that the recorder gives. */
bool packet_file_parse(const char *name, struct packet_file *file);
struct packet_path packet_file_path(struct packet_file file);
/* The packet may still be written to: its events up to this content size are whole, and are within
 * these times. False if the file ends before the header does. */
bool packet_header_read(int file, uint64_t offset, struct packet_header *header);
/* Whether its magic and its sizes can be a packet's. */
bool packet_header_is_sound(const struct packet_header *header);
