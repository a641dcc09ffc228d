#include "utils/annotate/annotation_events.h"

#include "generated/own_events.h"
#include "utils/record/thread.h"
#include "utils/sinks/events/stream.h"

static char *begin_with_label(uint16_t id, const struct label *label, const char *text)
{
	char *at = stream_begin_with_texts(id, (const char *[]){ label->source, text, NULL });

	return at ? put_number(at, label->domain_length, 4) : NULL;
}

void event_range_start(struct open_range *range)
{
	char *at = begin_with_label(range->label->kind == LABEL_SPAN ? EVENT_RANGE_START
								     : EVENT_RANGE_PUSH,
				    range->label, range_text(range));

	range->stream = thread_counters.stream->id;
	range->vtid = thread_counters.stream->vtid;
	range->start_ticks = session_ticks();
	if (at)
		stream_commit(put_number(at, range->correlation, 8), range->start_ticks);
}

void event_range_end(const struct open_range *range, uint64_t ticks)
{
	bool is_span = range->label->kind == LABEL_SPAN;
	char *at = begin_with_label(is_span ? EVENT_RANGE_END : EVENT_RANGE_POP, range->label,
				    range_text(range));

	if (!at)
		return;
	at = put_number(put_number(at, range->correlation, 8), range->start_ticks, 8);
	if (is_span)
		at = put_number(put_number(at, range->stream, 8), range->vtid, 4);
	stream_commit(at, ticks);
}

void event_range_path(const struct open_range *range, bool is_of_other_thread, uint32_t id,
		      uint32_t outer)
{
	char *at = begin_with_label(EVENT_RANGE_PATH, range->label, range->label->text);

	if (!at)
		return;
	at = put_number(put_number(at, id, 4), outer, 4);
	at = put_number(at, range->label->kind == LABEL_RANGE, 1);
	at = put_number(at, is_of_other_thread ? range->stream : 0, 8);
	stream_commit(put_number(at, is_of_other_thread ? range->vtid : 0, 4), session_ticks());
}

void event_mark(const struct label *label)
{
	char *at = begin_with_label(EVENT_MARK, label, label->text);

	if (at)
		stream_commit(at, session_ticks());
}

void event_print(const struct thapi_value *value, const char *text, const char *file, unsigned line)
{
	char *at = stream_begin_with_texts(
		EVENT_PRINT, (const char *[]){ value->name, text, value->type, file, NULL });

	if (at)
		stream_commit(put_number(put_number(at, line, 4), value->kind, 1), session_ticks());
}

void event_published(const struct thapi_event *event, const char *type, const char *arguments,
		     const char *metadata)
{
	const struct thapi_point *point = event->point;
	char *at = stream_begin_with_texts(
		EVENT_PUBLISHED, (const char *[]){ event->stream->name, point->name, type,
						   arguments, metadata, point->file, NULL });

	if (!at)
		return;
	at = put_number(at, point->line, 4);
	at = put_number(at, point->column, 4);
	at = put_number(at, point->id, 8);
	at = put_number(at, event->instance, 8);
	at = put_number(at, event->correlation, 8);
	stream_commit(put_number(at, event->parent, 8), session_ticks());
}
