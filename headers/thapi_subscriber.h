/*
 * Events as they happen, for plugins (iprof --subscriber FILE) and for libraries that publish their
 * own. It needs no library, any thread may call any of it, and outside iprof it does nothing.
 * docs/subscribers.md lists the streams and their events.
 */
#ifndef THAPI_SUBSCRIBER_H
#define THAPI_SUBSCRIBER_H

#include "thapi/tracer.h"

/* Later versions only add: functions, event types, and members at the ends of structures. */
#define THAPI_SUBSCRIBER_VERSION 1

#ifdef __cplusplus
extern "C" {
#endif

enum thapi_event_type {
	THAPI_EVENT_BEGIN, /* of a call or a range */
	THAPI_EVENT_END,
	THAPI_EVENT_MARK,
	THAPI_EVENT_VALUE,	    /* from thapi_print() */
	THAPI_EVENT_COMMAND,	    /* a device has finished one */
	THAPI_EVENT_FIRST_OWN = 16, /* thapi_type_register() gives these */
	THAPI_EVENT_ANY = 63	    /* only for subscribing */
};

enum thapi_status {
	THAPI_OK,
	THAPI_DUPLICATE = -1,
	THAPI_NOT_FOUND = -2,
	THAPI_FULL = -3,   /* a stream has up to 32 callbacks, and 47 types of its own */
	THAPI_INVALID = -4 /* also outside iprof */
};

/* The tracer makes streams, points and events. The first two are never freed. */
struct thapi_stream {
	const char *name;
	uint64_t heard_; /* private */
};

struct thapi_point {
	uint64_t id; /* from the next four alone, so the same in every run */
	const char *name;
	const char *file;
	uint32_t line;
	uint32_t column;
};

/* It is valid, with all that it leads to, until the callback returns. */
struct thapi_event {
	struct thapi_stream *stream;
	const char *name;
	uint64_t correlation; /* unique in the process; a beginning and its end share it */
	uint64_t parent;      /* the call or range that it is inside of, or 0 */
	const struct thapi_point *point; /* NULL unless a library published it */
	uint64_t instance;		 /* of its point, from 1; 0 for an end */
	int type;
	int failed; /* for a call's end */
	unsigned argument_count;
};

typedef void thapi_callback(const struct thapi_event *event, void *data);

/*
 * A plugin defines both. Each stream is offered once, before its first event, and finished when the
 * process exits. `version` is the tracer's THAPI_SUBSCRIBER_VERSION.
 */
__attribute__((visibility("default"))) void thapi_subscriber_init(unsigned version,
								  struct thapi_stream *stream);
__attribute__((visibility("default"))) void thapi_subscriber_finish(struct thapi_stream *stream);

struct thapi_tracer_streams_ {
	unsigned version;
	int (*subscribe)(struct thapi_stream *, int, thapi_callback *, void *);
	int (*unsubscribe)(struct thapi_stream *, int, thapi_callback *, void *);
	int (*event_argument)(const struct thapi_event *, unsigned, struct thapi_value *);
	uint64_t (*event_time)(const struct thapi_event *);
	uint64_t (*event_duration)(const struct thapi_event *);
	struct thapi_stream *(*stream_open)(const char *);
	int (*type_register)(struct thapi_stream *, const char *);
	const char *(*type_name)(const struct thapi_stream *, int);
	const char *(*intern)(const char *);
	struct thapi_point *(*point_make)(const char *, const char *, uint32_t, uint32_t);
	int (*point_set)(struct thapi_point *, const char *, const char *);
	const char *(*point_get)(const struct thapi_point *, const char *);
	uint64_t (*point_instances)(const struct thapi_point *);
	int (*is_recording)(void);
	uint64_t (*publish)(struct thapi_stream *, int, struct thapi_point *, uint64_t, uint64_t,
			    const struct thapi_value *, unsigned);
};

extern THAPI_WEAK_ const struct thapi_tracer_streams_ thapi_tracer_streams;

#define THAPI_ASK_(call, otherwise) \
	(THAPI_FIND_(thapi_tracer_streams) ? THAPI_FIND_(thapi_tracer_streams)->call : (otherwise))

/* Subscribing */

/* These return an enum thapi_status. Two subscriptions are the same if all four arguments are. */
THAPI_INLINE_ int thapi_subscribe(struct thapi_stream *stream, int type, thapi_callback *callback,
				  void *data)
{
	return THAPI_ASK_(subscribe(stream, type, callback, data), THAPI_INVALID);
}

/* It does not wait: another thread may still be delivering one event to the callback. */
THAPI_INLINE_ int thapi_unsubscribe(struct thapi_stream *stream, int type, thapi_callback *callback,
				    void *data)
{
	return THAPI_ASK_(unsubscribe(stream, type, callback, data), THAPI_INVALID);
}

/* Returns THAPI_OK, or THAPI_NOT_FOUND past the last argument. */
THAPI_INLINE_ int thapi_event_argument(const struct thapi_event *event, unsigned index,
				       struct thapi_value *value)
{
	return THAPI_ASK_(event_argument(event, index, value), THAPI_INVALID);
}

THAPI_INLINE_ int thapi_event_find(const struct thapi_event *event, const char *name,
				   struct thapi_value *value)
{
	unsigned index = 0;

	while (thapi_event_argument(event, index++, value) == THAPI_OK)
		if (!__builtin_strcmp(value->name, name))
			return THAPI_OK;
	return THAPI_NOT_FOUND;
}

/* Nanoseconds since the start of the run. For a command, when the device started it. */
THAPI_INLINE_ uint64_t thapi_event_time(const struct thapi_event *event)
{
	return THAPI_ASK_(event_time(event), 0);
}

/* Nanoseconds, for a command and for the end of a call or an annotation's range. Otherwise 0. */
THAPI_INLINE_ uint64_t thapi_event_duration(const struct thapi_event *event)
{
	return THAPI_ASK_(event_duration(event), 0);
}

/* Publishing */

/* One name is one stream. NULL outside iprof, which every function here accepts. */
THAPI_INLINE_ struct thapi_stream *thapi_stream_open(const char *name)
{
	return THAPI_ASK_(stream_open(name), NULL);
}

/* The stream's type of that name, which is added if it is new; or an enum thapi_status below 0. */
THAPI_INLINE_ int thapi_type_register(struct thapi_stream *stream, const char *name)
{
	return THAPI_ASK_(type_register(stream, name), THAPI_INVALID);
}

/* NULL if the stream has no such type. */
THAPI_INLINE_ const char *thapi_type_name(const struct thapi_stream *stream, int type)
{
	return THAPI_ASK_(type_name(stream, type), NULL);
}

/* Equal texts give one copy, which is never freed. Outside iprof it is the argument. */
THAPI_INLINE_ const char *thapi_intern(const char *text)
{
	return THAPI_ASK_(intern(text), text);
}

/* Equal arguments give one point. It takes a lock, so keep the result. NULL outside iprof. */
THAPI_INLINE_ struct thapi_point *thapi_point_make(const char *name, const char *file,
						   uint32_t line, uint32_t column)
{
	return THAPI_ASK_(point_make(name, file, line, column), NULL);
}

/* Adds or replaces an item of the point's metadata. Both texts are interned. */
THAPI_INLINE_ int thapi_point_set(struct thapi_point *point, const char *key, const char *value)
{
	return THAPI_ASK_(point_set(point, key, value), THAPI_INVALID);
}

THAPI_INLINE_ const char *thapi_point_get(const struct thapi_point *point, const char *key)
{
	return THAPI_ASK_(point_get(point, key), NULL);
}

/* How often it was published, ends aside. */
THAPI_INLINE_ uint64_t thapi_point_instances(const struct thapi_point *point)
{
	return THAPI_ASK_(point_instances(point), 0);
}

/* Whether recording is on, and a callback or a trace would get such an event. */
THAPI_INLINE_ int thapi_anyone_listens(const struct thapi_stream *stream, int type)
{
	return stream && __atomic_load_n(&stream->heard_, __ATOMIC_RELAXED) >> (type & 63) & 1 &&
	       THAPI_ASK_(is_recording(), 0);
}

/*
 * Returns the event's correlation id, or 0 if nobody listened. Give that to the matching
 * THAPI_EVENT_END; otherwise give 0, for a new one. A `parent` of 0 is the thread's innermost
 * traced call or range.
 */
THAPI_INLINE_ uint64_t thapi_publish(struct thapi_stream *stream, int type,
				     struct thapi_point *point, uint64_t correlation,
				     uint64_t parent, const struct thapi_value *arguments,
				     unsigned count)
{
	return THAPI_ASK_(publish(stream, type, point, correlation, parent, arguments, count), 0);
}

#ifdef __cplusplus
}
#endif

#endif
