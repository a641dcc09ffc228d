/* Counts the calls of functions that the headers lack, without knowing their parameters. */
#pragma once

#include "utils/base/compiler.h"

#define UNKNOWN_ENTRIES 512
#define UNKNOWN_ENTRY_SIZE 32
#define UNKNOWN_SLOT_SIZE 32

#ifndef __ASSEMBLER__
/* What a look-up must return in place of `real`. */
void *unknown_function(const char *name, void *real) SHARED(unknown_function);
#endif
