/* Which addresses are device memory, for telling the direction of a copy between two pointers. */
#pragma once

#include <stddef.h>

#include "utils/base/compiler.h"
#include "utils/format/counters.h"

void allocations_add(const void *start, size_t size) SHARED(allocations_add);
void allocations_remove(const void *start) SHARED(allocations_remove);
/* The size of the device allocation around the address; 0 for host memory. */
size_t allocations_size_around(const void *address) SHARED(allocations_size_around);
enum direction allocations_direction(const void *source, const void *destination)
	SHARED(allocations_direction);

/* Host memory that the runtime gave, for an API that cannot be asked. Kept only for a trace. */
void allocations_add_pinned(const void *start, size_t size) SHARED(allocations_add_pinned);
void allocations_remove_pinned(const void *start) SHARED(allocations_remove_pinned);
bool allocations_is_pinned(const void *address) SHARED(allocations_is_pinned);
