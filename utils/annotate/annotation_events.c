#include "utils/annotate/annotation_events.h"

#include "generated/own_event_writers.h"

#define NAMES_OF(label, text) \
	.backend = (label)->source, .name = (text), .domain_length = (label)->domain_length
#define FIELDS_OF(range) NAMES_OF((range)->label, range_text(range)), .id = (range)->correlation

void event_range_start(struct open_range *range)
{
	char *end = range->label->kind == LABEL_SPAN ? EVENT_BEGIN(range_start, FIELDS_OF(range))
						     : EVENT_BEGIN(range_push, FIELDS_OF(range));

	range->stream = thread_counters.stream->id;
	range->vtid = thread_counters.stream->vtid;
	range->start_ticks = session_ticks();
	if (end)
		stream_commit(end, range->start_ticks);
}

void event_range_end(const struct open_range *range, uint64_t ticks)
{
	char *end;

	if (range->label->kind == LABEL_SPAN)
		end = EVENT_BEGIN(range_end, FIELDS_OF(range), .start_time = range->start_ticks,
				  .start_stream = range->stream, .start_vtid = range->vtid);
	else
		end = EVENT_BEGIN(range_pop, FIELDS_OF(range), .start_time = range->start_ticks);
	if (end)
		stream_commit(end, ticks);
}

void event_range_path(const struct open_range *range, bool is_of_other_thread, uint32_t id,
		      uint32_t outer)
{
	event_commit_now(EVENT_BEGIN(range_path, NAMES_OF(range->label, range->label->text),
				     .path = id, .outer_path = outer,
				     .nests = range->label->kind == LABEL_RANGE,
				     .other_stream = is_of_other_thread ? range->stream : 0,
				     .other_vtid = is_of_other_thread ? range->vtid : 0));
}

void event_mark(const struct label *label)
{
	event_commit_now(EVENT_BEGIN(mark, NAMES_OF(label, label->text)));
}

void event_print(const struct thapi_value *value, const char *text, const char *file, unsigned line)
{
	event_commit_now(EVENT_BEGIN(print, .expression = value->name, .value = text,
				     .type = value->type, .file = file, .line = line,
				     .kind = value->kind));
}

void event_published(const struct thapi_event *event, const char *type, const char *arguments,
		     const char *metadata)
{
	const struct thapi_point *point = event->point;

	event_commit_now(EVENT_BEGIN(published, .stream = event->stream->name, .name = point->name,
				     .type = type, .arguments = arguments, .metadata = metadata,
				     .file = point->file, .line = point->line,
				     .column = point->column, .point = point->id,
				     .instance = event->instance, .correlation = event->correlation,
				     .parent = event->parent));
}
