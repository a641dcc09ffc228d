/* Finds the runtimes that a process has loaded, and their functions. */
#pragma once

#include "utils/base/objects.h"
#include "utils/intercept/backend.h"

/* For objects of ours in the runtime, which must not outlive its library. */
void runtime_count_users(struct runtime *runtime, int change) SHARED(runtime_count_users);

/* Append-only, so it can be walked without the lock. */
struct runtime *runtimes_first(void);

/* The runtime of the library that holds this address, or NULL. */
struct runtime *runtime_at(struct backend *backend, const void *address);
/* Binds `backend->linked` to the definitions that follow the tracer's in the global scope. */
void runtime_bind_global(struct backend *backend);
