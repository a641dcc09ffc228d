#include "backends/ze/events.h"

#include <stdlib.h>

#include "backends/ze/lists.h"

uint64_t ze_sequence;

bool ze_event_is_usable(const struct ze_event *event)
{
	return event->handle &&
	       (!event->context || event->generation == event->context->generation);
}

struct ze_event *ze_event_retain(struct ze_event *event)
{
	if (event)
		event->references++;
	return event;
}

/* NOLINTBEGIN(misc-no-recursion): an event refers to one of ours, which may refer to one more */
void ze_event_drop_links(struct ze_event *event)
{
	ze_event_assign(&event->after, NULL);
	ze_event_assign(&event->substitute, NULL);
	ze_event_assign(&event->reusable_after, NULL);
}

void ze_event_release(struct ze_event *event)
{
	if (!event || --event->references)
		return;
	if (event->kind == EVENT_OWN && ze_event_is_usable(event)) {
		ze_return_event(event);
	} else {
		ze_event_drop_links(event);
		free(event);
	}
}

void ze_event_assign(struct ze_event **reference, struct ze_event *event)
{
	struct ze_event *old = *reference;

	if (old == event)
		return;
	*reference = ze_event_retain(event);
	ze_event_release(old);
}

/* This may free the event, if the timing had the last reference. */
static void end_timing(struct ze_event *event, enum poll_result result)
{
	struct ze_timing *timing = event->timing;

	if (!timing)
		return;
	event->timing = NULL;
	timing->result = result;
	timing->ticks = event->seen;
	ze_event_assign(&timing->source, NULL);
}

/* Where no command has written, Intel's driver has 0xffffffff or 1, or 2 after a plain signal. */
static bool is_unwritten(uint64_t ticks)
{
	return ticks <= 2 || ticks == UINT32_MAX;
}

/*
 * Not zeEventHostSynchronize, even with no timeout: on Intel's driver that prints a kernel's
 * output, and may wait for a cache flush behind everything that the engine has been given.
 */
static ze_result_t read_times(const struct ze_event *event, struct interval *ticks)
{
	ze_kernel_timestamp_result_t times = { { 0, 0 }, { 0, 0 } };

	if (!ze_event_is_usable(event))
		return ZE_RESULT_ERROR_UNKNOWN;

	struct runtime *runtime = event->context->runtime;
	ze_result_t status =
		event->is_checkpoint
			? ZE(runtime, zeEventQueryStatus)(event->handle)
			: ZE(runtime, zeEventQueryKernelTimestamp)(event->handle, &times);

	/* A copy may have come while the command was running. */
	if (event->copied_times && !status && !is_unwritten(event->copied_times->global.kernelEnd))
		times = *event->copied_times;
	*ticks = (struct interval){ times.global.kernelStart, times.global.kernelEnd };
	return status;
}

static bool are_times(struct interval ticks)
{
	return !is_unwritten(ticks.start) || ticks.end != ticks.start;
}

static bool repeat(struct interval ticks, struct interval earlier)
{
	return are_times(earlier) && (ticks.start == earlier.start || ticks.end == earlier.end);
}

bool ze_event_try_read(struct ze_event *event)
{
	struct interval ticks = { 0, 0 };

	if (!event->is_armed)
		return true;
	if (event->is_ambiguous &&
	    !(event->executor && event->executor->waited_at >= event->armed_at))
		return false;
	if (event->after && ze_event_is_usable(event)) {
		if (!ze_event_try_read(event->after))
			return false;
		event->seen = event->after->seen;
		ze_event_assign(&event->after, NULL);
	}

	ze_result_t status = read_times(event, &ticks);
	bool is_old = !status && repeat(ticks, event->seen);

	if (!event->is_ambiguous &&
	    (status == ZE_RESULT_NOT_READY || (is_old && !event->is_checkpoint)))
		return false;
	event->seen = ticks;
	event->is_armed = event->is_ambiguous = false;
	end_timing(event, !status && !is_old && are_times(ticks) ? POLL_TIMED : POLL_UNTIMED);
	return true;
}
/* NOLINTEND(misc-no-recursion) */

void ze_event_drop_timing(struct ze_event *event)
{
	end_timing(event, POLL_UNTIMED);
}

void ze_event_arm(struct ze_event *event, struct ze_list *executor, struct ze_timing *timing)
{
	event->is_ambiguous = event->is_armed;
	event->executor = event->is_armed && event->executor != executor ? NULL : executor;
	event->is_armed = event->needs_reset = true;
	event->armed_at = ze_sequence;
	ze_event_drop_timing(event);
	if (!timing || event->is_ambiguous)
		return;
	ze_event_assign(&timing->source, event);
	timing->result = POLL_RUNNING;
	event->timing = timing;
}

void ze_event_reset_own(struct ze_event *event)
{
	if (event->needs_reset && ze_event_is_usable(event))
		ZE(event->context->runtime, zeEventHostReset)(event->handle);
	event->needs_reset = false;
	event->seen = (struct interval){ 0, 0 };
}
