/* Hands commands to utils/device/pending.c, and answers its polls. */
#include <stdlib.h>

#include "backends/ze/lists.h"

static struct pool spare;

struct ze_timing *ze_timing_make(const struct ze_list *executor)
{
	struct ze_timing *timing = pool_take(&spare);

	if (unlikely(!timing) && !(timing = malloc(sizeof(*timing))))
		return NULL;
	timing->next = NULL;
	timing->context = executor->context;
	timing->device = executor->device;
	timing->source = NULL;
	timing->result = POLL_UNTIMED;
	timing->context->open_timings++;
	if (!executor->device->first_executor)
		executor->device->first_executor = executor;
	executor->device->work_may_overlap |=
		executor->device->first_executor != executor || executor->pending.out_of_order;
	return timing;
}

void ze_timing_discard(UNUSED struct runtime *runtime, void *event)
{
	struct ze_timing *timing = event;

	ze_lock();
	if (timing->source)
		ze_event_drop_timing(timing->source);
	timing->context->open_timings--;
	pool_put(&spare, &timing->link);
	ze_unlock();
}

static enum poll_result poll_timing(struct runtime *runtime, void *event, uint64_t submit_ticks,
				    UNUSED bool likely_finished, struct device_times *times)
{
	struct ze_timing *timing = event;

	ze_lock();
	if (timing->source)
		ze_event_try_read(timing->source);

	enum poll_result result = timing->result;

	if (result == POLL_TIMED)
		ze_device_convert(runtime, timing->device, timing->ticks, submit_ticks, times);
	ze_unlock();

	uint64_t ns = result == POLL_TIMED ? times->work.end - times->work.start : 0;

	/* A start and an end of different executions look like nearly a whole turn of the clock. */
	return unlikely(ns > 1000000000) && ns / 2 > session_ns_since(submit_ticks) ? POLL_UNTIMED
										    : result;
}

void ze_submit(struct ze_list *executor, struct command *command, struct ze_timing *timing,
	       uint64_t submit_ticks)
{
	static const struct timer_ops ops = { .poll = poll_timing, .release = ze_timing_discard };

	command->submit_ticks = submit_ticks;
	if (command->kind == COMMAND_TRANSFER)
		command_count_traffic(command, command->bytes);
	if (!session->device_timing || !executor || !timing) {
		if (session->device_timing)
			command_count_untimed(command);
		if (timing)
			ze_timing_discard(NULL, timing);
		return;
	}
	command->device = executor->device->device;
	command->queue = executor->handle;
	pending_submit(&executor->pending, command,
		       &(struct timer){ .ops = &ops,
					.runtime = executor->context->runtime,
					.event = timing });
}

/* Whatever the call waited for may in turn have waited for any other list. */
void ze_waited(const void *executor_handle, ze_result_t result)
{
	if (result != ZE_RESULT_SUCCESS)
		return;
	ze_lock();

	struct ze_list *executor = ze_list_find(executor_handle);

	if (executor)
		executor->waited_at = ze_sequence;
	ze_unlock();
	pending_collect_from(executor ? &executor->pending : NULL, &ze_backend);
}

/* Programs ask about a finished event again and again, and only the first answer needs a poll. */
void ze_event_waited(ze_event_handle_t handle, ze_result_t result)
{
	if (result != ZE_RESULT_SUCCESS || !pending_any())
		return;
	ze_lock();

	struct ze_event *event = ze_known_event(handle);
	bool needs_poll = !event || event->reported_at != ze_sequence;
	struct ze_list *executor =
		!event ? NULL : (event->substitute ? event->substitute : event)->executor;

	if (event)
		event->reported_at = ze_sequence;
	ze_unlock();
	if (needs_poll)
		pending_collect_from(executor ? &executor->pending : NULL, &ze_backend);
}
