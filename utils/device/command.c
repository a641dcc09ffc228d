#include "utils/device/command.h"

#include "utils/base/lock.h"
#include "utils/device/command_rows.h"
#include "utils/device/filter.h"
#include "utils/device/submission.h"
#include "utils/record/row.h"
#include "utils/record/session.h"

void command_count_traffic(const struct command *command, uint64_t bytes)
{
	if (unlikely(session_filters_work) &&
	    !scope_keeps_transfer(&session->scope, command->direction, bytes))
		return;
	tracer_lock();

	struct counter_row *row = command_row(RECORD_TRAFFIC, command);

	if (row)
		row_add(row, bytes);
	if (row && session_keeps_events)
		event_traffic(row, bytes);
	tracer_unlock();
}

void command_count_untimed(const struct command *command)
{
	if (filter_rejects(command))
		return;
	tracer_lock();
	submission_open(&(struct submission){ 0 }, command);
	tracer_unlock();
}
