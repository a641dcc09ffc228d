/* iprof's waits. Each has a limit, and ends within a second of an interrupt (interrupts.h). */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#define SECOND_NS 1000000000ull

struct wait {
	uint64_t limit_ns;
	/* If it is set, the limit starts anew whenever the number that it returns changes. */
	uint64_t (*progress)(const void *context);
	const void *context;

	/* These start as zeros. */
	uint64_t start_ns, latest_ns, idle_ns, latest_progress;
	bool was_interrupted;
};

/* Sleeps a little, or until `file` can be read if that is not -1. False once the wait is over. */
bool wait_goes_on(struct wait *wait, int file);
/* These return false if the wait ran out first. */
bool wait_for_input(struct wait *wait, int file);
/* The child then runs on. */
bool wait_and_reap(struct wait *wait, pid_t child, int *status);
/* The child is then killed. `status` may be NULL. */
bool wait_for_child(struct wait *wait, pid_t child, int *status);
/* Why a wait ran out, as the end of a sentence about what was waited for. */
const char *wait_why_over(const struct wait *wait);

void child_kill(pid_t child);
