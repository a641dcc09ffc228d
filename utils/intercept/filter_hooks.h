/*
 * Hooks for before a call, whose arguments the runtime has not yet accepted. They only spare a
 * command its event: filter_rejects() has the last word.
 */
#pragma once

#include "utils/device/allocations.h"
#include "utils/device/filter.h"
#include "utils/intercept/call.h"

#define ANY_SIZE UINT64_MAX

static inline void filter_expect_kernel(struct call *call, const void *handle)
{
	call->is_filtered_out = unlikely(session_filters_work) && !filter_may_keep_kernel(handle);
}

static inline void filter_expect_transfer(struct call *call, enum direction direction,
					  uint64_t bytes)
{
	call->is_filtered_out = unlikely(session_filters_work) &&
				!scope_would_keep_transfer(&session->scope, direction, bytes);
}

/* For addresses that utils/device/allocations.c knows. */
static inline void filter_expect_copy(struct call *call, const void *source,
				      const void *destination, uint64_t bytes)
{
	if (unlikely(session_filters_work))
		filter_expect_transfer(call, allocations_direction(source, destination), bytes);
}
