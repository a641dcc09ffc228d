/* Counts a regular list's commands at each execution, which is also when the switch is judged. */
#include "backends/ze/lists.h"
#include "backends/ze/lock.h"
#include "utils/base/checked_copy.h"

/* Where the device saves the times of an earlier execution that is still under way. */
struct saver {
	struct ze_list *runner;
	struct ze_helper *helper;
	ze_command_list_handle_t list;
	bool has_failed;
};

static uint64_t executions;

static ze_command_list_handle_t open_saver(struct saver *saver)
{
	struct ze_list *runner = saver->runner;

	if (saver->list || saver->has_failed)
		return saver->list;
	if (runner->is_queue)
		saver->helper = ze_take_helper(runner->context, runner->device, runner->ordinal);
	saver->list = saver->helper	 ? saver->helper->handle
		      : runner->is_queue ? NULL
					 : runner->handle;
	if (saver->list &&
	    ZE(runner->context->runtime, zeCommandListAppendBarrier)(saver->list, NULL, 0, NULL))
		saver->list = NULL;
	saver->has_failed = !saver->list;
	return saver->list;
}

static void close_saver(const struct saver *saver)
{
	struct runtime *runtime = saver->runner->context->runtime;
	ze_command_list_handle_t list = saver->list;

	if (!list)
		return;
	ZE(runtime, zeCommandListAppendBarrier)
	(list, saver->helper ? saver->helper->done->handle : NULL, 0, NULL);
	if (saver->helper && !ZE(runtime, zeCommandListClose)(list) &&
	    !ZE(runtime, zeCommandQueueExecuteCommandLists)(saver->runner->handle, 1, &list, NULL))
		ze_event_arm(saver->helper->done, NULL);
}

/*
 * If the times can be neither read nor saved, the earlier execution stays untimed, and this one
 * takes the next that come. Those may be the earlier one's, which at least is the same command.
 */
static void make_way(struct ze_event *event, struct saver *saver, bool is_kept)
{
	if (!event || event->execution == executions ||
	    (event->kind != EVENT_OWN && event->kind != EVENT_TIMESTAMPED))
		return;
	event->execution = executions;
	/* With recording off, nothing is done for times that nobody awaits. */
	if (!is_kept && !event->reading) {
		event->is_shared |= event->is_armed;
		return;
	}

	bool may_save = event->is_armed && event->runner == saver->runner &&
			saver->runner->runs_kernels && !saver->runner->is_synchronous;

	if (!(event->is_shared && may_save) && ze_event_settle(event)) {
		if (event->kind == EVENT_OWN)
			ze_event_reset_own(event);
	} else if (!may_save || !open_saver(saver) ||
		   !ze_event_save(event, saver->runner->context, saver->list)) {
		ze_event_abandon(event);
	}
	event->is_shared = false;
}

static void arm(const struct ze_step *step, const struct ze_list *runner,
		struct ze_reading *reading)
{
	struct ze_event *source = step->copy ? step->copy : step->event;

	if (step->displaced)
		ze_event_assign(&step->displaced->stand_in, step->event);
	if (!source || step->kind == STEP_HOLD)
		return;
	source->runner = step->event->runner = runner;
	if (step->kind == STEP_RESET) {
		ze_event_abandon(source);
		source->is_armed = false;
		return;
	}
	ze_event_arm(source, step->is_timed ? reading : NULL);
	if (step->copy)
		ze_event_assign(&step->event->after, step->copy);
}

static struct ze_reading **arm_steps(const struct ze_list *list,
				     const struct ze_execution *execution, struct ze_reading **last)
{
	for (const struct ze_step *step = list->steps; step < list->steps + list->step_count;
	     step++) {
		bool counts = step->kind == STEP_COMMAND && execution->call->kept;
		struct ze_reading *reading = counts ? ze_reading_make(execution->runner) : NULL;

		if (reading) {
			reading->description = step->description;
			*last = reading;
			last = &reading->next;
		} else if (counts) {
			session_count_lost_record();
		}
		arm(step, execution->runner, reading);
	}
	return last;
}

/* The driver has not yet accepted the array. */
static bool list_at(const ze_command_list_handle_t *handle, const struct ze_list **list)
{
	ze_command_list_handle_t copy;

	if (!checked_copy(&copy, handle, sizeof(ze_command_list_handle_t)) || !copy)
		return false;
	*list = ze_list_find(copy);
	if (*list && ((*list)->is_immediate || (*list)->is_queue))
		*list = NULL;
	return true;
}

void ze_execution_begins(const struct call *call, struct ze_execution *execution,
			 const void *runner, uint32_t count, const ze_command_list_handle_t *lists)
{
	struct ze_reading **last = &execution->readings;
	const struct ze_list *list;

	ze_lock();
	*execution = (struct ze_execution){ call, ze_list_find(runner), NULL };
	if (!execution->runner) {
		ze_unlock();
		return;
	}

	struct saver saver = { .runner = execution->runner };

	executions++;
	for (uint32_t i = 0; i < count && list_at(&lists[i], &list); i++)
		for (size_t j = 0; list && j < list->step_count; j++) {
			if (list->steps[j].kind == STEP_HOLD)
				continue;
			/* In this order, since the event is told from its earlier times by the
			 * copy's. */
			make_way(list->steps[j].event, &saver, call->kept);
			make_way(list->steps[j].copy, &saver, call->kept);
		}
	close_saver(&saver);
	for (uint32_t i = 0; i < count && list_at(&lists[i], &list); i++)
		if (list)
			last = arm_steps(list, execution, last);
	ze_unlock();
}

void ze_execution_ends(struct ze_execution *execution)
{
	if (!execution->runner && execution->call->kept)
		name_remark(
			"%s",
			"Level Zero lists ran on a queue that iprof did not see made, so their commands are not counted");
	for (struct ze_reading *reading = execution->readings, *next; reading; reading = next) {
		struct ze_description description = reading->description;

		next = reading->next;
		ze_submit(execution->runner, &description, reading, execution->call->start_ticks);
	}
	if (execution->runner && execution->runner->is_synchronous)
		ze_waited(ZE_RESULT_SUCCESS);
}

void ze_execution_failed(struct ze_execution *execution)
{
	ze_lock();
	for (struct ze_reading *reading = execution->readings, *next; reading; reading = next) {
		next = reading->next;
		if (reading->source)
			reading->source->is_armed = false;
		ze_reading_discard(reading);
	}
	ze_unlock();
}
