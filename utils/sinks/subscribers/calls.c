#include "utils/sinks/subscribers/calls.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "utils/record/correlation.h"

/* For each backend and function, the notice of an entry with all that is the same in every call. */
static const struct notice *entries[BACKEND_COUNT];
/* Both are in static thread storage, so they lie equally far apart in every thread. */
static ptrdiff_t errno_from_correlation;

static const char *read_parameter(struct parameter *parameter, const char *at)
{
	const char *type = at + 2 + strlen(at + 2) + 1;

	*parameter = (struct parameter){ at + 2, type, (enum thapi_kind)(at[0] - '0'),
					 (unsigned)(at[1] - '0') };
	return type + strlen(type) + 1;
}

static struct notice *read_signatures(const struct backend *backend, struct channel *channel)
{
	struct notice *notices =
		calloc(1, backend->call_count * sizeof(*notices) +
				  backend->signature_items * sizeof(struct parameter));
	const char *at = backend->signatures;

	if (!notices)
		return NULL;

	struct parameter *next = (struct parameter *)(notices + backend->call_count);

	for (unsigned i = 0; i < backend->call_count; i++, at++) {
		const struct parameter *first = next;
		bool returns = *at++ == 'r';

		while (*at != ';')
			at = read_parameter(next++, at);
		notices[i] =
			(struct notice){ .event = { .stream = &channel->stream,
						    .name = backend->functions[i].name,
						    .type = THAPI_EVENT_BEGIN,
						    .argument_count =
							    (unsigned)(next - first) - returns },
					 .parameters = first };
	}
	return notices;
}

void calls_connect(const struct backend *backend, struct channel *channel)
{
	if (entries[backend->index] || !channel)
		return;
	if (!errno_from_correlation)
		errno_from_correlation = (char *)&errno - (char *)&correlations;
	entries[backend->index] = read_signatures(backend, channel);
}

/* Unlike channel_notify() it raises no guard and calls nothing else, which halves its cost. */
static ALWAYS_INLINE void notify(const struct channel *channel, const struct thapi_event *event)
{
	int *error = (int *)((uintptr_t)&correlations + (uintptr_t)errno_from_correlation);
	int saved_errno = *error;

	is_in_callback = true;
	if (likely(__atomic_load_n(&channel->used, __ATOMIC_RELAXED) == 1))
		subscription_call(channel->subscriptions, event, UINT64_MAX);
	else
		channel_call_each(channel, event);
	is_in_callback = false;
	if (unlikely(*error != saved_errno))
		*error = saved_errno;
}

void calls_notify_entry(struct call_notice *call, unsigned backend, unsigned function,
			const uint64_t *words)
{
	struct thapi_event *event = &call->notice.event;

	if (unlikely(!entries[backend])) {
		event->stream = NULL;
		return;
	}

	const struct notice *entry = &entries[backend][function];
	const struct channel *channel = channel_of(entry->event.stream);
	uint64_t outer = correlations.call;
	uint64_t parent = correlation_parent();
	uint64_t id = correlation_new();

	call->notice = *entry;
	call->notice.words = words;
	call->outer_call = outer;
	event->parent = parent;
	event->correlation = correlations.call = id;
	if (channel_has_callback(channel, THAPI_EVENT_BEGIN))
		notify(channel, event);
}

void calls_notify_exit(struct call_notice *call, bool returns, bool failed, uint64_t start_ticks,
		       uint64_t stop_ticks)
{
	struct thapi_event *event = &call->notice.event;
	const struct channel *channel = channel_of(event->stream);

	if (unlikely(!channel))
		return;
	correlations.ended_call = event->correlation;
	correlations.call = call->outer_call;
	if (!channel_has_callback(channel, THAPI_EVENT_END))
		return;
	event->type = THAPI_EVENT_END;
	event->failed = failed;
	event->argument_count += returns;
	call->notice.ticks = stop_ticks;
	call->notice.start_ticks = start_ticks;
	notify(channel, event);
}
