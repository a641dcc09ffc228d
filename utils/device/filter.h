/* Leaves out the device work that --kernels, --transfers and their kin exclude. */
#pragma once

#include "utils/device/command.h"
#include "utils/intercept/call.h"

#define ANY_SIZE UINT64_MAX

bool filter_judge(const struct command *command);
bool filter_judge_kernel(const void *handle);

/* The first time for a kernel's name, it must not have the tracer's lock. */
static inline bool filter_rejects(const struct command *command)
{
	return unlikely(session_filters_work) && !filter_judge(command);
}

/*
 * Hooks for before a call, whose arguments the runtime has not yet accepted. They only spare a
 * command its event: filter_rejects() has the last word.
 */
static inline void filter_expect_kernel(struct call *call, const void *handle)
{
	call->is_filtered_out = unlikely(session_filters_work) && !filter_judge_kernel(handle);
}

static inline void filter_expect_transfer(struct call *call, enum direction direction,
					  uint64_t bytes)
{
	call->is_filtered_out = unlikely(session_filters_work) &&
				!scope_would_keep_transfer(&session->scope, direction, bytes);
}

/* For addresses that utils/device/allocations.c knows. */
void filter_expect_copy(struct call *call, const void *source, const void *destination,
			uint64_t bytes);
