#include "xprof/reports/listing/listing.h"

#include <unistd.h>

#include "xprof/base/escape.h"
#include "xprof/base/index.h"
#include "xprof/base/progress.h"
#include "xprof/store/trace/values.h"

struct listing {
	const struct trace *trace;
	FILE *stream;
	const char *host;
	struct buffer out;
	struct index open_calls, stack_texts;
};

static void print_frames(struct listing *listing, uint64_t stack)
{
	const char **text = index_get_by_word(&listing->stack_texts, stack);

	if (!*text)
		*text = stack_text(stacks_find(listing->trace->run->stacks, stack), ", ");
	buffer_add_text(&listing->out, ", frames: [");
	buffer_add_escaped(&listing->out, *text, "");
	buffer_add_text(&listing->out, "]");
}

static bool print_event(const struct event *event, void *context)
{
	struct listing *listing = context;
	struct buffer *out = &listing->out;
	const struct event_type *type = event->type;
	const struct constant *query = values_follow_call(
		listing->trace, index_get_by_word(&listing->open_calls, event->stream), event);
	bool first = true;

	if (!trace_keeps(listing->trace, event))
		return true;

	value_print_time(out, listing->trace, event->order_ticks);
	buffer_add_text(out, listing->host);
	buffer_add_decimal(out, event->vpid, 1);
	buffer_add_text(out, ", vtid: ");
	buffer_add_decimal(out, event->vtid, 1);
	buffer_add_text(out, " - ");
	buffer_add_text(out, type->name);
	for (size_t i = 0; i < type->fields.count; i++) {
		if (!value_is_shown(event, i))
			continue;
		buffer_add(out, first ? ": " : ", ", 2);
		buffer_add_text(out, type->fields.items[i].name);
		buffer_add_text(out, ": ");
		value_print(out, listing->trace, &type->fields.items[i], event_value(event, i),
			    query);
		first = false;
	}
	if (type->role == ROLE_STACK)
		print_frames(listing, event_number(event, FIELD_STACK));
	buffer_add_text(out, first ? ":\n" : "\n");
	return buffer_drain(out, listing->stream, false);
}

void listing_print(const struct trace *trace, FILE *stream)
{
	static struct listing listing;

	/* The buffer serves the next rank too. */
	listing = (struct listing){ .out = listing.out,
				    .open_calls = { .value_size = sizeof(struct open_calls) } };
	listing.stack_texts.value_size = sizeof(const char *);
	listing.trace = trace;
	listing.stream = stream;
	listing.host = format_text(" - %s - vpid: ",
				   escape_controls(trace->run->description.hostname, ""));
	/* A pipe may end in a pager on the same terminal. */
	progress_is_unwanted = lseek(fileno(stream), 0, SEEK_CUR) < 0;
	trace_read(trace, print_event, &listing);
	buffer_drain(&listing.out, stream, true);
	progress_is_unwanted = false;
}
