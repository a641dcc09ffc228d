/* The devices' side of the timeline: a track for each queue, with lanes where commands overlap.
 * They are right under their process, since a viewer starts with any group inside that closed. */
#include <sys/param.h>

#include "xprof/base/escape.h"
#include "xprof/model/tables/tally.h"
#include "xprof/reports/timeline/lanes.h"
#include "xprof/reports/timeline/state.h"
#include "xprof/store/run/queue_names.h"

enum { QUEUE, GLOBAL, LOCAL, BYTES, DIRECTION, BANDWIDTH, LABEL_COUNT };

/* Of a device with more queues, those with under a share of the busiest one's work get one row. */
#define FEW_QUEUES 9
#define LITTLE_WORK 0.05

struct shown_device {
	const char *name;
	uint64_t process; /* its track */
	unsigned queues;
	uint64_t most_commands, most_ns; /* of any queue */
};

struct queue_track {
	unsigned number;
	const char *label; /* the application's name for it, or NULL */
	struct shown_device *device;
	uint64_t commands, ns;
	ARRAY(struct lane) lanes;
};

void timeline_begin_commands(struct timeline *timeline)
{
	timeline->devices.value_size = sizeof(struct shown_device);
	timeline->device_names.value_size = sizeof(unsigned);
	timeline->queues.value_size = sizeof(struct queue_track);
	timeline->commands.value_size = sizeof(uint64_t);
}

static struct shown_device *device_of(struct timeline *timeline, const struct span *span)
{
	struct shown_device *device =
		index_get(&timeline->devices, INDEX_KEY(NULL, span->pid, span->command.subdevice));

	if (!device->name) {
		const char *name = escape_invalid(keep_text(span->command.device_name));
		unsigned *of_that_name =
			index_get(&timeline->device_names, INDEX_KEY(name, span->pid));

		device->process = timeline_process_track(timeline, span->pid);
		device->name =
			++*of_that_name > 1 ? format_text("%s #%u", name, *of_that_name) : name;
	}
	return device;
}

static struct queue_track *queue_of(struct timeline *timeline, const struct span *span)
{
	const struct span_command *command = &span->command;
	const char *label = queue_names_find(timeline->trace->run, span->pid, command->queue,
					     command->call_start);
	struct queue_track *queue = index_get(
		&timeline->queues, INDEX_KEY(label, span->pid, command->subdevice, command->queue));

	if (!queue->number) {
		queue->label = label;
		queue->device = device_of(timeline, span);
		queue->number = ++queue->device->queues;
		ARRAY_APPEND(timeline->all_queues, queue);
	}
	return queue;
}

/* Returns the track of the first lane that has room. `start` may be moved, as by lane_take(). */
static uint64_t place(struct timeline *timeline, const struct span *span, uint64_t *start)
{
	const struct span_command *command = &span->command;
	struct queue_track *queue = queue_of(timeline, span);
	struct shown_device *device = queue->device;

	queue->commands++;
	queue->ns += command->duration_ns;
	device->most_commands = MAX(device->most_commands, queue->commands);
	device->most_ns = MAX(device->most_ns, queue->ns);
	for (size_t i = 0;; i++) {
		if (i == queue->lanes.count)
			ARRAY_APPEND(queue->lanes, (struct lane){ .track = perfetto_track(
									  &timeline->writer,
									  device->process, NULL) });
		if (lane_take(&queue->lanes.items[i], start, command->duration_ns,
			      &timeline->remembered_slices))
			return queue->lanes.items[i].track;
	}
}

static uint64_t command_name(struct timeline *timeline, const char *stored)
{
	uint64_t *name = index_get(&timeline->commands, TEXT_KEY(stored));

	if (!*name)
		*name = perfetto_name(&timeline->writer, tally_row_name(name_for_report(stored)));
	return *name;
}

static const uint64_t *labels_of(struct timeline *timeline)
{
	static const char *const texts[LABEL_COUNT] = { "queue", "global_size", "local_size",
							"bytes", "direction",	"bandwidth" };

	if (!timeline->command_labels) {
		timeline->command_labels = allocate(LABEL_COUNT * sizeof(uint64_t));
		for (size_t i = 0; i < LABEL_COUNT; i++)
			timeline->command_labels[i] = perfetto_name(&timeline->writer, texts[i]);
	}
	return timeline->command_labels;
}

static void add_sizes(struct perfetto *writer, uint64_t name, const uint64_t sizes[3])
{
	struct buffer *text = perfetto_begin_text(writer, name);

	for (size_t i = 0; i < 3; i++) {
		buffer_add_text(text, i ? "," : "{");
		buffer_add_decimal(text, sizes[i], 1);
	}
	buffer_add_text(text, "}");
	perfetto_end_text(writer);
}

static void add_text(struct perfetto *writer, uint64_t name, const char *text)
{
	buffer_add_text(perfetto_begin_text(writer, name), text);
	perfetto_end_text(writer);
}

void timeline_add_command(struct timeline *timeline, const struct span *span)
{
	const struct span_command *command = &span->command;
	struct perfetto *writer = &timeline->writer;
	uint64_t start = timeline_ns(timeline, span->start);
	uint64_t name = command_name(timeline, span->name);
	uint64_t track = place(timeline, span, &start);
	struct stack_argument stack = timeline_stack(timeline, span->stack);
	const uint64_t *labels = labels_of(timeline);

	perfetto_slice(writer, SLICE_BEGIN, track, start, name, CATEGORY_COMMAND);
	perfetto_flow(writer, FLOW_TO, span_call_id(timeline->trace, span));
	perfetto_number(writer, labels[QUEUE], ARGUMENT_POINTER, command->queue);
	timeline_add_stack(timeline, stack);
	if (command->shape) {
		add_sizes(writer, labels[GLOBAL], command->shape->global);
		add_sizes(writer, labels[LOCAL], command->shape->local);
	}
	if (span->bytes) {
		perfetto_number(writer, labels[BYTES], ARGUMENT_UNSIGNED, span->bytes);
		add_text(writer, labels[DIRECTION], direction_names[span->direction]);
	}
	if (span->bytes && command->duration_ns) {
		char bandwidth[48];

		snprintf(bandwidth, sizeof(bandwidth), "%.3f GB/s",
			 (double)span->bytes / (double)command->duration_ns);
		add_text(writer, labels[BANDWIDTH], bandwidth);
	}
	perfetto_slice_done(writer);
	perfetto_end_slice(writer, track, start + command->duration_ns);
}

/* A viewer draws the tracks of one name as one, so a queue's lanes stay together. It sorts them by
 * name, so the numbers have one width. */
static const char *queue_title(const struct queue_track *queue)
{
	const struct shown_device *device = queue->device;

	if (device->queues > FEW_QUEUES && !queue->label &&
	    (double)queue->commands < LITTLE_WORK * (double)device->most_commands &&
	    (double)queue->ns < LITTLE_WORK * (double)device->most_ns)
		return format_text("Queues with little work on %s", device->name);
	return format_text("Queue %0*u%s%s on %s", snprintf(NULL, 0, "%u", device->queues),
			   queue->number, queue->label ? ": " : "",
			   queue->label ? queue->label : "", device->name);
}

void timeline_end_commands(struct timeline *timeline)
{
	FOR_EACH (each, timeline->all_queues) {
		struct queue_track *queue = *each;
		const char *title = queue_title(queue);

		FOR_EACH (lane, queue->lanes) {
			perfetto_name_track(&timeline->writer, lane->track, queue->device->process,
					    title);
			lane_free(lane);
		}
		buffer_drain(&timeline->writer.out, timeline->stream, false);
	}
}
