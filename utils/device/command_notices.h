/* Finished device commands, as subscribers get them. */
#pragma once

#include "utils/device/submission.h"
#include "utils/sinks/subscribers/plugins.h"

void commands_notify_now(const struct submission *submission) SHARED(commands_notify_now);

static inline bool commands_have_callback(void)
{
	return unlikely(channel_has_callback(device_channel, THAPI_EVENT_COMMAND));
}

/* For one that may have been timed. Must not have the tracer's lock. */
static inline void commands_notify(const struct submission *submission)
{
	if (commands_have_callback() && submission->start_ticks)
		commands_notify_now(submission);
}
