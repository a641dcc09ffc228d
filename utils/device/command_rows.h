/* The counters of device commands, one row for each thread, name, device, direction and shape. */
#pragma once

#include "utils/device/command.h"

/*
 * `kind` is RECORD_COMMANDS or RECORD_TRAFFIC. Returns NULL, and counts the loss, when the counter
 * file has no room. The rows are shared, so finding and updating one need the tracer's lock.
 */
struct counter_row *command_row(enum record_kind kind, const struct command *command);
/* A row of commands for the thread that `other` belongs to. */
struct counter_row *command_row_beside(const struct counter_row *other,
				       const struct command *command);
