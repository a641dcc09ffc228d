/*
 * Prints each API call that takes longer than SLOW_CALL_MS (by default 10), as soon as it returns.
 *
 *     cc -shared -fPIC $(pkg-config --cflags thapi) slow_calls.c -o slow_calls.so
 *     iprof --subscriber slow_calls.so -- ./app
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <thapi_subscriber.h>

static double threshold_ms = 10;

static void print_argument(const struct thapi_value *value)
{
	if (value->kind == THAPI_SIGNED)
		fprintf(stderr, " %s=%" PRId64, value->name, value->as.integer);
	else if (value->kind == THAPI_UNSIGNED)
		fprintf(stderr, " %s=%" PRIu64, value->name, value->as.natural);
	else if (value->kind == THAPI_REAL)
		fprintf(stderr, " %s=%g", value->name, value->as.real);
	else
		fprintf(stderr, " %s=%p", value->name, value->as.pointer);
}

static void call_ended(const struct thapi_event *event, void *unused)
{
	double ms = (double)thapi_event_duration(event) / 1e6;
	struct thapi_value value;

	(void)unused;
	if (ms <= threshold_ms)
		return;
	flockfile(stderr);
	fprintf(stderr, "slow call: %s took %.3f ms, until %.3f s:", event->name, ms,
		(double)thapi_event_time(event) / 1e9);
	for (unsigned i = 0; thapi_event_argument(event, i, &value) == THAPI_OK; i++)
		print_argument(&value);
	fputc('\n', stderr);
	funlockfile(stderr);
}

__attribute__((constructor)) static void read_threshold(void)
{
	const char *given = getenv("SLOW_CALL_MS");

	if (given)
		threshold_ms = strtod(given, NULL);
}

/* Only calls and ranges have a duration at their end. */
void thapi_subscriber_init(unsigned version, struct thapi_stream *stream)
{
	if (version >= THAPI_SUBSCRIBER_VERSION && strcmp(stream->name, "annotations") != 0)
		thapi_subscribe(stream, THAPI_EVENT_END, call_ended, NULL);
}

void thapi_subscriber_finish(struct thapi_stream *stream)
{
	(void)stream;
}
