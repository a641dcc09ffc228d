/* Between the preloaded library and the add-on that is the tool. */
#pragma once

#include "utils/base/compiler.h"

#define SOURCE "kokkos"
/* Kokkos reads the first from 3.7 on, and the second in every version. */
#define NEW_VARIABLE "KOKKOS_TOOLS_LIBS"
#define OLD_VARIABLE "KOKKOS_PROFILE_LIBRARY"

/* The tool's path, if getenv() is to give that for `name`, which is one of the two; else NULL.
 * The others are the variables' real values. */
EXPORTED const char *thapi_kokkos_offer(const char *name, const char *new_value,
					const char *old_value);
