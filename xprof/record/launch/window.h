/* Opens and closes the time in which a run records, through its control file. */
#pragma once

#include "utils/format/control.h"

/* --delay and --duration. The times are on the monotonic clock, and 0 once they are past or if
 * there are none. */
struct window {
	struct control *control;
	uint64_t opens_ns;
	uint64_t closes_ns;
};

/* The file stays mapped, which is also how --control finds the run. */
struct window window_make(const char *run_directory);
/* It counts from now. */
void window_schedule(struct window *window, uint64_t delay_ns, uint64_t duration_ns);
/* Opens or closes it if that is due, and notes that the application still runs.
 * Returns the nanoseconds until it must be called again. */
uint64_t window_advance(struct window *window);

/* NULL unless the directory has a control file of the user's. */
struct control *control_map(const char *directory);
