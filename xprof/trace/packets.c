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

/* What has been read is given back in steps of this size,
 * so that many streams take little memory. */
#define RELEASE_STEP (256u << 10)
#define PREFETCH_DISTANCE 1024

#ifndef MADV_POPULATE_READ
#define MADV_POPULATE_READ 22
#endif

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
	event_visitor *visit;
	void *context;
};

static void note_damage(struct reader *reader, const struct cursor *cursor, const char *problem)
{
	run_note_damage(reader->run, format_text(RUN_TRACE_DIRECTORY "/%s", cursor->name), problem);
}

/* Then a packet's file may go, or be written anew, at any time. */
static bool is_turning(const struct run *run)
{
	return run->description.ring_bytes &&
	       (!run->description.ended || run->description.left_running);
}

/* A copy, if the file still had its name when that was made. */
static void *copy_packet(int file, size_t size, const char *path)
{
	void *copy = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	struct packet_header header;

	if (copy == MAP_FAILED)
		return copy;
	if (pread(file, &header, sizeof(header), 0) == sizeof(header) &&
	    pread(file, copy, size, 0) == (ssize_t)size && !access(path, F_OK)) {
		((struct packet_header *)copy)->content_bits = header.content_bits;
		return copy;
	}
	munmap(copy, size);
	return MAP_FAILED;
}

static const char *map_packet(struct cursor *cursor, const char *path, bool may_be_gone)
{
	int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	struct stat status = { 0 };

	if (file < 0)
		return may_be_gone && errno == ENOENT ? NULL : strerror(errno);
	fstat(file, &status);
	cursor->mapped = (size_t)status.st_size;

	void *mapping = cursor->mapped < sizeof(cursor->header) ? MAP_FAILED
			: may_be_gone ? copy_packet(file, cursor->mapped, path)
				      : mmap(NULL, cursor->mapped, PROT_READ, MAP_PRIVATE, file, 0);

	close(file);
	if (mapping == MAP_FAILED)
		return may_be_gone && access(path, F_OK) ? NULL : "it has no header";
	cursor->released = cursor->mapping = mapping;
	memcpy(&cursor->header, mapping, sizeof(cursor->header));

	uint64_t content = cursor->header.content_bits / CHAR_BIT;

	if (cursor->header.magic != CTF_MAGIC || content < sizeof(cursor->header))
		return "its header is damaged";
	/* In a packet that is still being written, this is stored before the content size. */
	cursor->header.last_ticks = __atomic_load_n(
		&((const struct packet_header *)mapping)->last_ticks, __ATOMIC_ACQUIRE);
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
static bool find_event(struct reader *reader, struct cursor *cursor)
{
	while (cursor->end - cursor->at < EVENT_HEADER_SIZE) {
		unmap_packet(cursor);
		if (!cursor->files_left)
			return false;
		cursor->files_left--;
		cursor->name = (*cursor->files++)->d_name;

		const char *problem = map_packet(cursor,
						 format_text("%s/" RUN_TRACE_DIRECTORY "/%s",
							     reader->run->directory, cursor->name),
						 is_turning(reader->run));

		if (problem)
			note_damage(reader, cursor, problem);
		progress_step(&reader->progress);
	}
	cursor->ticks = number_at(cursor->at + sizeof(uint16_t), sizeof(uint64_t));
	return true;
}

static void skip_damage(struct reader *reader, struct cursor *cursor)
{
	/* A packet that is cut short was named already. */
	if (cursor->end != cursor->mapping + cursor->mapped)
		note_damage(reader, cursor,
			    format_text("the events from byte %zu on are damaged",
					(size_t)(cursor->at - cursor->mapping)));
	cursor->at = cursor->end;
}

/* Mapping the next step at once is cheaper than its faults. Older kernels refuse, and fault. */
static void release_step(const struct cursor *cursor)
{
	char *step = (char *)cursor->released;

	madvise(step, RELEASE_STEP, MADV_DONTNEED);
	if (cursor->end - step >= 3 * (ptrdiff_t)RELEASE_STEP)
		madvise(step + 2 * (size_t)RELEASE_STEP, RELEASE_STEP, MADV_POPULATE_READ);
}

/* Visits the packet's events up to a time, or for a step's worth.
 * False if the visitor has had enough. */
static bool visit_until(struct reader *reader, struct cursor *cursor, uint64_t latest)
{
	const struct event_type **types = reader->schema->by_id;
	const char *end = cursor->end;
	const char *at = cursor->at;
	const char *stop = end - at > RELEASE_STEP ? at + RELEASE_STEP - EVENT_HEADER_SIZE
						   : end - EVENT_HEADER_SIZE;
	struct event event;

	event.stream = cursor->header.stream;
	event.vpid = cursor->header.vpid;
	event.vtid = cursor->header.vtid;
	while (at <= stop) {
		uint64_t ticks = number_at(at + sizeof(uint16_t), sizeof(uint64_t));
		uint16_t id;

		if (ticks > latest)
			break;
		/* Each event's place depends on the one before, so a cache miss would stall all. */
		__builtin_prefetch(at + PREFETCH_DISTANCE);
		memcpy(&id, at, sizeof(id));
		event.type = types[id];
		event.order_ticks = event.ticks = ticks;
		event.payload = at + EVENT_HEADER_SIZE;

		bool in_time =
			ticks >= cursor->header.first_ticks && ticks <= cursor->header.last_ticks;
		const char *next = event.type && in_time ? event_decode(&event, end) : NULL;

		if (!next) {
			cursor->at = at;
			skip_damage(reader, cursor);
			return true;
		}
		if (!reader->visit(&event, reader->context))
			return false;
		at = next;
	}
	cursor->at = at;
	for (; at - cursor->released >= RELEASE_STEP; cursor->released += RELEASE_STEP)
		release_step(cursor);
	return true;
}

static uint64_t second_earliest(struct cursor **heap, size_t count)
{
	uint64_t ticks = count > 1 ? heap[1]->ticks : UINT64_MAX;

	return count > 2 && heap[2]->ticks < ticks ? heap[2]->ticks : ticks;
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
	if (!is_turning(run) && (uint64_t)found + run->dropped_packets < run->packets)
		run_note_damage(
			run, RUN_TRACE_DIRECTORY,
			format_text("it has %d of the run's %llu packets", found,
				    (unsigned long long)(run->packets - run->dropped_packets)));

	struct reader reader = { run, schema, progress_start((uint64_t)found), visit, context };
	struct cursor **heap = allocate((size_t)found * sizeof(struct cursor *));
	size_t count = open_streams(&reader, files, (size_t)found, heap);

	while (count && visit_until(&reader, heap[0], second_earliest(heap, count))) {
		if (!find_event(&reader, heap[0]))
			heap[0] = heap[--count];
		sift_down(heap, count, 0);
	}
	progress_finish(&reader.progress);
	while (count)
		unmap_packet(heap[--count]);
	while (found)
		free(files[--found]);
	free(files);
}
