/* Calls, as subscribers get them. */
#pragma once

#include "utils/intercept/backend.h"
#include "utils/subscribe/channel.h"

/* Once, before the backend's first call. `channel` may be NULL. */
void calls_connect(const struct backend *backend, struct channel *channel);

/* For `words`, see utils/events/call_events.h. */
void calls_notify_entry(unsigned event_id, uint64_t *words);
void calls_notify_exit(unsigned event_id, const uint64_t *words, uint64_t start_ticks,
		       uint64_t stop_ticks);
