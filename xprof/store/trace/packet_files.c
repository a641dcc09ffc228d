#include "xprof/store/trace/packet_files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "xprof/base/memory.h"

struct packet_path packet_file_path(struct packet_file file)
{
	struct packet_path path;

	snprintf(path.text, sizeof(path.text), RUN_TRACE_DIRECTORY "/%" PRIu32 "-%" PRIu64,
		 file.stream, file.sequence);
	return path;
}

bool packet_file_parse(const char *name, struct packet_file *file)
{
	char *dash;

	file->stream = (uint32_t)strtoull(name, &dash, 10);
	file->sequence = *dash ? strtoull(dash + 1, NULL, 10) : 0;

	struct packet_path path = packet_file_path(*file);

	return !strcmp(name, basename(path.text));
}

static int in_order(const void *left, const void *right)
{
	const struct packet_file *a = left;
	const struct packet_file *b = right;

	return COMPARE(a->stream, b->stream) ?: COMPARE(a->sequence, b->sequence);
}

static bool add_all(DIR *entries, struct packet_files *files)
{
	size_t capacity = 0;
	struct packet_file file;

	for (const struct dirent *entry; (entry = readdir(entries));) {
		if (!packet_file_parse(entry->d_name, &file))
			continue;
		if (files->count == capacity) {
			capacity = 2 * capacity + 64;

			struct packet_file *larger = realloc(files->items, capacity * sizeof(file));

			if (!larger)
				return false;
			files->items = larger;
		}
		files->items[files->count++] = file;
	}
	return true;
}

bool packet_files_list(int run_directory, struct packet_files *files)
{
	int directory =
		openat(run_directory, RUN_TRACE_DIRECTORY, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	DIR *entries = directory < 0 ? NULL : fdopendir(directory);

	*files = (struct packet_files){ NULL, 0 };
	if (!entries)
		return false;

	bool is_whole = add_all(entries, files);

	closedir(entries);
	ARRAY_SORT(*files, in_order);
	errno = ENOMEM;
	return is_whole;
}

static bool read_exactly(int file, void *bytes, size_t size, uint64_t offset)
{
	return pread(file, bytes, size, (off_t)offset) == (ssize_t)size;
}

/* In the opposite order of the recorder's stores: a packet's size shrinks only once its content is
 * final, and the content size follows the events and the last time that it covers. */
bool packet_header_read(int file, uint64_t offset, struct packet_header *header)
{
	uint64_t packet_bits;
	uint64_t content_bits;

	if (!read_exactly(file, &packet_bits, sizeof(packet_bits),
			  offset + offsetof(struct packet_header, packet_bits)) ||
	    !read_exactly(file, &content_bits, sizeof(content_bits),
			  offset + offsetof(struct packet_header, content_bits)) ||
	    !read_exactly(file, header, sizeof(*header), offset))
		return false;
	header->packet_bits = packet_bits;
	header->content_bits = content_bits;
	return true;
}

bool packet_header_is_sound(const struct packet_header *header)
{
	return header->magic == CTF_MAGIC && header->content_bits >= sizeof(*header) * CHAR_BIT &&
	       header->content_bits <= header->packet_bits;
}
