/* Counts a regular list's commands at each execution, if recording is on at that time. */
#include "backends/ze/lists.h"
#include "utils/base/checked_copy.h"
#include "utils/record/loss.h"

#define FOR_EACH_STEP(list)                              \
	for (const struct ze_step *step = (list)->steps; \
	     step < (list)->steps + (list)->step_count; step++)

/* The event of ours that the step signals, or NULL. */
static struct ze_event *own_event_of(const struct ze_step *step)
{
	if (step->checkpoint || step->kind == STEP_HOLD)
		return step->checkpoint;
	return step->event && step->event->kind == EVENT_OWN ? step->event : NULL;
}

/*
 * Reads what the execution will overwrite, and resets our events. The specification forbids
 * executing a list that is still under way; there we reset nothing, and time nothing.
 */
static void prepare(struct ze_list *list)
{
	list->is_under_way = false;
	FOR_EACH_STEP (list) {
		if (step->event && step->kind != STEP_HOLD)
			ze_event_try_read(step->event);
		if (own_event_of(step) && !ze_event_try_read(own_event_of(step)))
			list->is_under_way = true;
	}
	FOR_EACH_STEP (list)
		if (own_event_of(step) && !list->is_under_way)
			ze_event_reset_own(own_event_of(step));
}

static struct ze_timing **arm(const struct ze_list *list, const struct ze_execution *execution,
			      struct ze_timing **last)
{
	FOR_EACH_STEP (list) {
		bool counts = step->kind == STEP_COMMAND && execution->call->kept;
		struct ze_timing *timing = counts ? ze_timing_make(execution->executor) : NULL;

		if (timing) {
			timing->description = step->description;
			*last = timing;
			last = &timing->next;
		} else if (counts) {
			loss_count(LOSS_MEMORY, 0);
		}
		if (step->checkpoint)
			ze_pass_checkpoint(execution->executor, step->event, step->checkpoint,
					   step->kind == STEP_RESET);
		else if (step->event && step->kind != STEP_HOLD)
			ze_event_arm(step->event, execution->executor,
				     list->is_under_way ? NULL : timing);
		/* An event that was not reset is still signalled, so only a wait shows the end. */
		if (list->is_under_way && own_event_of(step))
			own_event_of(step)->is_ambiguous = true;
	}
	return last;
}

static void note_unseen(void)
{
	name_remark(
		"iprof did not see some Level Zero queues or lists made, so the commands that they ran are not counted");
}

/* The driver has not yet accepted the array. */
static bool list_at(const ze_command_list_handle_t *handle, struct ze_list **list)
{
	ze_command_list_handle_t copy;

	if (!checked_copy(&copy, handle, sizeof(ze_command_list_handle_t)) || !copy)
		return false;
	*list = ze_list_find(copy);
	if (!*list)
		note_unseen();
	if (*list && ((*list)->is_immediate || (*list)->is_queue))
		*list = NULL;
	return true;
}

/* A capture does not take lists in, so they run at once in any case. */
void ze_execution_begins(const struct call *call, struct ze_execution *execution,
			 const void *executor, uint32_t count,
			 const ze_command_list_handle_t *lists)
{
	struct ze_timing **last = &execution->timings;
	struct ze_list *list;

	ze_sequence++;
	*execution = (struct ze_execution){ call, ze_list_find(executor), NULL };
	if (!execution->executor)
		return;
	execution->executor->has_had_kernels = true;
	for (uint32_t i = 0; i < count && list_at(&lists[i], &list); i++)
		if (list)
			prepare(list);
	for (uint32_t i = 0; i < count && list_at(&lists[i], &list); i++)
		if (list)
			last = arm(list, execution, last);
}

void ze_execution_ends(struct ze_execution *execution)
{
	if (!execution->executor && execution->call->kept)
		note_unseen();
	for (struct ze_timing *timing = execution->timings, *next; timing; timing = next) {
		struct command description = timing->description;

		next = timing->next;
		ze_submit(execution->executor, &description, timing, execution->call->start_ticks);
	}
	if (execution->executor && execution->executor->is_synchronous)
		ze_waited(execution->executor->handle, ZE_RESULT_SUCCESS);
}

static void disarm(const struct ze_list *list)
{
	FOR_EACH_STEP (list) {
		struct ze_event *event = step->checkpoint ? step->checkpoint : step->event;

		if (event && step->kind != STEP_HOLD) {
			ze_event_drop_timing(event);
			event->is_armed = event->is_ambiguous;
		}
	}
}

void ze_execution_failed(struct ze_execution *execution, uint32_t count,
			 const ze_command_list_handle_t *lists)
{
	struct ze_list *list;

	for (struct ze_timing *timing = execution->timings, *next; timing; timing = next) {
		next = timing->next;
		ze_timing_discard(NULL, timing);
	}
	for (uint32_t i = 0; execution->executor && i < count && list_at(&lists[i], &list); i++)
		if (list)
			disarm(list);
}
