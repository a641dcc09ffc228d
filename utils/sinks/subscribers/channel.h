/* The tracer's side of a thapi_stream: its callbacks, and how they are called without a lock. */
#pragma once

#include <stdbool.h>

#include "headers/thapi_subscriber.h"
#include "utils/base/compiler.h"

#define MAX_SUBSCRIPTIONS 32

/* A reader trusts the rest only if `number` is the same before and after it reads them. */
struct subscription {
	uint64_t number; /* 0 while it is free */
	uint64_t types;	 /* a bit for each */
	thapi_callback *callback;
	void *data;
};

struct channel {
	struct thapi_stream stream;
	uint64_t subscribed_types;
	uint64_t last_number;
	unsigned used;	   /* places, up to the last that is taken */
	unsigned offers;   /* how many plugins it was offered to */
	bool is_published; /* a library's, and not the tracer's */
	bool is_closed;
	struct subscription subscriptions[MAX_SUBSCRIPTIONS];
	const char *type_names[THAPI_EVENT_ANY];
	struct channel *next;
};

/* How to read one word of a call. */
struct parameter {
	const char *name;
	const char *type;
	enum thapi_kind kind;
	unsigned size;
};

/* An event, with what its accessors need. */
struct notice {
	struct thapi_event event;
	uint64_t ticks; /* 0 for now */
	union {
		uint64_t start_ticks; /* or 0 */
		uint64_t duration_ns; /* of a command */
	};
	const struct parameter *parameters; /* NULL if it has values, and not words */
	union {
		const struct thapi_value *values;
		const uint64_t *words;
	};
};

/* While it is set, the thread's calls are not recorded, and its events reach no callback. */
extern THREAD_LOCAL bool is_in_callback SHARED(is_in_callback);

static inline struct channel *channel_of(const struct thapi_stream *stream)
{
	return (struct channel *)stream;
}

/* `channel` may be NULL. */
static ALWAYS_INLINE bool channel_has_callback(const struct channel *channel, int type)
{
	return channel && __atomic_load_n(&channel->subscribed_types, __ATOMIC_RELAXED) >> type & 1;
}

/* What was subscribed after the event began waits for the next, so that none is called twice. */
static ALWAYS_INLINE void subscription_call(const struct subscription *subscription,
					    const struct thapi_event *event, uint64_t newest)
{
	uint64_t number = __atomic_load_n(&subscription->number, __ATOMIC_ACQUIRE);
	bool is_wanted = __atomic_load_n(&subscription->types, __ATOMIC_ACQUIRE) >> event->type & 1;
	thapi_callback *callback = __atomic_load_n(&subscription->callback, __ATOMIC_ACQUIRE);
	void *data = __atomic_load_n(&subscription->data, __ATOMIC_ACQUIRE);

	if (is_wanted && number - 1 < newest &&
	    __atomic_load_n(&subscription->number, __ATOMIC_ACQUIRE) == number)
		callback(event, data);
}

void channel_call_each(const struct channel *channel, const struct thapi_event *event);

/* Keeps errno. Must not have the tracer's lock. */
void channel_notify(struct channel *channel, struct notice *notice);

int channel_subscribe(struct thapi_stream *stream, int type, thapi_callback *callback, void *data);
int channel_unsubscribe(struct thapi_stream *stream, int type, thapi_callback *callback,
			void *data);
int channel_register_type(struct thapi_stream *stream, const char *name);
const char *channel_type_name(const struct thapi_stream *stream, int type);

void channel_init(struct channel *channel, const char *name, bool is_published);
/* No event is delivered afterwards. */
void channel_close(struct channel *channel);
