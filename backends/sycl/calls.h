/*
 * The calls that this backend records, for the generator; nothing defines them. Each lasts from one
 * of XPTI's notifications to its partner. What the runtime does not tell is NULL or 0.
 */
#pragma once

#include <stddef.h>

typedef enum { SYCL_DONE, SYCL_EXCEPTION } sycl_outcome;

/* The runtime hands a kernel, a copy or a buffer's upkeep to the driver. */
sycl_outcome sycl_task(const char *name, const char *file, unsigned line, size_t bytes);
void sycl_wait(const char *file, unsigned line);
void *sycl_alloc(size_t bytes, const char *file, unsigned line);
void sycl_free(void *address, const char *file, unsigned line);
