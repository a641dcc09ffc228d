/* The process's recording switch. */
#pragma once

#include <stdbool.h>

#include "utils/base/compiler.h"

extern HIDDEN bool toggle_state;

static ALWAYS_INLINE bool toggle_is_on(void)
{
	return __atomic_load_n(&toggle_state, __ATOMIC_RELAXED);
}

/* Call before the first wrapper runs, which may be before libThapi's constructor does. */
void toggle_prepare(void);
/* For an API's own profiler switch, which counts only in a run that starts paused. */
void toggle_from_profiler_api(bool on);
