#include "utils/annotate/open_ranges.h"
#include "utils/events/annotation_events.h"
#include "utils/subscribe/correlation.h"
#include "utils/subscribe/plugins.h"

static void notify(const struct label *label, struct notice *notice)
{
	const struct thapi_value source = {
		"source", "const char *", THAPI_TEXT, { .text = label->source }
	};

	notice->event.name = label->text;
	notice->event.argument_count = 1;
	notice->values = &source;
	channel_notify(annotation_channel, notice);
}

void report_range_start(struct open_range *range)
{
	range->parent = correlation_parent();
	range->correlation = correlation_new();
	if (channel_has_callback(annotation_channel, THAPI_EVENT_BEGIN))
		notify(range->label, &(struct notice){ .event = { .type = THAPI_EVENT_BEGIN,
								  .correlation = range->correlation,
								  .parent = range->parent } });
	if (session_keeps_events)
		event_range_start(range);
	else
		range->start_ticks = session_ticks();
}

void report_range_end(const struct open_range *range, uint64_t ticks)
{
	if (session_keeps_events)
		event_range_end(range, ticks);
	if (channel_has_callback(annotation_channel, THAPI_EVENT_END))
		notify(range->label, &(struct notice){ .event = { .type = THAPI_EVENT_END,
								  .correlation = range->correlation,
								  .parent = range->parent },
						       .ticks = ticks,
						       .start_ticks = range->start_ticks });
}

void report_mark(const struct label *label)
{
	if (session_keeps_events)
		event_mark(label);
	if (channel_has_callback(annotation_channel, THAPI_EVENT_MARK))
		notify(label, &(struct notice){ .event = { .type = THAPI_EVENT_MARK,
							   .correlation = correlation_new(),
							   .parent = correlation_parent() } });
}
