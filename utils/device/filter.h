/* Leaves out the device work that --kernels, --transfers and their kin exclude. */
#pragma once

#include "utils/device/command.h"
#include "utils/record/session.h"

bool filter_keeps(const struct command *command) SHARED(filter_keeps);
bool filter_may_keep_kernel(const void *handle) SHARED(filter_may_keep_kernel);

/* The first time for a kernel's name, it must not have the tracer's lock. */
static inline bool filter_rejects(const struct command *command)
{
	return unlikely(session_filters_work) && !filter_keeps(command);
}
