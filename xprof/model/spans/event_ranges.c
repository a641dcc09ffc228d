/* Ranges and marks, in the tally from events. */
#include "utils/format/range_names.h"
#include "xprof/base/buffer.h"
#include "xprof/model/spans/event_counter.h"
#include "xprof/store/run/names.h"

struct path {
	const struct path *outer;
	uint64_t *device_ns; /* in the row of its innermost range */
};

struct range_row {
	struct measure measure;
	uint64_t open_ticks; /* the sum of the starts of those that are open */
};

void counter_prepare_ranges(struct counter *counter)
{
	counter->ranges.value_size = sizeof(struct range_row);
	counter->paths.value_size = sizeof(struct path);
}

/* As the counters have it. It lasts until the next call. */
static const char *tally_name(const struct counter *counter, const struct event *event)
{
	static struct buffer folded;
	const char *name = event_text(event, FIELD_NAME);
	size_t length = strlen(name);
	size_t domain = event_number(event, RANGE_DOMAIN_LENGTH);
	size_t start = domain && domain < length ? domain + 1 : 0;
	size_t end = start + range_name_folded_length(name + start, length - start);

	if (end == length || event->type->role == ROLE_MARK ||
	    counter->trace->run->description.format < 2)
		return name;
	folded.size = 0;
	buffer_add(&folded, name, end);
	buffer_add(&folded, "", 1);
	return folded.bytes;
}

/* Ranges that nest and those that do not have rows apart, as in the counters. */
static struct range_row *row_of(struct counter *counter, const struct stream *stream,
				const struct event *event, bool nests)
{
	enum section section = event->type->role == ROLE_MARK ? SECTION_MARKS : SECTION_RANGES;
	const struct backend_choice *backend =
		backends_shown(counter->trace->shown, event_text(event, FIELD_BACKEND));
	const char *name = tally_name(counter, event);
	struct range_row *row =
		index_get(&counter->ranges,
			  &(struct index_key){ { section, (uintptr_t)stream, (uintptr_t)backend,
						 nests, event_number(event, RANGE_DOMAIN_LENGTH) },
					       name });
	struct measure *measure = &row->measure;

	if (!measure->name) {
		*measure = (struct measure){ .section = section,
					     .backend = backend ? backend->name : "",
					     .name = name_for_report(name),
					     .thread = &stream->thread,
					     .is_started =
						     section == SECTION_RANGES && !nests &&
						     counter->trace->run->description.format > 1 };
		ARRAY_APPEND(counter->all_ranges, row);
		ARRAY_APPEND(counter->measures, measure);
	}
	return row;
}

static void count_start(struct range_row *row, const struct event *event)
{
	row->measure.unended++;
	row->open_ticks += event->ticks;
}

static void count_end(struct range_row *row, const struct event *event)
{
	struct measure *range = &row->measure;
	uint64_t start = event_number(event, RANGE_START_TIME);

	statistics_add(&range->statistics, event->ticks > start ? event->ticks - start : 0);
	row->open_ticks -= range->unended ? start : 0;
	range->unended -= range->unended > 0;
}

static struct path *path_with(struct counter *counter, const struct event *event, size_t field)
{
	return index_get(&counter->paths,
			 &(struct index_key){ { event->vpid, event_number(event, field) }, NULL });
}

/* An outer path is the older one; a damaged trace must not make a ring of them. */
static void define_path(struct counter *counter, const struct stream *stream,
			const struct event *event)
{
	bool is_of_other_thread = event->type->fields.count > RANGE_PATH_OTHER_VTID &&
				  event_number(event, RANGE_PATH_OTHER_STREAM);
	bool has_outer =
		event_number(event, RANGE_PATH_OUTER_PATH) < event_number(event, RANGE_PATH_PATH);

	if (is_of_other_thread)
		stream = stream_with(counter, event_number(event, RANGE_PATH_OTHER_STREAM),
				     event->vpid,
				     (uint32_t)event_number(event, RANGE_PATH_OTHER_VTID));

	struct measure *range =
		&row_of(counter, stream, event, event_number(event, RANGE_PATH_NESTS))->measure;

	*path_with(counter, event, RANGE_PATH_PATH) =
		(struct path){ has_outer ? path_with(counter, event, RANGE_PATH_OUTER_PATH) : NULL,
			       is_of_other_thread ? &range->other_threads_ns : &range->device_ns };
}

void count_annotation(struct counter *counter, const struct stream *stream,
		      const struct event *event)
{
	enum event_role role = event->type->role;

	if (role == ROLE_RANGE_END)
		stream = stream_with(counter, event_number(event, RANGE_END_START_STREAM),
				     event->vpid,
				     (uint32_t)event_number(event, RANGE_END_START_VTID));
	if (role == ROLE_RANGE_PUSH || role == ROLE_RANGE_START)
		count_start(row_of(counter, stream, event, role == ROLE_RANGE_PUSH), event);
	else if (role == ROLE_RANGE_POP || role == ROLE_RANGE_END)
		count_end(row_of(counter, stream, event, role == ROLE_RANGE_POP), event);
	else if (role == ROLE_RANGE_PATH)
		define_path(counter, stream, event);
	else if (role == ROLE_MARK)
		statistics_add(&row_of(counter, stream, event, false)->measure.statistics, 0);
}

void count_in_ranges(struct counter *counter, const struct event *command)
{
	if (command->type->fields.count <= COMMAND_PATH || !event_number(command, COMMAND_PATH))
		return;
	for (const struct path *path = path_with(counter, command, COMMAND_PATH);
	     path && path->device_ns; path = path->outer)
		*path->device_ns += event_number(command, COMMAND_DURATION);
}

void counter_finish_ranges(struct counter *counter)
{
	struct index end_at_exit = { .value_size = sizeof(bool) };

	FOR_EACH (measure, counter->counted->measures)
		if (measure->ends_at_exit)
			*(bool *)index_get(&end_at_exit,
					   &(struct index_key){ .text = measure->name }) = true;
	FOR_EACH (row, counter->all_ranges) {
		struct measure *range = &(*row)->measure;

		range->ends_at_exit =
			range->unended &&
			*(bool *)index_get(&end_at_exit,
					   &(struct index_key){ .text = range->name });
		measure_end_at_exit(range, (*row)->open_ticks);
	}
}
