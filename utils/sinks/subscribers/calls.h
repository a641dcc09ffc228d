/* Calls, as subscribers get them. */
#pragma once

#include "utils/record/backend.h"
#include "utils/sinks/subscribers/channel.h"

/* Once, before the backend's first call. `channel` may be NULL. */
void calls_connect(const struct backend *backend, struct channel *channel);

/* On the wrapper's stack, from a call's entry to its exit. */
struct call_notice {
	struct notice notice;
	uint64_t outer_call;
};

/* `words` are the arguments, and at the exit the result after them. */
void calls_notify_entry(struct call_notice *call, unsigned backend, unsigned function,
			const uint64_t *words) SHARED(calls_notify_entry);
void calls_notify_exit(struct call_notice *call, bool returns, bool failed, uint64_t start_ticks,
		       uint64_t stop_ticks) SHARED(calls_notify_exit);
