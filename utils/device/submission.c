#include "utils/device/submission.h"

#include "utils/annotate/paths.h"
#include "utils/device/command_rows.h"
#include "utils/device/device_memory.h"
#include "utils/device/devices.h"
#include "utils/device/transfer_hashes.h"
#include "utils/record/correlation.h"
#include "utils/record/row.h"
#include "utils/record/session.h"
#include "utils/stacks/stacks.h"

bool submission_open(struct submission *submission, const struct command *command)
{
	struct counter_row *row = command_row(RECORD_COMMANDS, command);

	if (!row)
		return false;
	if (unlikely(device_memory_is_behind))
		device_memory_catch_up();

	const struct path *path = path_now();

	row->submitted++;
	*submission = (struct submission){ row,
					   command->device,
					   command->submit_ticks,
					   { command->queue, command->bytes, 0, 0, command->kind,
					     path ? path->id : 0, stack_of_ended_call,
					     command->host_memory },
					   path,
					   correlations.ended_call,
					   0,
					   0 };
	if (session_keeps_events)
		event_submit(row, &submission->origin);
	return true;
}

bool submission_open_part(struct submission *part, const struct command *command,
			  const struct submission *whole, bool is_first)
{
	struct counter_row *row = command_row_beside(whole->row, command);

	if (!row)
		return false;
	row->submitted++;
	whole->row->submitted -= is_first;
	*part = *whole;
	part->row = row;
	part->device = command->device;
	part->origin.bytes = command->bytes;
	part->origin.kind = command->kind;
	if (session_keeps_events && !is_first)
		event_submit(row, &(struct command_origin){ .bytes = command->bytes,
							    .kind = command->kind });
	return true;
}

void submission_withdraw(const struct submission *whole)
{
	whole->row->submitted--;
	if (session_keeps_events)
		event_withdraw(whole->row);
}

void submission_finish(struct submission *submission, const struct device_times *times)
{
	struct device *device = submission->device;
	uint64_t duration = times->work.end - times->work.start;
	uint64_t busy = times->ran_alone ? device_add_lone_work(device, duration)
					 : device_add_work(device, times->work, submission->ticks);
	struct distribution_record *distribution = row_distribution(submission->row);

	if (unlikely(session_hashes_transfers) && submission->row->direction == DIRECTION_D2H)
		transfer_hashes_note_done(submission->ticks, submission->origin.bytes);
	submission->duration_ns = duration;
	submission->start_ticks = times->start_ticks
					  ? times->start_ticks
					  : device_start_on_host(device, submission->ticks,
								 times->queued, times->work.start);
	distribution->queued_ticks += submission->start_ticks - submission->ticks;
	distribution->timed_bytes += submission->origin.bytes;
	row_add_any_time(submission->row, duration, submission->ticks);
	path_add_device_time(submission->path, duration);
	if (unlikely(submission->origin.stack))
		stack_count(submission->origin.stack, submission->row, duration);
	if (session_keeps_events)
		event_command(submission->row, &submission->origin, submission->ticks,
			      submission->start_ticks, duration, busy);
}
