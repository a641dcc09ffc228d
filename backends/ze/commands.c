/*
 * Chooses the event that times an appended command: ours if it has none; the application's if that
 * has timestamps; else, in an in-order list, ours, with the application's signalled right after.
 */
#include <stdlib.h>

#include "backends/ze/lists.h"
#include "backends/ze/lock.h"

static bool has_captured;

void ze_capture_begins(void)
{
	__atomic_store_n(&has_captured, true, __ATOMIC_RELAXED);
}

/* What goes into a graph is only a host call. */
static bool is_capturing(const struct ze_list *list)
{
#ifdef ZE_RECORD_REPLAY_GRAPH_EXT_NAME
	__typeof__(&zeCommandListIsGraphCaptureEnabledExt) query =
		ZE(list->context->runtime, zeCommandListIsGraphCaptureEnabledExt);

	if (unlikely(__atomic_load_n(&has_captured, __ATOMIC_RELAXED)) && list->is_immediate &&
	    query)
		return query(list->handle) == ZE_RESULT_QUERY_TRUE;
#else
	(void)list;
#endif
	return false;
}

static bool make_way_now(struct ze_list *list, struct ze_event *event, bool may_copy)
{
	if (event->is_shared && event->shared_in == list && event->signalled_in == list &&
	    event->position < list->finished_position) {
		event->is_armed = true;
		ze_event_settle(event);
		event->is_armed = event->is_shared = false;
	}
	if (!event->is_shared && (ze_event_settle(event) ||
				  (may_copy && ze_event_save(event, list->context, list->handle))))
		return true;
	ze_event_abandon(event);
	event->shared_in =
		event->signalled_in == list && (!event->is_shared || event->shared_in == list)
			? list
			: NULL;
	event->is_shared = true;
	return false;
}

static bool make_way_in_recording(struct ze_list *list, struct ze_event *event, bool may_copy)
{
	size_t index = event->position - list->first_position;

	if (event->signalled_in != list || event->position < list->first_position ||
	    index >= list->step_count)
		return true;

	struct ze_step *earlier = &list->steps[index];

	if (earlier->event == event && may_copy && !earlier->copy && !list->may_change)
		earlier->copy = ze_event_append_copy(event, list->context, list->handle);
	earlier->is_timed &= earlier->event != event || earlier->copy;
	return earlier->event != event || earlier->copy;
}

/*
 * Before the list gets something that overwrites the event's times. They can be copied only if
 * their command is sure to have finished by then. Returns whether the times that come next can be
 * told apart.
 */
static bool make_way(struct ze_list *list, struct ze_event *event, bool is_reset)
{
	bool is_ordered = is_reset ||
			  (event->signalled_in == list && (list->is_in_order || event->is_awaited ||
							   event->position < list->last_barrier));
	bool may_copy = is_ordered && list->runs_kernels;
	bool is_clear = list->is_immediate ? make_way_now(list, event, may_copy)
					   : make_way_in_recording(list, event, may_copy);

	event->signalled_in = is_reset && is_clear ? NULL : list;
	event->position = is_clear || !is_reset ? list->position : event->position;
	event->is_awaited = false;
	list->position += list->is_immediate;
	return is_clear;
}

/* The event gets a signal of its own, which in a regular list comes only with each execution. */
static void end_stand_in(struct ze_list *list, struct ze_event *event)
{
	if (!list || list->is_immediate) {
		ze_event_assign(&event->stand_in, NULL);
	} else if (event->kind != EVENT_TIMESTAMPED) {
		struct ze_step *step = ze_list_add_step(list, STEP_HOLD, NULL);

		if (step)
			step->displaced = ze_event_retain(event);
	}
}

/* Another list's command may run right before this list, and leave the host no time to read. */
static void record_reset(struct ze_list *list, struct ze_event *event)
{
	bool follows_another = event->signalled_in && event->signalled_in != list;

	make_way(list, event, true);

	struct ze_step *step = ze_list_add_step(list, STEP_RESET, event);

	if (step && follows_another && list->runs_kernels && !list->may_change)
		step->copy = ze_event_append_copy(event, list->context, list->handle);
}

static void append_event_operation(ze_command_list_handle_t list_handle, ze_event_handle_t handle,
				   enum ze_step_kind kind)
{
	ze_lock();

	struct ze_list *list = ze_list_find(list_handle);
	struct ze_event *event = ze_known_event(handle);

	ze_submissions++;
	if (event && kind == STEP_SIGNAL)
		end_stand_in(list, event);
	if (!list || !event || event->kind != EVENT_TIMESTAMPED || is_capturing(list)) {
		ze_unlock();
		return;
	}
	if (list->is_immediate) {
		make_way(list, event, kind == STEP_RESET);
		event->is_armed = kind == STEP_SIGNAL;
	} else if (kind == STEP_RESET) {
		record_reset(list, event);
	} else {
		make_way(list, event, false);
		ze_list_add_step(list, kind, event);
	}
	ze_unlock();
}

void ze_list_resets(ze_command_list_handle_t list, ze_event_handle_t event)
{
	append_event_operation(list, event, STEP_RESET);
}

void ze_list_signals(ze_command_list_handle_t list, ze_event_handle_t event)
{
	append_event_operation(list, event, STEP_SIGNAL);
}

void ze_list_waits(ze_command_list_handle_t list_handle, uint32_t count,
		   const ze_event_handle_t *events)
{
	ze_lock();

	struct ze_list *list = ze_list_find(list_handle);

	if (list && !count)
		list->last_barrier = list->position;
	for (uint32_t i = 0; list && events && i < count; i++) {
		struct ze_event *event = ze_known_event(events[i]);

		if (event && event->signalled_in == list)
			event->is_awaited = true;
	}
	ze_unlock();
}

/* What a regular list records cannot change, so from then on the event keeps one stand-in. */
static void choose_own_event(struct ze_command *command, struct ze_event *theirs, bool wants_times)
{
	struct ze_list *list = command->list;

	if (theirs && !theirs->pinned && !list->is_immediate)
		theirs->pinned = theirs->stand_in ? ze_event_retain(theirs->stand_in)
						  : ze_take_event(list->context);
	if (theirs && theirs->pinned) {
		command->is_timed = make_way(list, theirs->pinned, false) && wants_times;
		command->source = ze_event_retain(theirs->pinned);
	} else if (wants_times) {
		command->source = ze_take_event(list->context);
		command->is_timed = command->source;
	}
}

static void choose_event(struct ze_command *command, ze_event_handle_t *signal)
{
	struct ze_list *list = command->list;
	struct ze_event *theirs = *signal ? ze_application_event(*signal) : NULL;
	bool wants_times = command->counts && !list->may_change && !command->call->is_filtered_out;

	if (theirs && theirs->kind == EVENT_TIMESTAMPED) {
		command->is_timed = make_way(list, theirs, false) && wants_times;
		command->source = ze_event_retain(theirs);
		return;
	}
	if (!*signal ||
	    (theirs && list->is_in_order && !list->may_change && theirs->kind == EVENT_REPLACEABLE))
		choose_own_event(command, theirs, wants_times);
	if (theirs && (list->is_immediate || !command->source))
		end_stand_in(list, theirs);
	if (command->source) {
		*signal = command->source->handle;
		command->displaced = ze_event_retain(theirs);
	}
}

void ze_command_begins(const struct call *call, struct ze_command *command,
		       ze_command_list_handle_t list_handle, ze_event_handle_t *signal)
{
	command->call = call;
	command->source = command->displaced = NULL;
	command->reading = NULL;
	command->is_timed = false;
	command_init(&command->description, &ze_backend);
	ze_lock();

	struct ze_list *list = ze_list_find(list_handle);
	bool is_captured = list && is_capturing(list);

	ze_submissions++;
	command->first_hold = list ? list->step_count : 0;
	command->list = is_captured ? NULL : list;
	command->counts = !is_captured && (call->kept || (list && !list->is_immediate));
	if (command->list && session->device_timing)
		choose_event(command, signal);
	/* Before the call, since another thread may be waiting to reset the event. */
	if (command->source && list->is_immediate) {
		command->reading = command->is_timed ? ze_reading_make(list) : NULL;
		command->source->runner = list;
		ze_event_arm(command->source, command->reading);
		/* The reading's reference will do, which spares the usual command a second lock. */
		if (command->reading && !command->displaced)
			ze_event_assign(&command->source, NULL);
	}
	ze_unlock();
}

static void record_step(struct ze_command *command)
{
	struct ze_step *step = ze_list_add_step(command->list, STEP_COMMAND, command->source);

	if (!step)
		return;
	/* Even if a function that we do not wrap executes the list. */
	if (step->event)
		step->event->needs_reset = true;
	step->is_timed = command->is_timed;
	step->displaced = ze_event_retain(command->displaced);
	step->description = command->description;
}

/* A query's stand-ins are free again when it has finished, which its reading tells. */
static void hand_over_holds(struct ze_command *command)
{
	struct ze_list *list = command->list;
	struct ze_reading *reading = command->reading;

	ze_lock();
	if (list->step_count > command->first_hold)
		reading->held =
			calloc(list->step_count - command->first_hold, sizeof(struct ze_event *));
	while (reading->held && list->step_count > command->first_hold)
		reading->held[reading->held_count++] = list->steps[--list->step_count].event;
	ze_unlock();
}

static void let_go(struct ze_command *command)
{
	ze_event_release(command->source);
	ze_event_release(command->displaced);
}

void ze_query_accepted(struct ze_command *command)
{
	if (command->reading)
		hand_over_holds(command);
}

void ze_command_ends(struct ze_command *command, ze_result_t *result)
{
	struct ze_list *list = command->list;
	bool is_recorded = list && !list->is_immediate;

	if (list && command->displaced)
		*result = ZE(list->context->runtime, zeCommandListAppendSignalEvent)(
			list->handle, command->displaced->handle);
	if (command->counts && !command->description.name)
		command->description.name = call_interned_name(command->call);
	if (is_recorded || command->source) {
		ze_lock();
		if (command->displaced && !is_recorded)
			ze_event_assign(&command->displaced->stand_in, command->source);
		if (is_recorded)
			record_step(command);
		let_go(command);
		ze_unlock();
	}
	if (command->counts && !is_recorded)
		ze_submit(list, &command->description, command->reading,
			  command->call->start_ticks);
	if (list && list->is_synchronous)
		ze_waited(ZE_RESULT_SUCCESS);
}

void ze_command_failed(struct ze_command *command)
{
	ze_lock();
	if (command->reading && command->reading->source)
		ze_event_assign(&command->source, command->reading->source);
	if (command->source && command->list->is_immediate)
		command->source->is_armed = false;
	if (command->reading)
		ze_reading_discard(command->reading);
	let_go(command);
	ze_unlock();
}
