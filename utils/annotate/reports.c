#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "utils/annotate/annotation_events.h"
#include "utils/record/correlation.h"
#include "utils/sinks/subscribers/plugins.h"

static void notify(const struct label *label, const char *text, struct notice *notice)
{
	const struct thapi_value source = {
		"source", "const char *", THAPI_TEXT, { .text = label->source }
	};

	notice->event.name = text;
	notice->event.argument_count = 1;
	notice->values = &source;
	channel_notify(annotation_channel, notice);
}

/* Past the limit on names the label is another altogether, and events have that one too. */
static void keep_whole_text(struct open_range *range, const struct domain *domain, const char *name,
			    size_t length)
{
	const struct label *label = range->label;
	int saved_errno = errno;

	if (label->name_length < length &&
	    label->name_length == range_name_folded_length(name, length) &&
	    !memcmp(label->name, name, label->name_length))
		range->whole_text = label_text(domain, name, length);
	errno = saved_errno;
}

void report_range_start(struct open_range *range, const struct domain *domain, const char *name,
			size_t length)
{
	keep_whole_text(range, domain, name, length);
	range->parent = correlation_parent();
	range->correlation = correlation_new();
	if (channel_has_callback(annotation_channel, THAPI_EVENT_BEGIN))
		notify(range->label, range_text(range),
		       &(struct notice){ .event = { .type = THAPI_EVENT_BEGIN,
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
		notify(range->label, range_text(range),
		       &(struct notice){ .event = { .type = THAPI_EVENT_END,
						    .correlation = range->correlation,
						    .parent = range->parent },
					 .ticks = ticks,
					 .start_ticks = range->start_ticks });
	free(range->whole_text);
}

void report_mark(const struct label *label)
{
	if (session_keeps_events)
		event_mark(label);
	if (channel_has_callback(annotation_channel, THAPI_EVENT_MARK))
		notify(label, label->text,
		       &(struct notice){ .event = { .type = THAPI_EVENT_MARK,
						    .correlation = correlation_new(),
						    .parent = correlation_parent() } });
}
