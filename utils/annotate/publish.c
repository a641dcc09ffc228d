#include "utils/annotate/publish.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "utils/annotate/annotation_events.h"
#include "utils/base/value_text.h"
#include "utils/record/correlation.h"
#include "utils/sinks/subscribers/plugins.h"
#include "utils/sinks/subscribers/points.h"

#define LONGEST_KEY 64
/* Room for a key, its punctuation, any number and the mark of a cut. */
#define SMALLEST_ITEM (LONGEST_KEY + 48)

/* "a=1, b=text" */
struct item_list {
	char text[VALUE_TEXT_SIZE];
	size_t length;
	bool is_cut;
};

static void add_item(struct item_list *list, const struct thapi_value *value)
{
	size_t room = sizeof(list->text) - list->length;
	char *at = list->text + list->length;

	if (list->is_cut)
		return;
	list->is_cut = room < SMALLEST_ITEM;
	if (list->is_cut) {
		snprintf(at, room, ", ...(cut)");
		return;
	}

	size_t length = (size_t)snprintf(at, room, "%s%.*s=", list->length ? ", " : "", LONGEST_KEY,
					 value->name ? value->name : "");

	value_text(at + length, room - length - sizeof(", ...(cut)"), value);
	list->length += strlen(at);
}

static NOT_INLINE void record(const struct thapi_event *event, const char *type,
			      const struct thapi_value *values)
{
	struct item_list arguments = { "", 0, false };
	struct item_list metadata = { "", 0, false };
	int saved_errno = errno;

	for (unsigned i = 0; i < event->argument_count; i++)
		add_item(&arguments, &values[i]);
	for (const struct metadata *item = metadata_at(&point_of(event->point)->metadata); item;
	     item = metadata_at(&item->next))
		add_item(&metadata,
			 &(struct thapi_value){
				 item->key, NULL, THAPI_TEXT, { .text = metadata_value(item) } });
	event_published(event, type, arguments.text, metadata.text);
	errno = saved_errno;
}

struct thapi_stream *publish_open_stream(const char *name)
{
	int saved_errno = errno;
	struct channel *channel = name && annotations_start() ? plugins_open_channel(name) : NULL;

	errno = saved_errno;
	return channel ? &channel->stream : NULL;
}

/* The end of what began while recording was on is kept too. */
uint64_t publish(struct thapi_stream *stream, int type, struct thapi_point *point, uint64_t id,
		 uint64_t parent, const struct thapi_value *arguments, unsigned count)
{
	const char *type_name = channel_type_name(stream, type);
	struct channel *channel = channel_of(stream);
	bool is_end = type == THAPI_EVENT_END;

	if (!type_name || !point || !channel->is_published)
		return 0;

	uint64_t instance =
		is_end ? 0 : __atomic_add_fetch(&point_of(point)->instances, 1, __ATOMIC_RELAXED);
	bool is_heard = __atomic_load_n(&stream->heard_, __ATOMIC_RELAXED) >> type & 1;

	if (!is_heard || (is_end ? !id : !toggle_is_on()))
		return 0;

	struct notice notice = {
		.event = { stream, point->name, id ? id : correlation_new(),
			   parent ? parent : correlation_parent(), point, instance, type, false,
			   arguments ? count : 0 },
		.values = arguments,
	};

	if (session_keeps_events)
		record(&notice.event, type_name, arguments);
	if (channel_has_callback(channel, type))
		channel_notify(channel, &notice);
	return notice.event.correlation;
}
