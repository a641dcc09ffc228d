/* Adds up for how long this process has recorded. It takes no lock, so a signal handler may switch.
 */
#pragma once

#include "utils/format/schedule.h"

/* When the process begins to trace. One that begins paused has been so since the run's start. */
void switch_time_begin(bool is_paused);
/* After each change of toggle_state. */
void switch_time_update(bool is_set_by_process);

/* Keeps a copy there from now on. */
void switch_time_store_in(struct switch_time *place);
void switch_time_leave_to_parent(void);
