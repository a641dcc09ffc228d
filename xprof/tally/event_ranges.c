/* Ranges and marks, in the tally from events. */
#include "xprof/read/names.h"
#include "xprof/tally/event_counter.h"

struct path {
	const struct path *outer;
	struct measure *range;
};

void counter_prepare_ranges(struct counter *counter)
{
	counter->ranges.value_size = sizeof(struct measure);
	counter->paths.value_size = sizeof(struct path);
}

/* Ranges that nest and those that do not have rows apart, as in the counters. */
static struct measure *row_of(struct counter *counter, const struct stream *stream,
			      const struct event *event, bool nests)
{
	enum section section = event->type->role == ROLE_MARK ? SECTION_MARKS : SECTION_RANGES;
	const struct backend_choice *backend =
		backends_shown(counter->trace->shown, event_text(event, FIELD_BACKEND));
	const char *name = event_text(event, FIELD_NAME);
	struct measure *measure =
		index_get(&counter->ranges,
			  &(struct index_key){ { section, (uintptr_t)stream, (uintptr_t)backend,
						 nests, event_number(event, RANGE_DOMAIN_LENGTH) },
					       name });

	if (!measure->name) {
		*measure = (struct measure){ .section = section,
					     .backend = backend ? backend->name : "",
					     .name = name_for_report(name),
					     .thread = &stream->thread };
		ARRAY_APPEND(counter->measures, measure);
	}
	return measure;
}

static void count_end(struct measure *range, const struct event *event)
{
	uint64_t start = event_number(event, RANGE_START_TIME);

	statistics_add(&range->statistics, event->ticks > start ? event->ticks - start : 0);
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
	uint64_t id = event_number(event, PATH_ID);

	*path_with(counter, event, PATH_ID) = (struct path){
		event_number(event, PATH_OUTER) < id ? path_with(counter, event, PATH_OUTER) : NULL,
		row_of(counter, stream, event, event_number(event, PATH_NESTS))
	};
}

void count_annotation(struct counter *counter, const struct stream *stream,
		      const struct event *event)
{
	enum event_role role = event->type->role;

	if (role == ROLE_RANGE_END)
		stream = stream_with(counter, event_number(event, RANGE_STREAM), event->vpid,
				     (uint32_t)event_number(event, RANGE_VTID));
	if (role == ROLE_RANGE_PUSH || role == ROLE_RANGE_START)
		row_of(counter, stream, event, role == ROLE_RANGE_PUSH)->unended++;
	else if (role == ROLE_RANGE_POP || role == ROLE_RANGE_END)
		count_end(row_of(counter, stream, event, role == ROLE_RANGE_POP), event);
	else if (role == ROLE_RANGE_PATH)
		define_path(counter, stream, event);
	else if (role == ROLE_MARK)
		statistics_add(&row_of(counter, stream, event, false)->statistics, 0);
}

void count_in_ranges(struct counter *counter, const struct event *command)
{
	if (command->type->fields.count <= COMMAND_PATH || !event_number(command, COMMAND_PATH))
		return;
	for (const struct path *path = path_with(counter, command, COMMAND_PATH);
	     path && path->range; path = path->outer)
		path->range->device_ns += event_number(command, COMMAND_DURATION);
}
