#include "xprof/reports/listing/listing.h"

#include <unistd.h>

#include "xprof/base/escape.h"
#include "xprof/base/index.h"
#include "xprof/base/progress.h"

struct listing {
	const struct trace *trace;
	FILE *stream;
	const char *host;
	struct buffer out;
	struct index stack_texts;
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

static bool print_event(void *state, const struct span *span)
{
	struct listing *listing = state;
	struct buffer *out = &listing->out;
	struct arguments arguments = span->arguments;
	bool is_first = true;

	print_time_of_day(out, &listing->trace->clock, span->start);
	buffer_add_text(out, listing->host);
	buffer_add_decimal(out, span->pid, 1);
	buffer_add_text(out, ", vtid: ");
	buffer_add_decimal(out, span->tid, 1);
	buffer_add_text(out, " - ");
	buffer_add_text(out, span->name);
	for (struct argument each; arguments_next(&arguments, &each); is_first = false) {
		buffer_add(out, is_first ? ": " : ", ", 2);
		buffer_add_text(out, each.field->name);
		buffer_add_text(out, ": ");
		argument_print(out, &listing->trace->clock, &each);
	}
	if (span->stack)
		print_frames(listing, span->stack);
	if (is_first)
		buffer_add_text(out, ":");
	buffer_add_text(out, "\n");
	return buffer_drain(out, listing->stream, false);
}

struct span_consumer listing_begin(const struct trace *trace, FILE *stream)
{
	struct listing *listing = allocate(sizeof(*listing));

	*listing = (struct listing){
		.trace = trace,
		.stream = stream,
		.host = format_text(" - %s - vpid: ",
				    escape_controls(trace->run->description.hostname, "")),
		.stack_texts.value_size = sizeof(const char *),
	};
	/* A pipe may end in a pager on the same terminal. */
	progress_is_unwanted = lseek(fileno(stream), 0, SEEK_CUR) < 0;
	return (struct span_consumer){ SPAN_BIT(SPAN_EVENT), 0, print_event, listing };
}

void listing_end(void *state)
{
	struct listing *listing = state;

	buffer_drain(&listing->out, listing->stream, true);
	progress_is_unwanted = false;
}
