/* A plugin that writes all that it gets to events.json, as one object a line. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <thapi_subscriber.h>

static FILE *out;

static void print_value(const struct thapi_value *value)
{
	fprintf(out, "\"%s\": {\"type\": \"%s\", \"value\": ", value->name, value->type);
	if (value->kind == THAPI_TEXT)
		fprintf(out, "\"%s\"}", value->as.text);
	else if (value->kind == THAPI_REAL)
		fprintf(out, "%g}", value->as.real);
	else if (value->kind == THAPI_POINTER)
		fprintf(out, "\"%p\"}", value->as.pointer);
	else if (value->kind == THAPI_UNSIGNED)
		fprintf(out, "%" PRIu64 "}", value->as.natural);
	else
		fprintf(out, "%" PRId64 "}", value->as.integer);
}

static void log_event(const struct thapi_event *event, void *unused)
{
	struct thapi_value value;

	(void)unused;
	flockfile(out);
	fprintf(out, "{\"stream\": \"%s\", \"type\": \"%s\", \"name\": \"%s\", \"failed\": %d, ",
		event->stream->name, thapi_type_name(event->stream, event->type), event->name,
		event->failed);
	fprintf(out,
		"\"id\": %" PRIu64 ", \"parent\": %" PRIu64 ", \"time\": %" PRIu64
		", \"duration\": %" PRIu64 ", ",
		event->correlation, event->parent, thapi_event_time(event),
		thapi_event_duration(event));
	if (event->point)
		fprintf(out, "\"line\": %u, \"instance\": %" PRIu64 ", \"owner\": \"%s\", ",
			event->point->line, event->instance,
			thapi_point_get(event->point, "owner")
				? thapi_point_get(event->point, "owner")
				: "");
	fputs("\"args\": {", out);
	for (unsigned i = 0; thapi_event_argument(event, i, &value) == THAPI_OK; i++) {
		fputs(i ? ", " : "", out);
		print_value(&value);
	}
	fputs("}}\n", out);
	funlockfile(out);
}

void thapi_subscriber_init(unsigned version, struct thapi_stream *stream)
{
	if (!out && !(out = fopen("events.json", "w")))
		abort();
	fprintf(out, "{\"init\": \"%s\", \"version\": %u}\n", stream->name, version);
	if (thapi_subscribe(stream, THAPI_EVENT_ANY, log_event, NULL))
		abort();
}

#ifndef NO_FINISH
void thapi_subscriber_finish(struct thapi_stream *stream)
{
	fprintf(out, "{\"finish\": \"%s\"}\n", stream->name);
}
#endif
