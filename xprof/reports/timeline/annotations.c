/* Ranges, marks, printed values,
 * and the events of libraries and of the program's own tracepoints. */
#include <search.h>
#include <stdlib.h>

#include "headers/thapi/tracer.h"
#include "utils/format/range_names.h"
#include "xprof/base/escape.h"
#include "xprof/reports/timeline/state.h"
#include "xprof/store/run/names.h"

enum track_use { TRACK_RANGES, TRACK_EVENTS, TRACK_VALUES, TRACK_LANES, NAME };

/* A track or a name; or for slices that need not nest, their lanes that are free. */
struct place {
	uint64_t id;
	unsigned depth;
	struct lane_use *free_lanes;
};

struct lane_use {
	uint64_t key[2]; /* of the slice that is open on it */
	uint64_t track;
	struct place *place;
	struct lane_use *next_free;
};

void timeline_prepare_annotations(struct timeline *timeline)
{
	timeline->annotations.value_size = sizeof(struct place);
}

static struct place *place_of(struct timeline *timeline, enum track_use use, uint64_t parent,
			      const char *name)
{
	return index_get(&timeline->annotations, &(struct index_key){ { use, parent }, name });
}

static struct place *track_of(struct timeline *timeline, enum track_use use, uint64_t parent,
			      const char *name)
{
	struct place *place = place_of(timeline, use, parent, name);

	if (!place->id)
		place->id = (use == TRACK_VALUES ? perfetto_counter_track : perfetto_track)(
			&timeline->writer, parent, escape_invalid(name));
	return place;
}

static uint64_t name_of(struct timeline *timeline, const char *stored)
{
	size_t length = strlen(stored);

	/* The limit on names does not bound the numbered ones. */
	if (range_name_folded_length(stored, length) < length)
		return perfetto_unique_name(&timeline->writer, escape_invalid(stored));

	struct place *place = place_of(timeline, NAME, 0, stored);

	if (!place->id)
		place->id = perfetto_name(&timeline->writer, name_for_report(stored));
	return place->id;
}

/* With the event's fields from `first` on as its arguments. */
static void add_slice(struct timeline *timeline, const struct event *event, enum slice_side side,
		      uint64_t track, const char *name, size_t first)
{
	const struct event_type *type = event->type;
	uint64_t id = side == SLICE_END ? 0 : name_of(timeline, name);
	uint64_t labels[MAX_FIELDS];

	for (size_t i = first; i < type->fields.count; i++)
		labels[i] = name_of(timeline, type->fields.items[i].name);
	perfetto_slice(&timeline->writer, side, track, trace_ns(timeline->trace, event->ticks), id);
	for (size_t i = first; i < type->fields.count; i++) {
		const struct field *field = &type->fields.items[i];

		if (field->kind == KIND_TEXT) {
			timeline->text.size = 0;
			buffer_add_escaped(&timeline->text, event_text(event, i), "");
			perfetto_text(&timeline->writer, labels[i], &timeline->text);
		} else {
			timeline_add_argument(timeline, labels[i], field, event_value(event, i),
					      NULL);
		}
	}
	perfetto_slice_done(&timeline->writer);
}

/* "Ranges", "NVTX" or "NVTX Domain": ranges nest only within one of these. */
static const char *domain_title(struct timeline *timeline, const struct event *event)
{
	const char *source = event_text(event, FIELD_BACKEND);
	const struct backend_choice *backend = backends_find(timeline->trace->shown, source);
	size_t length =
		strnlen(event_text(event, FIELD_NAME), event_number(event, RANGE_DOMAIN_LENGTH));
	static struct buffer title;

	title.size = 0;
	buffer_add_text(&title, backend ? backend->title : "Ranges");
	buffer_add_text(&title, length ? " " : "");
	buffer_add(&title, event_text(event, FIELD_NAME), length);
	buffer_add(&title, "", 1);
	return title.bytes;
}

static void add_nested(struct timeline *timeline, const struct event *event, enum slice_side side)
{
	struct place *place =
		track_of(timeline, TRACK_RANGES, timeline_thread(timeline, event)->track,
			 domain_title(timeline, event));

	if (side == SLICE_END && !place->depth)
		return;
	place->depth += (side == SLICE_BEGIN) - (side == SLICE_END);
	add_slice(timeline, event, side, place->id, event_text(event, FIELD_NAME), MAX_FIELDS);
}

static int by_key(const void *left, const void *right)
{
	return memcmp(left, right, sizeof(((struct lane_use *)NULL)->key));
}

static void begin_in_lane(struct timeline *timeline, const struct event *event, const char *title,
			  size_t id_field, size_t first_argument)
{
	uint64_t process = timeline_process(timeline, event->vpid)->track;
	struct place *place = place_of(timeline, TRACK_LANES, process, title);
	struct lane_use *lane = place->free_lanes;

	if (lane) {
		place->free_lanes = lane->next_free;
	} else {
		lane = allocate(sizeof(*lane));
		lane->place = place;
		lane->track = perfetto_track(&timeline->writer, process, escape_invalid(title));
	}
	lane->key[0] = event->vpid;
	lane->key[1] = event_number(event, id_field);

	struct lane_use **stored = tsearch(lane, &timeline->open_slices, by_key);

	if (!stored)
		fail(EXIT_FAILURE, "out of memory");
	/* It may replace one from before an exec, which never ended. */
	*stored = lane;
	add_slice(timeline, event, SLICE_BEGIN, lane->track, event_text(event, FIELD_NAME),
		  first_argument);
}

static void end_in_lane(struct timeline *timeline, const struct event *event, size_t id_field)
{
	const uint64_t key[2] = { event->vpid, event_number(event, id_field) };
	struct lane_use **stored = tfind(key, &timeline->open_slices, by_key);
	struct lane_use *lane = stored ? *stored : NULL;

	if (!lane)
		return;
	add_slice(timeline, event, SLICE_END, lane->track, NULL, MAX_FIELDS);
	tdelete(key, &timeline->open_slices, by_key);
	lane->next_free = lane->place->free_lanes;
	lane->place->free_lanes = lane;
}

static void add_instant(struct timeline *timeline, const struct event *event, const char *title,
			const char *name, size_t first_argument)
{
	uint64_t track =
		track_of(timeline, TRACK_EVENTS, timeline_thread(timeline, event)->track, title)
			->id;

	add_slice(timeline, event, SLICE_INSTANT, track, name, first_argument);
}

static void add_value(struct timeline *timeline, const struct event *event)
{
	const char *expression = event_text(event, PRINT_EXPRESSION);
	double number = strtod(event_text(event, PRINT_VALUE), NULL);

	add_instant(timeline, event, "Values", expression, PRINT_VALUE);
	if (event_number(event, PRINT_KIND) > THAPI_REAL || !__builtin_isfinite(number))
		return;

	uint64_t track = track_of(timeline, TRACK_VALUES,
				  timeline_process(timeline, event->vpid)->track, expression)
				 ->id;

	perfetto_slice(&timeline->writer, SLICE_COUNTER, track,
		       trace_ns(timeline->trace, event->ticks), 0);
	perfetto_counter(&timeline->writer, number);
	perfetto_slice_done(&timeline->writer);
}

static void add_published(struct timeline *timeline, const struct event *event)
{
	const char *type = event_text(event, PUBLISHED_TYPE);
	const char *stream = event_text(event, PUBLISHED_STREAM);

	if (!strcmp(type, "begin"))
		begin_in_lane(timeline, event, stream, PUBLISHED_CORRELATION, PUBLISHED_TYPE + 1);
	else if (!strcmp(type, "end"))
		end_in_lane(timeline, event, PUBLISHED_CORRELATION);
	else
		add_instant(timeline, event, stream, event_text(event, PUBLISHED_NAME),
			    PUBLISHED_TYPE);
}

void timeline_add_annotation(struct timeline *timeline, const struct event *event)
{
	switch (event->type->role) {
	case ROLE_RANGE_PUSH:
		add_nested(timeline, event, SLICE_BEGIN);
		break;
	case ROLE_RANGE_POP:
		add_nested(timeline, event, SLICE_END);
		break;
	case ROLE_MARK:
		add_nested(timeline, event, SLICE_INSTANT);
		break;
	case ROLE_RANGE_START:
		begin_in_lane(timeline, event, domain_title(timeline, event), RANGE_ID, MAX_FIELDS);
		break;
	case ROLE_RANGE_END:
		end_in_lane(timeline, event, RANGE_ID);
		break;
	case ROLE_PRINT:
		add_value(timeline, event);
		break;
	case ROLE_PUBLISHED:
		add_published(timeline, event);
		break;
	case ROLE_USERS:
		add_instant(timeline, event, "Tracepoints", event->type->name, 0);
		break;
	default:
		break;
	}
}
