/* The add-on that holds libunwind. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "utils/base/compiler.h"

#define UNWINDER_FILE "libThapiUnwind.so"

struct unwinder {
	void (*start)(bool (*checked_copy)(void *to, const void *from, size_t size));
	/* Both give return addresses, innermost first.
	 * The first keeps what it learns of each for good. */
	int (*unwind_cached)(void **addresses, int most);
	int (*unwind_uncached)(void **addresses, int most);
	/* Like the second, and gives each frame's stack pointer too. */
	int (*unwind_with_pointers)(void **addresses, uintptr_t *stack_pointers, int most);
	/* After a library was unloaded. It does not make `unwind_cached` forget. */
	void (*forget)(void);
};
