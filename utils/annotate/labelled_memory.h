/*
 * Memory that a programming model allocates under a label, on the host or on a device. It is
 * followed also while recording is off, so that the peak is right once it is on.
 */
#pragma once

#include <stdint.h>

#include "utils/base/compiler.h"

/* As for ranges, annotations_start() must have given true. Both keep errno. */
void labelled_memory_add(const char *source, const char *text, const void *address, uint64_t bytes)
	SHARED(labelled_memory_add);
void labelled_memory_remove(const void *address) SHARED(labelled_memory_remove);
