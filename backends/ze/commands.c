/*
 * Chooses the event that times an appended command: ours if it has none; the application's if we
 * read that; else ours, with the application's signalled right after, where that delays nothing.
 */
#include "backends/ze/lists.h"

/* NULL if nothing may be added to what is about to be appended. */
static struct ze_list *timed_list(ze_command_list_handle_t handle, ze_event_handle_t event)
{
	struct ze_list *list = ze_list_find(handle);

	ze_sequence++;
	return ze_is_captured(list, event, 0, NULL) || ze_may_be_captured(list) ? NULL : list;
}

void ze_list_resets(ze_command_list_handle_t handle, ze_event_handle_t event_handle)
{
	struct ze_list *list = timed_list(handle, event_handle);
	struct ze_event *event = ze_known_event(event_handle);

	if (list && event && ze_event_if_read(list, event))
		ze_prepare_reset(list, event);
}

void ze_list_signals(ze_command_list_handle_t handle, ze_event_handle_t event_handle)
{
	struct ze_list *list = timed_list(handle, event_handle);
	struct ze_event *event = ze_known_event(event_handle);

	if (list)
		ze_list_signal_progress(list);
	if (list && event && ze_event_if_read(list, event)) {
		ze_prepare_signal(list, event);
		event->is_of_command = false;
		if (list->is_immediate)
			ze_event_arm(event, list, NULL);
		else
			ze_list_add_step(list, STEP_SIGNAL, event, NULL);
	} else if (event) {
		ze_event_assign(&event->substitute, NULL);
		event->needs_reset = true;
	}
}

void ze_list_waits(ze_command_list_handle_t handle, uint32_t count, const ze_event_handle_t *events)
{
	struct ze_list *list = ze_list_find(handle);

	if (ze_is_captured(list, NULL, count, events))
		list = NULL;
	if (list && !count)
		list->barrier_at = ze_sequence;
	for (uint32_t i = 0; list && events && i < count; i++) {
		struct ze_event *event = ze_known_event(events[i]);

		if (event && event->appended_to == list)
			event->is_awaited = true;
	}
}

/*
 * Out of order, only a barrier can signal after the command. That is safe among transfers, which
 * end by themselves, but a kernel may be waiting for what the signal sets off.
 */
static bool is_replaceable(const struct ze_list *list, const struct ze_event *theirs)
{
	if (theirs->kind == EVENT_IRREPLACEABLE)
		return false;
	return list->is_in_order || (theirs->kind != EVENT_COUNTER_BASED &&
				     (list->is_synchronous || !list->has_had_kernels));
}

static void choose_event(struct ze_command *command, ze_event_handle_t *signal)
{
	struct ze_list *list = command->list;
	struct ze_event *theirs = *signal ? ze_application_event(*signal) : NULL;
	bool may_replace = !list->is_cloneable && !(list->mutations & MUTABLE_SIGNAL) &&
			   (!*signal || (theirs && is_replaceable(list, theirs)));
	struct ze_event *reused = theirs ? ze_event_if_read(list, theirs) : NULL;

	if (!reused && may_replace && theirs && theirs->keeps_substitute)
		reused = theirs->substitute;
	if (reused) {
		ze_prepare_signal(list, reused);
		/* A copy of its times would be of the wrong event once that is exchanged. */
		reused->is_of_command = !(list->mutations & MUTABLE_SIGNAL);
		command->source = ze_event_retain(reused);
	} else if (may_replace && command->counts && !command->call->is_filtered_out) {
		command->source = ze_take_event(list);
	}
	if (command->source)
		*signal = command->source->handle;
	if (!theirs)
		return;
	theirs->needs_reset |= list->is_immediate;
	if (command->source && command->source != theirs) {
		command->replaced = ze_event_retain(theirs);
	} else {
		if (theirs->kind == EVENT_PLAIN && command->counts && !may_replace)
			name_remark(
				"in a Level Zero list that is not in order, a kernel is untimed if its event is shared, or from a pool that was made while all lists were in order; make the list first");
		ze_event_assign(&theirs->substitute, NULL);
		ze_list_signal_progress(list);
	}
}

void ze_command_begins(const struct call *call, struct ze_command *command,
		       ze_command_list_handle_t handle, ze_event_handle_t *signal,
		       uint32_t wait_count, const ze_event_handle_t *waits)
{
	struct ze_list *list = ze_list_find(handle);
	bool is_captured = ze_is_captured(list, *signal, wait_count, waits);

	ze_sequence++;
	command_init(&command->description, &ze_backend);
	command->call = call;
	command->source = command->replaced = NULL;
	command->timing = command->copy_to = NULL;
	command->transfer = NULL;
	command->list = is_captured ? NULL : list;
	command->counts = !is_captured && (call->kept || (list && !list->is_immediate));
	/* The driver may skip it, which an event of ours would prevent. */
	if (list && ze_list_converts_events(list) &&
	    call->binding->function == ID_zeCommandListAppendBarrier)
		command->counts = false;
	if (!command->list || !session->device_timing || ze_may_be_captured(list))
		return;
	choose_event(command, signal);
	/* Before the call, since another thread may be waiting to reset the event. */
	if (command->source && list->is_immediate) {
		command->timing =
			command->counts && !call->is_filtered_out ? ze_timing_make(list) : NULL;
		ze_event_arm(command->source, list, command->timing);
	}
}

static void record_step(struct ze_command *command)
{
	struct ze_list *list = command->list;
	struct ze_step *step = ze_list_add_step(list, STEP_COMMAND, command->source, NULL);

	if (step) {
		step->description = command->description;
		if (command->transfer)
			step->transfer = *command->transfer;
		step->description.has_shape &= !(list->mutations & MUTABLE_SHAPE);
		step->mutable_id = list->mutations ? list->mutable_id : UINT64_MAX;
	}
	list->mutations = 0;
	list->needs_progress_signal |=
		list->is_in_order && command->source && command->source->kind == EVENT_OWN;
	if (command->replaced)
		ze_list_signal_progress(list);
}

/*
 * The driver does some copies on the CPU, and then signals at once. One more byte goes the same
 * way, while a signal from the device would wait behind other lists' work.
 */
static ze_result_t signal_replaced(const struct ze_command *command, ze_event_handle_t theirs)
{
	const struct ze_list *list = command->list;
	struct runtime *runtime = list->context->runtime;

	if (command->copy_to)
		return ZE(runtime, zeCommandListAppendMemoryCopy)(
			list->handle, command->copy_to, command->copy_from, 1, theirs, 0, NULL);
	return list->pending.out_of_order
		       ? ZE(runtime, zeCommandListAppendBarrier)(list->handle, theirs, 0, NULL)
		       : ZE(runtime, zeCommandListAppendSignalEvent)(list->handle, theirs);
}

void ze_copy_may_be_done(struct ze_command *command, void *to, const void *from, size_t size)
{
	if (!command->replaced || !command->list->is_immediate || !size)
		return;
	ze_lock();
	command->copy_to = ze_event_try_read(command->source) ? to : NULL;
	command->copy_from = from;
	ze_unlock();
}

void ze_command_ends(struct ze_command *command, ze_result_t *result)
{
	struct ze_list *list = command->list;
	bool is_recorded = list && !list->is_immediate;
	ze_event_handle_t replaced = list && command->replaced ? command->replaced->handle : NULL;

	if (command->counts && !command->description.name)
		command->description.name = call_interned_name(command->call);
	if (is_recorded || command->source) {
		ze_lock();
		if (is_recorded)
			record_step(command);
		if (replaced) {
			ze_event_assign(&command->replaced->substitute, command->source);
			command->replaced->follows_substitute =
				ze_list_converts_events(list) &&
				command->replaced->kind != EVENT_COUNTER_BASED;
		}
		ze_event_release(command->source);
		ze_event_release(command->replaced);
		ze_unlock();
	}
	/* First, so that a thread that waits for the application's event finds the command. */
	if (command->counts && !is_recorded)
		ze_submit(list, &command->description, command->timing, command->call->start_ticks);
	if (replaced)
		*result = signal_replaced(command, replaced);
	if (list && list->is_synchronous)
		ze_waited(list->handle, ZE_RESULT_SUCCESS);
}

void ze_command_failed(struct ze_command *command)
{
	if (command->source && command->list->is_immediate)
		command->source->is_armed = command->source->is_ambiguous;
	if (command->timing)
		ze_timing_discard(NULL, command->timing);
	ze_event_release(command->source);
	ze_event_release(command->replaced);
}
