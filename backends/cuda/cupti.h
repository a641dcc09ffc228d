/* Device times from CUPTI's activity records, for --cuda-timing cupti. */
#pragma once

#include "backends/cuda/contexts.h"

/* If CUPTI cannot be had, the run says why, and events are used. */
void cupti_start(struct runtime *runtime);

extern HIDDEN bool cupti_runs;

static inline bool cupti_is_running(void)
{
	return __atomic_load_n(&cupti_runs, __ATOMIC_ACQUIRE);
}

/*
 * The thread's next call of the driver is this command's, and gives it a `cupti_call`. That goes
 * for a command that does not count too, so that its records are known and dropped.
 */
void cupti_expect_call(struct cuda_command *command);
/* The command counts if it has a stream. */
void cupti_command_ends(struct cuda_command *command);
/* Counts the commands whose records CUPTI will hand over. Returns whether none is awaited. */
bool cupti_harvest(void);
/* Some commands never get a record, and later drains must not wait for them again. */
void cupti_stop_awaiting(const struct cuda_context *context);
