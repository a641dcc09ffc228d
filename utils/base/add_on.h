/* Libraries of ours that need more than libc, and are opened only on request. */
#pragma once

/* `file` is beside the tracer. NULL, with dlerror() set, on failure.
 * Must not have the tracer's lock. */
void *add_on_find(const char *file, const char *symbol);
