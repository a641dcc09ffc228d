#include "utils/device/command.h"

#include "utils/base/lock.h"
#include "utils/record/command_rows.h"
#include "utils/record/row.h"

void command_count_traffic(const struct command *command, uint64_t bytes)
{
	tracer_lock();

	struct counter_row *row = command_row(RECORD_TRAFFIC, command);

	if (row)
		row_add(row, bytes);
	tracer_unlock();
}

void command_count_untimed(const struct command *command)
{
	tracer_lock();

	struct counter_row *row = command_row(RECORD_COMMANDS, command);

	if (row)
		row->submitted++;
	tracer_unlock();
}
