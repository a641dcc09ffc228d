#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "utils/base/compiler.h"

/* Copies from an address that the application gave; false if that cannot be read. */
bool checked_copy(void *to, const void *from, size_t size) SHARED(checked_copy);

/* A slower way, for at most 64 KiB. It may change errno. */
bool checked_copy_through_pipe(void *to, const void *from, size_t size);

/* How much to copy of what may end early, so as not to read into an unmapped page after it. */
static inline size_t checked_copy_piece(const void *from, size_t most)
{
	const size_t smallest_page = 4096;
	size_t in_page = smallest_page - (size_t)from % smallest_page;

	return in_page < most ? in_page : most;
}
