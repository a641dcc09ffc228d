/* A device command, in terms that all APIs share. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "utils/base/compiler.h"
#include "utils/format/counters.h"

struct command {
	const struct backend *backend;
	struct name *name;     /* the kernel's, or else the call's */
	struct device *device; /* NULL if unknown */
	const void *queue;
	uint64_t submit_ticks;
	uint64_t bytes;
	enum command_kind kind;
	enum direction direction;
	enum host_memory host_memory;
	bool has_shape;
	struct launch_shape shape;
};

/* Leaves the shape unset: clearing it costs as much as the rest of a description. */
static inline void command_init(struct command *command, const struct backend *backend)
{
	command->backend = backend;
	command->name = NULL;
	command->device = NULL;
	command->queue = NULL;
	command->bytes = 0;
	command->kind = COMMAND_OTHER;
	command->direction = DIRECTION_OTHER;
	command->host_memory = HOST_MEMORY_UNKNOWN;
	command->has_shape = false;
}

static inline enum direction direction_between(bool from_device, bool to_device)
{
	if (from_device)
		return to_device ? DIRECTION_D2D : DIRECTION_D2H;
	return to_device ? DIRECTION_H2D : DIRECTION_OTHER;
}

/* These two, and pending_submit(), pass over what the filter rejects. */

/* Counts bytes that the runtime has agreed to move. */
void command_count_traffic(const struct command *command, uint64_t bytes)
	SHARED(command_count_traffic);
/* Counts a command whose time cannot be had. */
void command_count_untimed(const struct command *command) SHARED(command_count_untimed);
