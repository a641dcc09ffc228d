/* A plugin whose callback, for every event, does nothing. */
#include "headers/thapi_subscriber.h"

static void nothing(const struct thapi_event *event, void *data)
{
	(void)event;
	(void)data;
}

void thapi_subscriber_init(unsigned version, struct thapi_stream *stream)
{
	(void)version;
	thapi_subscribe(stream, THAPI_EVENT_ANY, nothing, NULL);
}

void thapi_subscriber_finish(struct thapi_stream *stream)
{
	(void)stream;
}
