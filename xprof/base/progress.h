/* Shows on a terminal how far a long analysis has come. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct progress {
	const char *task;
	uint64_t done;
	uint64_t total;
	bool is_wanted;
};

/* Set while the report itself is going to the terminal. */
extern bool progress_is_unwanted;

/* One that starts while another is under way is that one's current step, as a rank is a job's.
 * `task` is such as "reading the trace". */
struct progress progress_start_of(const char *task, uint64_t total);
/* Before each step. */
void progress_step(struct progress *progress);
/* During a long one. */
void progress_show(const struct progress *progress);
void progress_finish(const struct progress *progress);
/* Makes way for a message. */
void progress_erase(void);
