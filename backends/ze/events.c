#include "backends/ze/events.h"

#include <stdlib.h>

uint64_t ze_submissions;

static bool is_usable(const struct ze_event *event)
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

/* NOLINTBEGIN(misc-no-recursion): an event refers to a copy, which may refer to one more */
void ze_event_drop_links(struct ze_event *event)
{
	ze_event_assign(&event->after, NULL);
	ze_event_assign(&event->stand_in, NULL);
	ze_event_assign(&event->companion, NULL);
}

void ze_event_release(struct ze_event *event)
{
	if (!event || --event->references)
		return;
	if (event->kind == EVENT_OWN && is_usable(event)) {
		ze_give_back_event(event);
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

/* The reading's may have been the last reference. */
static void end_reading(struct ze_event *event, enum poll_result result)
{
	struct ze_reading *reading = event->reading;

	if (!reading)
		return;
	event->reading = NULL;
	reading->result = result;
	reading->ticks = event->seen;
	ze_event_assign(&reading->source, NULL);
}

static ze_result_t read_times(const struct ze_event *event, struct interval *ticks)
{
	struct runtime *runtime = event->context->runtime;
	ze_kernel_timestamp_result_t times = { { 0, 0 }, { 0, 0 } };
	ze_result_t status =
		event->copied_times
			? ZE(runtime, zeEventQueryStatus)(event->handle)
			: ZE(runtime, zeEventQueryKernelTimestamp)(event->handle, &times);

	if (event->copied_times && !status)
		times = *event->copied_times;
	*ticks = (struct interval){ times.global.kernelStart, times.global.kernelEnd };
	return status;
}

/* An event that the device has not written holds zeros or ones. */
static bool are_times(struct interval ticks)
{
	return ticks.start > 1 || ticks.end > 1;
}

static bool repeat(struct interval ticks, struct interval earlier)
{
	return are_times(earlier) && (ticks.start == earlier.start || ticks.end == earlier.end);
}

bool ze_event_settle(struct ze_event *event)
{
	struct interval ticks = { 0, 0 };

	if (!event->is_armed)
		return true;
	if (is_usable(event) && event->after) {
		if (!ze_event_settle(event->after))
			return false;
		event->seen = event->after->seen;
		ze_event_assign(&event->after, NULL);
	}

	ze_result_t status = is_usable(event) ? read_times(event, &ticks) : ZE_RESULT_ERROR_UNKNOWN;

	if (status == ZE_RESULT_NOT_READY || (!status && repeat(ticks, event->seen)))
		return false;
	event->seen = ticks;
	event->is_armed = false;
	end_reading(event, !status && are_times(ticks) && !repeat(ticks, event->stale)
				   ? POLL_TIMED
				   : POLL_UNTIMED);
	return true;
}
/* NOLINTEND(misc-no-recursion) */

void ze_event_abandon(struct ze_event *event)
{
	end_reading(event, POLL_UNTIMED);
}

void ze_event_arm(struct ze_event *event, struct ze_reading *reading)
{
	event->is_armed = event->needs_reset = true;
	event->step = NULL;
	if (!reading)
		return;
	ze_event_assign(&reading->source, event);
	reading->result = POLL_RUNNING;
	ze_event_abandon(event);
	event->reading = reading;
}

void ze_event_reset_own(struct ze_event *event)
{
	if (event->needs_reset && is_usable(event))
		ZE(event->context->runtime, zeEventHostReset)(event->handle);
	event->needs_reset = event->is_shared = false;
	event->seen = event->stale = (struct interval){ 0, 0 };
}

static bool append_copying(const struct ze_event *event, ze_command_list_handle_t list,
			   ze_kernel_timestamp_result_t *to, ze_event_handle_t copied)
{
	struct runtime *runtime = event->context->runtime;
	ze_event_handle_t handle = event->handle;

	if (event->copied_times)
		return !ZE(runtime, zeCommandListAppendMemoryCopy)(list, to, event->copied_times,
								   sizeof(*to), copied, 0, NULL);
	return !ZE(runtime, zeCommandListAppendQueryKernelTimestamps)(list, 1, &handle, to, NULL,
								      copied, 0, NULL);
}

/*
 * The list waits for a second event, and resets that itself. If it waited for the one that we
 * watch, we might reset that before the device had looked, and the list would never go on.
 */
struct ze_event *ze_event_append_copy(struct ze_event *event, struct ze_context *context,
				      ze_command_list_handle_t list)
{
	struct runtime *runtime = context->runtime;
	struct ze_event *copy =
		is_usable(event) && event->context == context ? ze_take_event(context) : NULL;
	ze_kernel_timestamp_result_t *slot = copy ? ze_slot_of(copy) : NULL;

	if (slot)
		copy->companion = ze_take_event(context);
	if (!slot || !copy->companion ||
	    !append_copying(event, list, slot, copy->companion->handle)) {
		ze_event_release(copy);
		return NULL;
	}
	copy->copied_times = slot;
	ZE(runtime, zeCommandListAppendWaitOnEvents)(list, 1, &copy->companion->handle);
	ZE(runtime, zeCommandListAppendEventReset)(list, copy->companion->handle);
	ZE(runtime, zeCommandListAppendSignalEvent)(list, copy->handle);
	return copy;
}

void ze_event_hand_to_copy(struct ze_event *event, struct ze_event *copy)
{
	struct ze_reading *reading = event->reading;

	event->reading = NULL;
	copy->stale = event->seen;
	ze_event_arm(copy, reading);
	ze_event_assign(&event->after, copy);
}

bool ze_event_save(struct ze_event *event, struct ze_context *context,
		   ze_command_list_handle_t list)
{
	struct ze_event *copy = ze_event_append_copy(event, context, list);

	if (!copy)
		return false;
	ze_event_hand_to_copy(event, copy);
	ze_event_release(copy);
	if (event->kind == EVENT_OWN)
		ZE(context->runtime, zeCommandListAppendEventReset)(list, event->handle);
	return true;
}
