/* The toggle's regions, ranges, marks, values, and the events of libraries and of tracepoints. */
#include "utils/format/range_names.h"
#include "xprof/base/escape.h"
#include "xprof/reports/timeline/state.h"

enum track_use { TRACK_TOGGLE, TRACK_RANGES, TRACK_EVENTS, TRACK_VALUES, TRACK_LANES, NAME };

/* A track or a name; or for slices that need not nest, their lanes that are free. */
struct place {
	uint64_t id;
	struct range_lane *free_lanes;
};

struct range_lane {
	uint64_t track;
	struct place *place;
	struct range_lane *next_free;
};

void timeline_begin_annotations(struct timeline *timeline)
{
	timeline->annotations.value_size = sizeof(struct place);
	timeline->open_lanes.size = sizeof(struct range_lane *);
}

static struct place *place_of(struct timeline *timeline, enum track_use use, uint64_t parent,
			      const char *name)
{
	return index_get(&timeline->annotations, INDEX_KEY(name, use, parent));
}

static uint64_t track_of(struct timeline *timeline, const struct span *span, enum track_use use,
			 const char *name)
{
	uint64_t parent = use == TRACK_TOGGLE || use == TRACK_VALUES
				  ? timeline_process_track(timeline, span->pid)
				  : timeline_thread_track(timeline, span->pid, span->tid);
	struct place *place = place_of(timeline, use, parent, name);

	if (!place->id)
		place->id = (use == TRACK_VALUES ? perfetto_counter_track : perfetto_track)(
			&timeline->writer, parent, escape_invalid(name));
	return place->id;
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

static enum category category_of(const struct span *span)
{
	switch (span->kind) {
	case SPAN_RECORDING:
		return CATEGORY_TOGGLE;
	case SPAN_RANGE:
		return CATEGORY_RANGE;
	case SPAN_MARK:
		return CATEGORY_MARK;
	case SPAN_VALUE:
		return CATEGORY_VALUE;
	default:
		return CATEGORY_EVENT;
	}
}

static void add_slice(struct timeline *timeline, const struct span *span, enum slice_side side,
		      uint64_t track, const char *name)
{
	struct perfetto *writer = &timeline->writer;
	uint64_t id = name_of(timeline, name);
	struct arguments arguments = span->arguments;
	struct argument each;
	uint64_t labels[MAX_FIELDS];
	size_t count = 0;

	while (arguments_next(&arguments, &each))
		labels[count++] = name_of(timeline, each.field->name);
	perfetto_slice(writer, side, track, timeline_ns(timeline, span->start), id,
		       category_of(span));
	arguments = span->arguments;
	for (size_t i = 0; i < count && arguments_next(&arguments, &each); i++) {
		if (each.field->kind == KIND_TEXT) {
			buffer_add_escaped(perfetto_begin_text(writer, labels[i]), each.value.data,
					   "");
			perfetto_end_text(writer);
		} else {
			timeline_add_argument(timeline, labels[i], &each);
		}
	}
	perfetto_slice_done(writer);
}

static void add_opening_or_end(struct timeline *timeline, const struct span *span, uint64_t track,
			       const char *name)
{
	if (span->state == SPAN_OPENING)
		add_slice(timeline, span, SLICE_BEGIN, track, name);
	else if (span->state == SPAN_WHOLE)
		perfetto_end_slice(&timeline->writer, track, timeline_ns(timeline, span->end));
}

static void add_instant(struct timeline *timeline, const struct span *span, enum track_use use,
			const char *title)
{
	add_slice(timeline, span, SLICE_INSTANT, track_of(timeline, span, use, title), span->name);
}

/* "Ranges", a backend's title, or that and a domain: ranges nest only within one of these. */
static const char *domain_title(struct timeline *timeline, const struct span *span)
{
	const struct backend_choice *backend = backends_find(timeline->trace->shown, span->backend);
	struct buffer *title = &timeline->text;

	title->size = 0;
	buffer_add_text(title, backend ? backend->title : "Ranges");
	buffer_add_text(title, span->range.domain[0] ? " " : "");
	buffer_add(title, span->range.domain, strlen(span->range.domain) + 1);
	return title->bytes;
}

static struct range_lane *take_lane(struct timeline *timeline, uint32_t pid, const char *title)
{
	uint64_t process = timeline_process_track(timeline, pid);
	struct place *place = place_of(timeline, TRACK_LANES, process, title);
	struct range_lane *lane = place->free_lanes;

	if (lane) {
		place->free_lanes = lane->next_free;
		return lane;
	}
	lane = allocate(sizeof(*lane));
	lane->place = place;
	lane->track = perfetto_track(&timeline->writer, process, escape_invalid(title));
	return lane;
}

/* What need not nest has a track to itself for as long as it lasts. */
static void add_in_lane(struct timeline *timeline, const struct span *span, const char *title)
{
	if (span->state == SPAN_NO_OPENING)
		return;

	struct range_lane **lane = span_state_of(&timeline->open_lanes, span->slot);

	if (span->state == SPAN_OPENING) {
		*lane = take_lane(timeline, span->pid, title);
	} else {
		(*lane)->next_free = (*lane)->place->free_lanes;
		(*lane)->place->free_lanes = *lane;
	}
	add_opening_or_end(timeline, span, (*lane)->track, span->name);
}

static void add_range(struct timeline *timeline, const struct span *span)
{
	const char *title = domain_title(timeline, span);

	if (span->range.nests)
		add_opening_or_end(timeline, span, track_of(timeline, span, TRACK_RANGES, title),
				   span->name);
	else
		add_in_lane(timeline, span, title);
}

static void add_value(struct timeline *timeline, const struct span *span)
{
	add_instant(timeline, span, TRACK_EVENTS, "Values");
	if (!span->value.is_number)
		return;

	uint64_t track = track_of(timeline, span, TRACK_VALUES, span->name);

	perfetto_slice(&timeline->writer, SLICE_COUNTER, track, timeline_ns(timeline, span->start),
		       0, NO_CATEGORY);
	perfetto_counter(&timeline->writer, span->value.number);
	perfetto_slice_done(&timeline->writer);
}

void timeline_add_annotation(struct timeline *timeline, const struct span *span)
{
	switch (span->kind) {
	case SPAN_RECORDING:
		add_opening_or_end(timeline, span, track_of(timeline, span, TRACK_TOGGLE, "Toggle"),
				   "Recording");
		break;
	case SPAN_RANGE:
		add_range(timeline, span);
		break;
	case SPAN_MARK:
		add_instant(timeline, span, TRACK_RANGES, domain_title(timeline, span));
		break;
	case SPAN_VALUE:
		add_value(timeline, span);
		break;
	case SPAN_OPERATION:
		add_in_lane(timeline, span, span->backend);
		break;
	case SPAN_NOTICE:
		add_instant(timeline, span, TRACK_EVENTS, span->backend);
		break;
	default:
		add_instant(timeline, span, TRACK_EVENTS, "Tracepoints");
	}
}
