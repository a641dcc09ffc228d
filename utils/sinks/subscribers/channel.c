#include "utils/sinks/subscribers/channel.h"

#include <errno.h>
#include <string.h>

#include "utils/base/lock.h"
#include "utils/record/guard.h"
#include "utils/record/names.h"
#include "utils/record/session.h"

#define LOAD(place) __atomic_load_n(&(place), __ATOMIC_ACQUIRE)
#define STORE(place, value) __atomic_store_n(&(place), value, __ATOMIC_RELEASE)

THREAD_LOCAL bool is_in_callback;

void channel_call_each(const struct channel *channel, const struct thapi_event *event)
{
	uint64_t newest = LOAD(channel->last_number);
	const struct subscription *end = channel->subscriptions + LOAD(channel->used);

	for (const struct subscription *each = channel->subscriptions; each < end; each++)
		subscription_call(each, event, newest);
}

void channel_notify(struct channel *channel, struct notice *notice)
{
	if (unlikely(is_in_callback))
		return;

	int saved_errno = errno;
	struct all_guards outer = guard_raise_all();

	notice->event.stream = &channel->stream;
	is_in_callback = true;
	channel_call_each(channel, &notice->event);
	is_in_callback = false;
	guard_restore_all(&outer);
	errno = saved_errno;
}

static void sum_up(struct channel *channel)
{
	uint64_t types = 0;

	for (unsigned i = 0; i < channel->used && !channel->is_closed; i++)
		if (channel->subscriptions[i].number)
			types |= channel->subscriptions[i].types;
	STORE(channel->subscribed_types, types);
	/* An end is published only if its beginning was. */
	types |= (types >> THAPI_EVENT_END & 1) << THAPI_EVENT_BEGIN;
	STORE(channel->stream.heard_, session_keeps_events ? UINT64_MAX : types);
}

static uint64_t bits_of(int type)
{
	return type == THAPI_EVENT_ANY ? UINT64_MAX : 1ull << type;
}

static struct subscription *find(struct channel *channel, int type, thapi_callback *callback,
				 const void *data)
{
	for (struct subscription *each = channel->subscriptions;
	     each < channel->subscriptions + channel->used; each++)
		if (each->number && each->types == bits_of(type) && each->callback == callback &&
		    each->data == data)
			return each;
	return NULL;
}

static int add(struct channel *channel, int type, thapi_callback *callback, void *data)
{
	unsigned index = 0;

	if (find(channel, type, callback, data))
		return THAPI_DUPLICATE;
	while (index < channel->used && channel->subscriptions[index].number)
		index++;
	if (index == MAX_SUBSCRIPTIONS)
		return THAPI_FULL;

	struct subscription *added = &channel->subscriptions[index];

	STORE(added->types, bits_of(type));
	STORE(added->callback, callback);
	STORE(added->data, data);
	STORE(added->number, channel->last_number + 1);
	STORE(channel->used, channel->used + (index == channel->used));
	STORE(channel->last_number, added->number);
	sum_up(channel);
	return THAPI_OK;
}

static bool is_valid(const struct thapi_stream *stream, int type, thapi_callback *callback)
{
	return stream && callback && type >= 0 && type <= THAPI_EVENT_ANY;
}

int channel_subscribe(struct thapi_stream *stream, int type, thapi_callback *callback, void *data)
{
	if (!is_valid(stream, type, callback))
		return THAPI_INVALID;
	tracer_lock();

	int status = add(channel_of(stream), type, callback, data);

	tracer_unlock();
	return status;
}

int channel_unsubscribe(struct thapi_stream *stream, int type, thapi_callback *callback, void *data)
{
	if (!is_valid(stream, type, callback))
		return THAPI_INVALID;
	tracer_lock();

	struct subscription *found = find(channel_of(stream), type, callback, data);

	if (found) {
		struct channel *channel = channel_of(stream);

		STORE(found->number, 0);
		while (channel->used && !channel->subscriptions[channel->used - 1].number)
			STORE(channel->used, channel->used - 1);
		sum_up(channel);
	}
	tracer_unlock();
	return found ? THAPI_OK : THAPI_NOT_FOUND;
}

int channel_register_type(struct thapi_stream *stream, const char *name)
{
	if (!stream || !name)
		return THAPI_INVALID;

	const char **names = channel_of(stream)->type_names;
	int type = 0;

	tracer_lock();
	while (type < THAPI_EVENT_ANY &&
	       (names[type] ? strcmp(names[type], name) != 0 : type < THAPI_EVENT_FIRST_OWN))
		type++;
	if (type < THAPI_EVENT_ANY && !names[type])
		STORE(names[type], name_text(name_intern_api(name)));
	tracer_unlock();
	return type < THAPI_EVENT_ANY ? type : THAPI_FULL;
}

const char *channel_type_name(const struct thapi_stream *stream, int type)
{
	return stream && type >= 0 && type < THAPI_EVENT_ANY
		       ? LOAD(channel_of(stream)->type_names[type])
		       : NULL;
}

void channel_init(struct channel *channel, const char *name, bool is_published)
{
	*channel = (struct channel){
		.stream = { .name = name_text(name_intern_api(name)) },
		.is_published = is_published,
		.type_names = { "begin", "end", "mark", "value", "command" },
	};
	sum_up(channel);
}

void channel_close(struct channel *channel)
{
	tracer_lock();
	channel->is_closed = true;
	sum_up(channel);
	tracer_unlock();
}
