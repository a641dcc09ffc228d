/* Shows on a terminal how far a long analysis has come. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct progress {
	uint64_t done;
	uint64_t total;
	uint64_t next_show_ns;
	bool shown;
};

/* Set while the report itself is going to the terminal. */
extern bool progress_is_unwanted;

struct progress progress_start(uint64_t total);
void progress_step(struct progress *progress);
void progress_finish(const struct progress *progress);
