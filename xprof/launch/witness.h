/*
 * A signal that was sent to iprof alone must be passed on; one that was sent to its process group
 * or to the whole job has reached the application already. The signal itself does not say which.
 * So a helper process stands beside iprof: what it also received was not for iprof alone.
 */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

struct witness {
	pid_t pid;
	int socket;
};

/* The signals must be blocked. The helper ends when iprof does, in whatever way. */
struct witness witness_start(void);
bool witness_also_received(const struct witness *witness, int signal);
void witness_stop(const struct witness *witness);
