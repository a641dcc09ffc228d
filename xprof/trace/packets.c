#include "xprof/trace/packets.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "xprof/trace/progress.h"

/* What has been read is given back in steps of this size, so that many streams take little memory.
 */
#define RELEASE_STEP (256u << 10)
#define PREFETCH_DISTANCE 1024

/* A place in one stream. Only its current packet is mapped. */
struct cursor {
	struct dirent **files;
	size_t files_left;
	const char *name;
	const char *mapping;
	size_t mapped;
	struct packet_header header;
	const char *at;
	const char *end;
	const char *released;
	uint64_t ticks; /* of the event at `at` */
};

struct reader {
	struct run *run;
	const struct schema *schema;
	struct progress progress;
};

static void note_damage(struct reader *reader, const struct cursor *cursor, const char *problem)
{
	run_note_damage(reader->run, format_text(RUN_TRACE_DIRECTORY "/%s", cursor->name), problem);
}

static const char *map_packet(struct cursor *cursor, const char *path)
{
	int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	struct stat status = { 0 };

	if (file < 0)
		return strerror(errno);
	fstat(file, &status);
	cursor->mapped = (size_t)status.st_size;

	void *mapping = cursor->mapped < sizeof(cursor->header)
				? MAP_FAILED
				: mmap(NULL, cursor->mapped, PROT_READ, MAP_SHARED, file, 0);

	close(file);
	if (mapping == MAP_FAILED)
		return "it has no header";
	cursor->released = cursor->mapping = mapping;
	memcpy(&cursor->header, mapping, sizeof(cursor->header));

	uint64_t content = cursor->header.content_bits / CHAR_BIT;

	if (cursor->header.magic != CTF_MAGIC || content < sizeof(cursor->header))
		return "its header is damaged";
	cursor->at = cursor->mapping + sizeof(cursor->header);
	cursor->end = cursor->mapping + (content < cursor->mapped ? content : cursor->mapped);
	return content > cursor->mapped ? format_text("it is cut short at byte %zu", cursor->mapped)
					: NULL;
}

static void unmap_packet(struct cursor *cursor)
{
	if (cursor->mapping)
		munmap((void *)cursor->mapping, cursor->mapped);
	cursor->mapping = cursor->at = cursor->end = NULL;
}

/* Moves on to a packet that has an event. False at the stream's end. */
__attribute__((noinline)) static bool find_packet(struct reader *reader, struct cursor *cursor)
{
	while (cursor->end - cursor->at < EVENT_HEADER_SIZE) {
		unmap_packet(cursor);
		if (!cursor->files_left)
			return false;
		cursor->files_left--;
		cursor->name = (*cursor->files++)->d_name;

		const char *problem =
			map_packet(cursor, format_text("%s/" RUN_TRACE_DIRECTORY "/%s",
						       reader->run->directory, cursor->name));

		if (problem)
			note_damage(reader, cursor, problem);
		progress_step(&reader->progress);
	}
	return true;
}

static inline bool find_event(struct reader *reader, struct cursor *cursor)
{
	if (cursor->end - cursor->at < EVENT_HEADER_SIZE && !find_packet(reader, cursor))
		return false;
	/* Each event's place depends on the one before, so a cache miss would stall all. */
	__builtin_prefetch(cursor->at + PREFETCH_DISTANCE);
	cursor->ticks = number_at(cursor->at + sizeof(uint16_t), sizeof(uint64_t));
	return true;
}

static bool take_event(struct reader *reader, struct cursor *cursor, struct event *event)
{
	event->type = reader->schema->by_id[number_at(cursor->at, sizeof(uint16_t))];
	event->order_ticks = event->ticks = cursor->ticks;
	event->stream = cursor->header.stream;
	event->vpid = cursor->header.vpid;
	event->vtid = cursor->header.vtid;
	event->payload = cursor->at + EVENT_HEADER_SIZE;

	bool in_time = event->ticks >= cursor->header.first_ticks &&
		       event->ticks <= cursor->header.last_ticks;
	const char *next = event->type && in_time ? event_decode(event, cursor->end) : NULL;

	if (!next && cursor->end != cursor->mapping + cursor->mapped)
		note_damage(reader, cursor,
			    format_text("the events from byte %zu on are damaged",
					(size_t)(cursor->at - cursor->mapping)));
	if (cursor->at - cursor->released >= RELEASE_STEP) {
		madvise((void *)cursor->released, RELEASE_STEP, MADV_DONTNEED);
		cursor->released += RELEASE_STEP;
	}
	cursor->at = next ? next : cursor->end;
	return next;
}

static void sift_down(struct cursor **heap, size_t count, size_t at)
{
	for (size_t child; (child = 2 * at + 1) < count; at = child) {
		child += child + 1 < count && heap[child + 1]->ticks < heap[child]->ticks;
		if (heap[at]->ticks <= heap[child]->ticks)
			return;

		struct cursor *parent = heap[at];

		heap[at] = heap[child];
		heap[child] = parent;
	}
}

/* Files are named <stream>-<sequence>, and sorted. Returns how many streams have events. */
static size_t open_streams(struct reader *reader, struct dirent **files, size_t file_count,
			   struct cursor **heap)
{
	size_t count = 0;

	for (size_t first = 0, after = 0; first < file_count; first = after) {
		struct cursor *cursor = allocate(sizeof(*cursor));
		unsigned long long stream = strtoull(files[first]->d_name, NULL, 10);

		while (after < file_count && strtoull(files[after]->d_name, NULL, 10) == stream)
			after++;
		*cursor = (struct cursor){ .files = files + first, .files_left = after - first };
		if (find_event(reader, cursor))
			heap[count++] = cursor;
	}
	for (size_t i = count / 2; i-- > 0;)
		sift_down(heap, count, i);
	return count;
}

static int is_packet(const struct dirent *entry)
{
	return isdigit((unsigned char)entry->d_name[0]);
}

void packets_read(struct run *run, const struct schema *schema, event_visitor *visit, void *context)
{
	struct dirent **files;
	int found = scandir(format_text("%s/" RUN_TRACE_DIRECTORY, run->directory), &files,
			    is_packet, versionsort);

	if (found < 0) {
		run_note_damage(run, RUN_TRACE_DIRECTORY, strerror(errno));
		return;
	}
	if ((uint64_t)found < run->packets)
		run_note_damage(run, RUN_TRACE_DIRECTORY,
				format_text("it has %d of the run's %llu packets", found,
					    (unsigned long long)run->packets));

	struct reader reader = { run, schema, progress_start((uint64_t)found) };
	struct cursor **heap = allocate((size_t)found * sizeof(struct cursor *));
	size_t count = open_streams(&reader, files, (size_t)found, heap);
	struct event event;

	while (count) {
		if (take_event(&reader, heap[0], &event) && !visit(&event, context))
			break;
		if (!find_event(&reader, heap[0]))
			heap[0] = heap[--count];
		if (count > 1)
			sift_down(heap, count, 0);
	}
	progress_finish(&reader.progress);
	while (count)
		unmap_packet(heap[--count]);
	while (found)
		free(files[--found]);
	free(files);
}
