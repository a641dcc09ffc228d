/* Kernels' names by handle. A backend is asked at the first launch, however the kernel was made. */
#pragma once

#include "utils/base/compiler.h"

struct runtime;

/* Both return NULL if the name cannot be had. */
typedef struct name *kernel_namer(struct runtime *runtime, void *handle);
struct name *kernel_name(struct runtime *runtime, void *handle, kernel_namer *ask)
	SHARED(kernel_name);

/* Without asking, for a handle that may be stale. */
struct name *kernel_name_if_known(const void *handle);

/* For when a handle, or with NULL any, may come to mean another kernel. */
void kernel_names_forget(const void *handle) SHARED(kernel_names_forget);
