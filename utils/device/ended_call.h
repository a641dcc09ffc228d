/* The call that a hook reports on, for the layers that are below the wrappers. */
#pragma once

#include <stdint.h>

#include "utils/base/compiler.h"

struct ended_call {
	const struct backend *backend;
	struct name *function;
	uint64_t start_ticks, end_ticks;
};
