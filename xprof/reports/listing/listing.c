/* A line for each event, in time order. It stops when the stream fails, as a closed pipe does. */
#include <unistd.h>

#include "xprof/base/escape.h"
#include "xprof/base/index.h"
#include "xprof/base/progress.h"
#include "xprof/model/tables/sensors.h"
#include "xprof/reports/report.h"

struct listing {
	const struct trace *trace;
	FILE *stream;
	bool hides_context;
	const char *host;
	uint32_t pid, tid;
	struct buffer place; /* the text for those, which most lines repeat */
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

static void print_place(struct listing *listing, const struct span *span)
{
	struct buffer *place = &listing->place;

	if (listing->hides_context) {
		buffer_add_text(&listing->out, " - ");
		return;
	}
	if (!place->size || span->pid != listing->pid || span->tid != listing->tid) {
		listing->pid = span->pid;
		listing->tid = span->tid;
		place->size = 0;
		buffer_add_text(place, listing->host);
		buffer_add_decimal(place, span->pid, 1);
		buffer_add_text(place, ", vtid: ");
		buffer_add_decimal(place, span->tid, 1);
		buffer_add_text(place, " - ");
	}
	buffer_add(&listing->out, place->bytes, place->size);
}

static bool print_event(void *state, const struct span *span)
{
	struct listing *listing = state;
	struct buffer *out = &listing->out;
	struct arguments arguments = span->arguments;
	bool is_first = true;

	print_time_of_day(out, &listing->trace->clock, span->start);
	print_place(listing, span);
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

static void print_value(struct buffer *out, const struct span_reading *reading)
{
	const struct sensor *sensor = reading->sensor;
	char text[32];

	if (sensor->accumulates && sensor->unit != SENSOR_JOULES) {
		buffer_add_decimal(out, reading->so_far, 1);
		return;
	}
	snprintf(text, sizeof(text), "%.15g",
		 sensor->accumulates ? sensor_amount(sensor->unit, (double)reading->so_far)
				     : reading->value);
	buffer_add_text(out, text);
}

static void print_field(struct buffer *out, const char *label, const char *text)
{
	buffer_add_text(out, label);
	buffer_add_escaped(out, text, "");
}

/* What accumulates is listed as its growth since the start. CXI's lines have THAPI's names. */
static bool print_reading(struct listing *listing, const struct span *span)
{
	const struct sensor *sensor = span->reading.sensor;
	struct buffer *out = &listing->out;

	if (span->reading.repeats || !sensor_has_track(sensor, listing->trace->shown))
		return true;
	print_time_of_day(out, &listing->trace->clock, span->end);
	print_place(listing, span);
	if (!strcmp(sensor->source, CXI_SOURCE)) {
		print_field(out, "lttng_ust_cxi_sampling:cxi: interface_name: ", sensor->device);
		print_field(out, ", counter: ", sensor->name);
	} else {
		print_field(out, "thapi:counter: source: ", sensor->source);
		print_field(out, sensor->device[0] ? ", device: " : "", sensor->device);
		print_field(out, ", name: ", sensor->name);
		print_field(out, ", unit: ", sensor_unit_name(sensor->unit));
	}
	buffer_add_text(out, ", value: ");
	print_value(out, &span->reading);
	buffer_add_text(out, "\n");
	return buffer_drain(out, listing->stream, false);
}

static bool print_span(void *state, const struct span *span)
{
	return span->kind == SPAN_READING ? print_reading(state, span) : print_event(state, span);
}

static struct span_consumer begin_rank(void *state, const struct trace *trace)
{
	const struct report_request *request = state;
	FILE *stream = request->output.stream;
	struct listing *listing = allocate(sizeof(*listing));

	*listing = (struct listing){
		.trace = trace,
		.stream = stream,
		.hides_context = request->view->hides_context,
		.host = format_text(" - %s - vpid: ",
				    escape_controls(trace->run->description.hostname, "")),
		.stack_texts.value_size = sizeof(const char *),
	};
	/* A pipe may end in a pager on the same terminal. */
	progress_is_unwanted = lseek(fileno(stream), 0, SEEK_CUR) < 0;
	return (struct span_consumer){ SPAN_BIT(SPAN_EVENT) | SPAN_BIT(SPAN_READING), 0, print_span,
				       listing };
}

static void end_rank(void *state)
{
	struct listing *listing = state;

	buffer_drain(&listing->out, listing->stream, true);
	progress_is_unwanted = false;
}

const struct report_type listing_report = {
	.option = "trace",
	.needs_trace = true,
	.begin_rank = begin_rank,
	.end_rank = end_rank,
};
