#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Copies from an address that the application gave; false if that cannot be read. */
bool checked_copy(void *to, const void *from, size_t size);
