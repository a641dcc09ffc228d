#include "xprof/store/trace/cursor.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "xprof/store/trace/event.h"

#define FIRST_READ 256
/* What is read stays in the processor's cache until it is decoded. */
#define LARGEST_READ (128u << 10)
#define BUFFER_BUDGET (16u << 20)
/* Anything longer is damage. */
#define LARGEST_EVENT (64u << 20)

static void note_damage(struct cursor_source *source, const struct cursor *cursor,
			const char *problem)
{
	struct packet_path path = packet_file_path(*cursor->file);

	run_note_damage(source->run, path.text, problem);
}

static int descriptor_of(struct cursor_source *source, const struct packet_file *file)
{
	if (source->open_file == file)
		return source->descriptor;
	if (source->open_file)
		close(source->descriptor);

	struct packet_path path = packet_file_path(*file);

	source->descriptor =
		openat(source->directory, path.text, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	source->open_file = source->descriptor < 0 ? NULL : file;
	return source->descriptor;
}

/* A ring renames a file before it writes there anew, so what was read before that is good. */
static bool was_dropped(const struct cursor_source *source, const struct cursor *cursor)
{
	if (!source->is_live_ring)
		return false;

	struct packet_path path = packet_file_path(*cursor->file);

	return faccessat(source->directory, path.text, F_OK, 0);
}

static void skip_packet(struct cursor *cursor)
{
	cursor->at = cursor->end;
	cursor->read_to = cursor->content_end;
}

static bool resize_buffer(struct cursor_source *source, struct cursor *cursor, size_t capacity)
{
	char *buffer = realloc(cursor->buffer, capacity);

	if (!buffer)
		return false;
	cursor->buffer = buffer;
	source->buffered_bytes += capacity - cursor->capacity;
	cursor->capacity = capacity;
	return true;
}

bool cursor_read_more(struct cursor_source *source, struct cursor *cursor)
{
	size_t kept = (size_t)(cursor->end - cursor->at);
	uint64_t left = cursor->content_end - cursor->read_to;

	if (!left || kept >= LARGEST_EVENT)
		return false;
	if (!cursor->read_size)
		cursor->read_size = FIRST_READ;
	else if (cursor->read_size < LARGEST_READ && source->buffered_bytes < BUFFER_BUDGET)
		cursor->read_size *= 2;

	size_t wanted = kept > cursor->read_size ? kept : cursor->read_size;

	wanted = wanted < left ? wanted : left;
	if (kept)
		memmove(cursor->buffer, cursor->at, kept);

	bool fits = kept + wanted <= cursor->capacity &&
		    cursor->capacity <= 4 * (kept + cursor->read_size);
	int file = fits || resize_buffer(source, cursor, kept + wanted)
			   ? descriptor_of(source, cursor->file)
			   : -1;
	ssize_t count =
		file < 0 ? -1 : pread(file, cursor->buffer + kept, wanted, (off_t)cursor->read_to);
	const char *problem = count < 0 ? strerror(errno) : "it shrank while it was read";
	bool is_gone = was_dropped(source, cursor);

	cursor->at = cursor->buffer;
	cursor->end = cursor->buffer + kept + (count > 0 ? count : 0);
	cursor->read_to += count > 0 ? (uint64_t)count : 0;
	if (count <= 0 && !is_gone)
		note_damage(source, cursor, problem);
	if (count <= 0 || is_gone)
		skip_packet(cursor);
	return true;
}

/* These two return NULL, or what is wrong. */
static const char *read_header(struct cursor_source *source, struct cursor *cursor)
{
	int file = descriptor_of(source, cursor->file);

	if (file < 0)
		return strerror(errno);
	if (!packet_header_read(file, cursor->next_packet, &cursor->header))
		return cursor->next_packet
			       ? format_text("it is cut short at byte %" PRIu64, cursor->file_size)
			       : "it has no header";
	if (packet_header_is_sound(&cursor->header) &&
	    cursor->header.stream == cursor->file->stream)
		return NULL;
	return cursor->next_packet ? format_text("the header at byte %" PRIu64 " is damaged",
						 cursor->next_packet)
				   : "its header is damaged";
}

static const char *read_first_header(struct cursor_source *source, struct cursor *cursor)
{
	const char *problem = read_header(source, cursor);
	struct stat status;

	progress_step(&source->progress);
	if (problem)
		return problem;
	if (fstat(source->descriptor, &status))
		return strerror(errno);
	cursor->file_size = (uint64_t)status.st_size;
	return cursor->header.sequence == cursor->file->sequence ? NULL : "its header is damaged";
}

/* False if the file has no more. */
static bool enter_packet(struct cursor_source *source, struct cursor *cursor)
{
	uint64_t start = cursor->next_packet;

	if (start && start >= cursor->file_size)
		return false;

	const char *problem = (start ? read_header : read_first_header)(source, cursor);

	if (was_dropped(source, cursor))
		return false;
	if (problem && start)
		note_damage(source, cursor, problem);
	else if (problem)
		ARRAY_APPEND(source->unusable, (struct unusable_file){ *cursor->file, problem });
	if (problem)
		return false;
	source->packets_found++;
	cursor->read_to = start + sizeof(cursor->header);
	cursor->content_end = start + cursor->header.content_bits / CHAR_BIT;
	cursor->next_packet = start + cursor->header.packet_bits / CHAR_BIT;
	if (cursor->content_end > cursor->file_size) {
		cursor->content_end =
			cursor->file_size > cursor->read_to ? cursor->file_size : cursor->read_to;
		note_damage(source, cursor,
			    format_text("it is cut short at byte %" PRIu64, cursor->file_size));
	}
	return true;
}

bool cursor_find_event(struct cursor_source *source, struct cursor *cursor)
{
	while (cursor->end - cursor->at < EVENT_HEADER_SIZE) {
		if (cursor->file == cursor->files_end)
			return false;
		if (cursor_read_more(source, cursor))
			continue;
		cursor->at = cursor->end;
		if (!enter_packet(source, cursor)) {
			cursor->file++;
			cursor->next_packet = 0;
		}
	}
	cursor->ticks = event_ticks_at(cursor->at);
	return true;
}

void cursor_skip_damage(struct cursor_source *source, struct cursor *cursor)
{
	/* A packet that is cut short was named already. */
	if (cursor->content_end != cursor->file_size || cursor->next_packet == cursor->file_size)
		note_damage(source, cursor,
			    format_text("the events from byte %" PRIu64 " on are damaged",
					cursor->read_to - (uint64_t)(cursor->end - cursor->at)));
	skip_packet(cursor);
}

void cursor_close(struct cursor_source *source, struct cursor *cursor)
{
	source->buffered_bytes -= cursor->capacity;
	free(cursor->buffer);
	*cursor = (struct cursor){ 0 };
}
