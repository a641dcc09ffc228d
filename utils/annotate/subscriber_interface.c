/* The table that thapi_subscriber.h calls through, and the accessors of an event. */
#include <string.h>

#include "utils/annotate/publish.h"
#include "utils/record/session.h"
#include "utils/sinks/subscribers/channel.h"
#include "utils/sinks/subscribers/points.h"
#include "utils/toggle/toggle.h"

static struct thapi_value value_of(const struct parameter *parameter, uint64_t word)
{
	uint64_t sign = 1ull << (parameter->size * 8 - 1);

	/* A register's bits above a narrow argument are undefined. */
	word &= sign | (sign - 1);

	struct thapi_value value = {
		parameter->name, parameter->type, parameter->kind, { .natural = word }
	};
	float single;

	if (value.kind == THAPI_SIGNED)
		value.as.natural = (word ^ sign) - sign;
	if (value.kind == THAPI_REAL && parameter->size == sizeof(single)) {
		memcpy(&single, &word, sizeof(single));
		value.as.real = single;
	}
	return value;
}

static int event_argument(const struct thapi_event *event, unsigned index,
			  struct thapi_value *value)
{
	const struct notice *notice = (const struct notice *)event;

	if (index >= event->argument_count)
		return THAPI_NOT_FOUND;
	*value = notice->parameters ? value_of(&notice->parameters[index], notice->words[index])
				    : notice->values[index];
	value->name = value->name ? value->name : "";
	value->type = value->type ? value->type : "";
	return THAPI_OK;
}

static uint64_t ns_between(uint64_t first, uint64_t last)
{
	return last > first ? (uint64_t)((double)(last - first) * 1e9 /
					 (double)session->ticks_per_second)
			    : 0;
}

static uint64_t event_time(const struct thapi_event *event)
{
	const struct notice *notice = (const struct notice *)event;

	return ns_between(session->start.ticks, notice->ticks ? notice->ticks : session_ticks());
}

static uint64_t event_duration(const struct thapi_event *event)
{
	const struct notice *notice = (const struct notice *)event;

	if (event->type == THAPI_EVENT_COMMAND)
		return notice->duration_ns;
	return notice->start_ticks ? ns_between(notice->start_ticks, notice->ticks) : 0;
}

static int is_recording(void)
{
	return toggle_is_on();
}

const struct thapi_tracer_streams_ thapi_tracer_streams = {
	.version = THAPI_SUBSCRIBER_VERSION,
	.subscribe = channel_subscribe,
	.unsubscribe = channel_unsubscribe,
	.event_argument = event_argument,
	.event_time = event_time,
	.event_duration = event_duration,
	.stream_open = publish_open_stream,
	.type_register = channel_register_type,
	.type_name = channel_type_name,
	.intern = point_intern,
	.point_make = point_make,
	.point_set = point_set,
	.point_get = point_get,
	.point_instances = point_instances,
	.is_recording = is_recording,
	.publish = publish,
};
