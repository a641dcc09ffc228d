/* Adds up this process's recorded time. It takes no lock, so a signal handler may switch. */
#pragma once

#include "utils/base/compiler.h"
#include "utils/format/schedule.h"

/* The state is the control file's `remote_state` as last seen, with these in its two free bits. */
enum { TOGGLE_RECORDS = 1, TOGGLE_SWITCH = 2 };

extern uint32_t toggle_state SHARED(toggle_state);

/* When the process begins to trace. One that begins paused has been so since the run's start. */
void switch_time_begin(bool is_paused);
/* After each change of toggle_state. */
void switch_time_update(bool is_set_by_process);

/* Keeps a copy there from now on. */
void switch_time_store_in(struct switch_time *place);
