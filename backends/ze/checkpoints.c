/*
 * A checkpoint is an event of ours that a list signals just before it resets another event or
 * signals that again. It tells when the other may be read anew, and can carry a copy of its times.
 */
#include "backends/ze/lists.h"

/*
 * Intel's driver takes 64 KiB for each copy, until the list is reset or destroyed. This leaves
 * one of our 8 MiB for the commands themselves and the driver's kernel that does the copying.
 */
#define MAX_COPIES 112

unsigned ze_copies;

/*
 * The list waits for a second event, and resets that itself. If it waited for the one that we
 * watch, we might reset that before the device had looked, and the list would never go on.
 */
static void append_copy(struct ze_list *list, const struct ze_event *event,
			struct ze_event *checkpoint)
{
	struct runtime *runtime = list->context->runtime;
	ze_event_handle_t source = event->handle;

	if (ze_copies == MAX_COPIES) {
		name_remark(
			"Level Zero lists overwrite events' times too often to save them all, which may leave commands untimed; reset those events from the host, or use in-order lists");
		return;
	}

	ze_kernel_timestamp_result_t *slot = ze_slot_of(checkpoint);
	struct ze_event *copied = checkpoint->reusable_after = slot ? ze_take_event(list) : NULL;

	if (!copied || ZE(runtime, zeCommandListAppendQueryKernelTimestamps)(
			       list->handle, 1, &source, slot, NULL, copied->handle, 0, NULL))
		return;
	ze_copies++;
	list->copies++;
	checkpoint->copied_times = slot;
	ZE(runtime, zeCommandListAppendWaitOnEvents)(list->handle, 1, &copied->handle);
	ZE(runtime, zeCommandListAppendEventReset)(list->handle, copied->handle);
}

void ze_pass_checkpoint(struct ze_list *executor, struct ze_event *event,
			struct ze_event *checkpoint, bool resets)
{
	struct ze_timing *timing = event->timing;

	if (checkpoint->copied_times && !checkpoint->is_armed) {
		event->timing = NULL;
		checkpoint->seen = event->seen;
	} else {
		timing = NULL;
		ze_event_drop_timing(event);
	}
	ze_event_arm(checkpoint, executor, timing);
	ze_event_assign(&event->after, checkpoint);
	if (resets || !event->is_ambiguous)
		event->is_armed = event->is_ambiguous = false;
	event->needs_reset &= !resets;
}

/*
 * A reset is done here first, and the application's then changes nothing. If a reset could land
 * while we read the event, Intel's driver would spin until the next signal.
 */
static bool append_checkpoint(struct ze_list *list, struct ze_event *event, bool copies_times,
			      bool resets)
{
	struct runtime *runtime = list->context->runtime;
	/* Appending to a synchronous list would wait for the device. */
	struct ze_event *checkpoint = !list->is_synchronous && !list->is_cloneable &&
						      event->context == list->context &&
						      ze_event_is_usable(event)
					      ? ze_take_event(list)
					      : NULL;

	if (!checkpoint)
		return false;
	checkpoint->is_checkpoint = true;
	if (copies_times && list->runs_kernels)
		append_copy(list, event, checkpoint);
	if (resets)
		ZE(runtime, zeCommandListAppendEventReset)(list->handle, event->handle);

	bool is_appended =
		(resets || checkpoint->copied_times) &&
		!ZE(runtime, zeCommandListAppendSignalEvent)(list->handle, checkpoint->handle);

	if (is_appended && list->is_immediate)
		ze_pass_checkpoint(list, event, checkpoint, resets);
	else if (is_appended)
		ze_list_add_step(list, resets ? STEP_RESET : STEP_COPY, event, checkpoint);
	ze_event_release(checkpoint);
	return is_appended;
}

static bool is_signalled_earlier_in(const struct ze_list *list, const struct ze_event *event)
{
	return event->appended_to == list && event->appended_at > list->emptied_at;
}

void ze_prepare_signal(struct ze_list *list, struct ze_event *event)
{
	/* Times can be copied only if their command is sure to have finished by then. */
	bool may_copy =
		is_signalled_earlier_in(list, event) &&
		(list->is_in_order || event->is_awaited || event->appended_at <= list->barrier_at);
	bool is_unread = !list->is_immediate || (!ze_event_try_read(event) && !event->is_ambiguous);

	ze_keep_ordinary(list, event);
	if (may_copy && is_unread)
		append_checkpoint(list, event, true, false);
	event->appended_to = list;
	event->appended_at = ze_sequence;
	event->is_awaited = false;
}

/* A regular list may run right after another that signals the event, and leave the host no time. */
static void record_reset(struct ze_list *list, struct ze_event *event)
{
	bool follows_command = event->is_of_command &&
			       (event->appended_to != list || is_signalled_earlier_in(list, event));

	/* As a signal of unknown time, it at least keeps wrong times from being read. */
	if (!append_checkpoint(list, event, follows_command, true))
		ze_list_add_step(list, STEP_SIGNAL, event, NULL);
}

void ze_prepare_reset(struct ze_list *list, struct ze_event *event)
{
	if (!list->is_immediate) {
		record_reset(list, event);
	} else if (event->needs_reset) {
		ze_event_try_read(event);
		append_checkpoint(list, event, event->timing, true);
		ze_event_drop_timing(event);
		event->is_armed = event->is_ambiguous = false;
	}
	if (event->appended_to == list)
		event->appended_at = 0;
}
