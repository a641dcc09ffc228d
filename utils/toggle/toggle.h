/*
 * Recording is on while the process's switch is on and the run's window is open. iprof moves the
 * window, and may set every switch, through the control file's `remote_state`.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "utils/record/switch_time.h"

extern const uint32_t *toggle_remote_state SHARED(toggle_remote_state);

/* 0 for off and TOGGLE_RECORDS for on; more if iprof has changed the remote state. */
static ALWAYS_INLINE uint32_t toggle_read(void)
{
	const uint32_t *remote_state = __atomic_load_n(&toggle_remote_state, __ATOMIC_RELAXED);

	return (__atomic_load_n(remote_state, __ATOMIC_RELAXED) ^
		__atomic_load_n(&toggle_state, __ATOMIC_RELAXED)) &
	       ~(uint32_t)TOGGLE_SWITCH;
}

bool toggle_follow_remote_state(void) SHARED(toggle_follow_remote_state);

static ALWAYS_INLINE bool toggle_is_on(void)
{
	uint32_t reading = toggle_read();

	return likely(reading <= TOGGLE_RECORDS) ? reading : toggle_follow_remote_state();
}

/* Call before anything is recorded, which may be before libThapi's constructor runs. */
void toggle_prepare(void);
void toggle_set(bool on);
/* For the program's own requests, which --ignore-toggle overrules. */
void toggle_from_program(bool on) SHARED(toggle_from_program);
/* For an API's profiler switch, which counts only in a run that starts paused. */
void toggle_from_profiler_api(bool on) SHARED(toggle_from_profiler_api);
