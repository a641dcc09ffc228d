/* The helper process that empties scratch, so that a slow file system holds up neither the
 * application nor its signals. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

struct mover {
	const char *scratch; /* NULL if the run has none, and then the functions do nothing */
	const char *run_directory;
	uint32_t job_size;
	bool is_ring;
	pid_t pid;
	int socket;
};

void mover_start(struct mover *mover);
/* Asks for a snapshot now. */
void mover_hurry(const struct mover *mover);
/* Waits until all is copied. Returns NULL, or what went wrong.
 * The helper stays while a traced process does. */
const char *mover_finish(const struct mover *mover);
