/* Describes each job as a command, and tells utils/device/pending.c how to read its times. */
#include "examples/backend/hooks.h"

#include "utils/device/devices.h"
#include "utils/device/pending.h"

static struct pending_queue queue;

static enum poll_result poll_job(struct runtime *runtime, void *job, uint64_t submit_ticks,
				 bool likely_finished, struct device_times *times)
{
	__typeof__(&abacusGetTimes) query =
		REAL(&runtime->functions[ID_abacusGetTimes], abacusGetTimes);
	abacus_status status =
		query ? query(job, &times->work.start, &times->work.end) : ABACUS_ABSENT;

	(void)submit_ticks;
	(void)likely_finished;
	if (status != ABACUS_OK)
		return status == ABACUS_NOT_READY ? POLL_RUNNING : POLL_UNTIMED;
	times->queued = times->work.start;
	return POLL_TIMED;
}

static void release_job(struct runtime *runtime, void *job)
{
	(void)runtime;
	(void)job;
}

void abacus_submitted(const struct call *call, const char *name, const abacus_job *job)
{
	static const struct timer_ops ops = { .poll = poll_job, .release = release_job };
	struct command command;

	if (!call->kept || !session->device_timing)
		return;
	command_init(&command, &abacus_backend);
	command.name = name_intern(name);
	command.kind = COMMAND_KERNEL;
	command.device = device_of(NULL, NULL, "Abacus");
	command.submit_ticks = call->start_ticks;
	if (command.device)
		pending_submit(&queue, &command,
			       &(struct timer){ .ops = &ops,
						.runtime = call->binding->runtime,
						.event = *job });
	else
		command_count_untimed(&command);
}

void abacus_waited(void)
{
	pending_collect_queue(&queue);
}
