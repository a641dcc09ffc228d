/* The devices' side of the timeline: a track for each queue, with lanes where commands overlap. */
#include "xprof/base/escape.h"
#include "xprof/model/tables/tally.h"
#include "xprof/reports/timeline/lanes.h"
#include "xprof/reports/timeline/state.h"
#include "xprof/store/run/names.h"
#include "xprof/store/run/queue_names.h"

struct device_track {
	uint64_t track;
	unsigned queues;
};

struct queue_track {
	unsigned number;
	ARRAY(struct lane) lanes;
};

void timeline_prepare_commands(struct timeline *timeline)
{
	timeline->devices.value_size = sizeof(struct device_track);
	timeline->device_names.value_size = sizeof(unsigned);
	timeline->queues.value_size = sizeof(struct queue_track);
	timeline->commands.value_size = sizeof(uint64_t);
}

static struct lane *place(struct timeline *timeline, const struct event *event, uint64_t *start,
			  uint64_t duration)
{
	struct index_key key = { { event->vpid, event_number(event, COMMAND_SUBDEVICE) }, NULL };
	struct device_track *device = index_get(&timeline->devices, &key);

	key.words[2] = event_number(event, COMMAND_QUEUE);
	key.text = queue_names_find(timeline->trace->run, event->vpid, key.words[2],
				    event_number(event, COMMAND_SUBMIT_TIME));

	struct queue_track *queue = index_get(&timeline->queues, &key);

	FOR_EACH (lane, queue->lanes)
		if (lane_take(lane, start, duration))
			return lane;
	if (!device->track) {
		struct timeline_process *process = timeline_process(timeline, event->vpid);

		const char *name = escape_invalid(event_text(event, COMMAND_DEVICE_NAME));
		unsigned *twins = index_get(&timeline->device_names,
					    &(struct index_key){ { event->vpid }, name });

		device->track =
			perfetto_track(&timeline->writer, process->track,
				       ++*twins > 1 ? format_text("%s #%u", name, *twins) : name);
	}
	if (!queue->number)
		queue->number = ++device->queues;

	const char *name = key.text ? format_text("Queue %u: %s", queue->number, key.text)
				    : format_text("Queue %u", queue->number);

	if (queue->lanes.count)
		name = format_text("%s, lane %zu", name, queue->lanes.count + 1);

	ARRAY_APPEND(queue->lanes, (struct lane){ .track = perfetto_track(&timeline->writer,
									  device->track, name) });

	struct lane *lane = &queue->lanes.items[queue->lanes.count - 1];

	lane_take(lane, start, duration);
	return lane;
}

static uint64_t command_name(struct timeline *timeline, const char *stored)
{
	uint64_t *name = index_get(&timeline->commands, &(struct index_key){ .text = stored });

	if (!*name)
		*name = perfetto_name(&timeline->writer, tally_row_name(name_for_report(stored)));
	return *name;
}

static void add_sizes(struct timeline *timeline, uint64_t name, const struct event *event,
		      size_t first)
{
	timeline->text.size = 0;
	for (size_t i = 0; i < 3; i++) {
		buffer_add_text(&timeline->text, i ? "," : "{");
		buffer_add_decimal(&timeline->text, event_number(event, first + i), 1);
	}
	buffer_add_text(&timeline->text, "}");
	perfetto_text(&timeline->writer, name, &timeline->text);
}

static void add_text(struct timeline *timeline, uint64_t name, const char *text)
{
	timeline->text.size = 0;
	buffer_add_text(&timeline->text, text);
	perfetto_text(&timeline->writer, name, &timeline->text);
}

void timeline_add_command(struct timeline *timeline, const struct event *event)
{
	enum { QUEUE, GLOBAL, LOCAL, BYTES, DIRECTION, BANDWIDTH, LABEL_COUNT };
	static const char *const label_texts[] = { "queue", "global_size", "local_size",
						   "bytes", "direction",   "bandwidth" };
	static uint64_t labels[LABEL_COUNT];
	struct perfetto *writer = &timeline->writer;
	uint64_t start = trace_ns(timeline->trace, event_number(event, COMMAND_START_TIME));
	uint64_t duration = event_number(event, COMMAND_DURATION);
	uint64_t bytes = event_number(event, COMMAND_BYTES);
	uint64_t name = command_name(timeline, event_text(event, FIELD_NAME));
	struct lane *lane = place(timeline, event, &start, duration);
	struct stack_argument stack = timeline_stack(timeline, event_command_stack(event));

	for (size_t i = 0; i < LABEL_COUNT; i++)
		if (!labels[i])
			labels[i] = perfetto_name(writer, label_texts[i]);

	perfetto_slice(writer, SLICE_BEGIN, lane->track, start, name);
	perfetto_flow(writer, FLOW_TO,
		      timeline_flow(timeline, event_number(event, COMMAND_STREAM),
				    event_number(event, COMMAND_SUBMIT_TIME)));
	perfetto_number(writer, labels[QUEUE], ARGUMENT_POINTER,
			event_number(event, COMMAND_QUEUE));
	timeline_add_stack(timeline, stack);
	if (event_number(event, COMMAND_HAS_SHAPE)) {
		add_sizes(timeline, labels[GLOBAL], event, COMMAND_SHAPE);
		add_sizes(timeline, labels[LOCAL], event, COMMAND_SHAPE + 3);
	}
	if (bytes) {
		perfetto_number(writer, labels[BYTES], ARGUMENT_UNSIGNED, bytes);
		add_text(timeline, labels[DIRECTION],
			 direction_names[event_number(event, COMMAND_DIRECTION) % DIRECTION_COUNT]);
	}
	if (bytes && duration) {
		char bandwidth[48];

		snprintf(bandwidth, sizeof(bandwidth), "%.3f GB/s",
			 (double)bytes / (double)duration);
		add_text(timeline, labels[BANDWIDTH], bandwidth);
	}
	perfetto_slice_done(writer);
	perfetto_slice(writer, SLICE_END, lane->track, start + duration, 0);
	perfetto_slice_done(writer);
}
