/* A device command, in terms that all APIs share. */
#pragma once

#include <stdbool.h>

#include "utils/format/counters.h"

struct command {
	const struct backend *backend;
	struct name *name;     /* the kernel's, or else the call's */
	struct device *device; /* NULL if unknown */
	uint64_t submit_ticks;
	enum direction direction;
	bool has_shape;
	struct launch_shape shape;
};

/* Counts bytes that the runtime has agreed to move. */
void command_count_traffic(const struct command *command, uint64_t bytes);
/* Counts a command whose time cannot be had. */
void command_count_untimed(const struct command *command);
