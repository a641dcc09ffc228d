/* Device times from CUPTI's activity records, for --cuda-timing cupti. */
#pragma once

#include "backends/cuda/contexts.h"

/* Before cuInit, since only then can CUPTI be asked for device-launched graphs. */
void cupti_prepare(void);
/* After it. If CUPTI cannot be had, the run says why, and events are used. */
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
/* In its place, if CUPTI did not announce the call. */
void cupti_call_was_missed(const struct cuda_command *command);
/* The program has made a graph that the device may launch. */
void cupti_expect_device_graphs(void);
/* Before contexts end, in which so many calls still await their records. */
void cupti_flush_before_end(size_t awaited_there);
/* Counts the commands whose records CUPTI will hand over. Returns whether none is awaited. */
bool cupti_collect(void);
/* Some commands never get a record, and later drains must not wait for them again. */
void cupti_stop_awaiting(const struct cuda_context *context);
