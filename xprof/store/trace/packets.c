#include "xprof/store/trace/packets.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "xprof/store/trace/cursor.h"

struct reader {
	struct cursor_source source;
	struct event_batch batch;
	event_visitor *visit;
	void *context;
};

/* Visits the buffered events up to a time. False if the visitor has had enough. */
static bool visit_until(struct reader *reader, struct cursor *cursor, uint64_t latest)
{
	const struct packet_header *header = &cursor->header;
	struct event_batch *batch = &reader->batch;

	batch->event.stream = header->thread ? header->thread : header->stream;
	batch->event.vpid = header->vpid;
	batch->event.vtid = header->vtid;
	batch->next = cursor->at;
	batch->end = cursor->end;
	batch->earliest = header->first_ticks;
	batch->latest = latest < header->last_ticks ? latest : header->last_ticks;
	if (event_batch_next(batch)) {
		bool goes_on = reader->visit(batch, reader->context);

		cursor->at = batch->next;
		return goes_on;
	}

	/* The event goes on past the buffer, or is damaged. */
	bool starts_well = batch->event.type && cursor->ticks >= header->first_ticks &&
			   cursor->ticks <= header->last_ticks;

	if (!starts_well || !cursor_read_more(&reader->source, cursor))
		cursor_skip_damage(&reader->source, cursor);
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

/* Returns how many streams have events. */
static size_t open_streams(struct reader *reader, struct packet_files files, struct cursor *cursors,
			   struct cursor **heap)
{
	size_t count = 0;

	for (size_t first = 0, after = 0; first < files.count; first = after) {
		struct cursor *cursor = &cursors[count];

		while (after < files.count &&
		       files.items[after].stream == files.items[first].stream)
			after++;
		cursor->file = files.items + first;
		cursor->files_end = files.items + after;
		if (cursor_find_event(&reader->source, cursor))
			heap[count++] = cursor;
		else
			cursor_close(&reader->source, cursor);
	}
	for (size_t i = count / 2; i-- > 0;)
		sift_down(heap, count, i);
	return count;
}

/* False if the visitor had enough before the end. */
static bool merge_streams(struct reader *reader, struct packet_files files)
{
	struct cursor *cursors = calloc(files.count + 1, sizeof(*cursors));
	struct cursor **heap = calloc(files.count + 1, sizeof(struct cursor *));
	size_t count = cursors && heap ? open_streams(reader, files, cursors, heap) : 0;

	if (!cursors || !heap)
		run_note_damage(reader->source.run, RUN_TRACE_DIRECTORY, strerror(ENOMEM));
	while (count && visit_until(reader, heap[0], second_earliest(heap, count))) {
		if (!cursor_find_event(&reader->source, heap[0])) {
			cursor_close(&reader->source, heap[0]);
			heap[0] = heap[--count];
		}
		sift_down(heap, count, 0);
	}
	for (size_t i = 0; i < count; i++)
		cursor_close(&reader->source, heap[i]);
	free(heap);
	free(cursors);
	return !count;
}

/* If no packet is missing, the files that could not be used are strays, such as copies. */
static void note_missing_packets(const struct cursor_source *source)
{
	struct run *run = source->run;

	if (source->is_live_ring || source->packets_found + run->dropped_packets >= run->packets)
		return;
	FOR_EACH (each, source->unusable) {
		struct packet_path path = packet_file_path(each->file);

		run_note_damage(run, path.text, each->problem);
	}
	run_note_damage(run, RUN_TRACE_DIRECTORY,
			format_text("it has %" PRIu64 " of the run's %" PRIu64 " packets",
				    source->packets_found, run->packets - run->dropped_packets));
}

void packets_read(struct run *run, const struct schema *schema, event_visitor *visit, void *context)
{
	const struct description *description = &run->description;
	struct reader reader = { .batch.types = schema->by_id, .visit = visit, .context = context };
	struct cursor_source *source = &reader.source;
	struct packet_files files = { NULL, 0 };

	source->run = run;
	source->is_live_ring =
		description->ring_bytes && (!description->ended || description->left_running);
	source->directory = open(run->directory, O_PATH | O_DIRECTORY | O_CLOEXEC);
	if (source->directory < 0 || !packet_files_list(source->directory, &files)) {
		run_note_damage(run, RUN_TRACE_DIRECTORY, strerror(errno));
	} else {
		source->progress = progress_start_of("reading the trace", files.count);
		if (merge_streams(&reader, files))
			note_missing_packets(source);
		progress_finish(&source->progress);
	}
	if (source->open_file)
		close(source->descriptor);
	if (source->directory >= 0)
		close(source->directory);
	free(files.items);
}
