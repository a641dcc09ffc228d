/*
 * How much device memory the process holds. Allocations are followed also while recording is off,
 * so that the peak is right once it is on; only those made while it is on are counted.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "utils/device/ended_call.h"

struct allocation;

struct allocation_request {
	uintptr_t handle; /* or its address */
	uint64_t bytes;
	struct device *device;
	const void *context; /* whose end takes the memory along; may be NULL */
	/* For a view, such as a sub-buffer: what it keeps alive. A view takes no memory itself. */
	uintptr_t viewed;
};

/* What a wrapper keeps during a call that gives up a reference. The last one leaves the table
 * before the call, since another thread may get the same handle before it returns. */
struct memory_release {
	const struct backend *backend;
	uintptr_t handle;
	struct allocation *last;
	bool is_known;
	uint64_t bytes;
};

/* It starts with one reference. */
void device_memory_add(const struct ended_call *call, const struct allocation_request *request)
	SHARED(device_memory_add);
void device_memory_retain(const struct backend *backend, uintptr_t handle)
	SHARED(device_memory_retain);
void device_memory_begin_release(struct memory_release *release, const struct backend *backend,
				 uintptr_t handle) SHARED(device_memory_begin_release);
void device_memory_end_release(const struct memory_release *release, const struct ended_call *call)
	SHARED(device_memory_end_release);
void device_memory_cancel_release(const struct memory_release *release)
	SHARED(device_memory_cancel_release);
/* What the context still has is gone, and counts as never freed. */
void device_memory_end_context(const struct backend *backend, const void *context)
	SHARED(device_memory_end_context);
/* A number that no other allocation of the process has had; 0 if the handle is not known. */
uint64_t device_memory_number(const struct backend *backend, uintptr_t handle)
	SHARED(device_memory_number);

/* Whether something was allocated while recording was off, and is in no peak yet. */
extern HIDDEN bool device_memory_is_behind;
/* Once recording is on. Needs the tracer's lock, as that flag does. */
void device_memory_catch_up(void);
