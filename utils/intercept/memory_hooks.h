/* The hooks of calls that allocate and free device memory, for any API. */
#pragma once

#include "utils/device/device_memory.h"
#include "utils/intercept/call.h"

static inline void memory_allocated(const struct call *call, struct allocation_request request)
{
	struct ended_call ended = call_as_ended(call);

	device_memory_add(&ended, &request);
}

/* Macros, since a handle may be a pointer or a number. */
#define MEMORY_RETAINED(call, handle) device_memory_retain(call_backend(call), (uintptr_t)(handle))
#define MEMORY_RELEASE_BEGINS(call, release, handle) \
	device_memory_begin_release(release, call_backend(call), (uintptr_t)(handle))

static inline void memory_release_ends(const struct call *call,
				       const struct memory_release *release)
{
	if (!release->last)
		return;

	struct ended_call ended = call_as_ended(call);

	device_memory_end_release(release, &ended);
}

/* After the call, for one that frees several. Returns the bytes, or 0 if it was not known. */
static inline uint64_t memory_released(const struct call *call, uintptr_t handle)
{
	struct memory_release release;

	MEMORY_RELEASE_BEGINS(call, &release, handle);
	memory_release_ends(call, &release);
	return release.bytes;
}
