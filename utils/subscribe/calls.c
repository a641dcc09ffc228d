#include "utils/subscribe/calls.h"

#include <stdlib.h>
#include <string.h>

#include "utils/events/call_events.h"
#include "utils/subscribe/correlation.h"

struct signature {
	const char *name;
	const struct parameter *parameters; /* and then the result, if there is one */
	unsigned count;
	bool returns;
};

static struct connection {
	struct channel *channel;
	struct signature *signatures;
} connections[1 + BACKEND_COUNT];

static const char *read_parameter(struct parameter *parameter, const char *at)
{
	const char *type = at + 2 + strlen(at + 2) + 1;

	*parameter = (struct parameter){ at + 2, type, (enum thapi_kind)(at[0] - '0'),
					 (unsigned)(at[1] - '0') };
	return type + strlen(type) + 1;
}

static struct signature *read_signatures(const struct backend *backend)
{
	struct signature *signatures =
		calloc(1, backend->function_count * sizeof(*signatures) +
				  backend->signature_items * sizeof(struct parameter));
	const char *at = backend->signatures;

	if (!signatures)
		return NULL;

	struct parameter *next = (struct parameter *)(signatures + backend->function_count);

	for (unsigned i = 0; i < backend->function_count; i++) {
		struct signature *signature = &signatures[i];

		*signature =
			(struct signature){ backend->functions[i].name, next, 0, *at++ == 'r' };
		while (*at != ';')
			at = read_parameter(next++, at);
		signature->count = (unsigned)(next - signature->parameters) - signature->returns;
		at++;
	}
	return signatures;
}

void calls_connect(const struct backend *backend, struct channel *channel)
{
	struct connection *connection = &connections[1 + backend->index];

	if (!connection->signatures && channel)
		*connection = (struct connection){ channel, read_signatures(backend) };
}

static ALWAYS_INLINE const struct signature *signature_of(const struct connection *connection,
							  unsigned event_id)
{
	return connection->signatures + (event_id & ((1 << BACKEND_EVENT_SHIFT) - 1)) / 2;
}

/* Member by member: clearing the whole would cost as much as the rest of the notification. */
static ALWAYS_INLINE void describe(struct notice *notice, const struct signature *signature,
				   const uint64_t *words, uint64_t id)
{
	notice->event.name = signature->name;
	notice->event.correlation = id;
	notice->event.parent = words[signature->count + WORD_PARENT];
	notice->event.point = NULL;
	notice->event.instance = 0;
	notice->duration_ns = 0;
	notice->values = NULL;
	notice->words = words;
	notice->parameters = signature->parameters;
}

void calls_notify_entry(unsigned event_id, uint64_t *words)
{
	const struct connection *connection = &connections[event_id >> BACKEND_EVENT_SHIFT];
	struct notice notice;

	if (unlikely(!connection->signatures))
		return;

	const struct signature *signature = signature_of(connection, event_id);

	words[signature->count + WORD_OUTER_CALL] = correlation.call;
	words[signature->count + WORD_PARENT] = correlation_parent();
	correlation.call = correlation_new();
	if (!channel_has_callback(connection->channel, THAPI_EVENT_BEGIN))
		return;
	describe(&notice, signature, words, correlation.call);
	notice.event.type = THAPI_EVENT_BEGIN;
	notice.event.failed = false;
	notice.event.argument_count = signature->count;
	notice.ticks = notice.start_ticks = 0;
	channel_notify(connection->channel, &notice);
}

void calls_notify_exit(unsigned event_id, const uint64_t *words, uint64_t start_ticks,
		       uint64_t stop_ticks)
{
	const struct connection *connection = &connections[event_id >> BACKEND_EVENT_SHIFT];
	struct notice notice;

	if (unlikely(!connection->signatures))
		return;

	const struct signature *signature = signature_of(connection, event_id);

	correlation.ended_call = correlation.call;
	correlation.call = words[signature->count + WORD_OUTER_CALL];
	if (!channel_has_callback(connection->channel, THAPI_EVENT_END))
		return;
	describe(&notice, signature, words, correlation.ended_call);
	notice.event.type = THAPI_EVENT_END;
	notice.event.failed = (int)words[signature->count + WORD_FAILED];
	notice.event.argument_count = signature->count + signature->returns;
	notice.ticks = stop_ticks;
	notice.start_ticks = start_ticks;
	channel_notify(connection->channel, &notice);
}
