/*
 * Reads memory that another thread may free meanwhile. The kernel does the copying, so nothing
 * faults. A thread reads much the same pieces each time, and gets all those in one system call.
 */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define COPIES_LARGEST_PIECE 4096

struct copies;

/* The calling thread's, with the pieces that it read lately copied afresh. NULL without memory. */
struct copies *copies_renew(void);
/* NULL if it cannot be read. The copy lasts until the next call. */
const void *copies_read(struct copies *copies, uintptr_t address, size_t size);
