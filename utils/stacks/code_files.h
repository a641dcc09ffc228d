/* The programs and libraries that stacks run through. */
#pragma once

#include <stdbool.h>

#include "utils/format/counters.h"

/* Turns return addresses into frames, and adds them to the stack's id. False if the counter file is
 * full. Must not have the tracer's lock. */
bool code_files_locate(void *const *addresses, unsigned count, struct stored_frame *frames,
		       uint64_t *id);
/* Whether one of them has been unloaded since the last time. */
bool code_files_prune(void);
