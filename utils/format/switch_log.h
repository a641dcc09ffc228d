/* With --sample or --sample-cpu, each setting of a switch is logged in a ring, so that iprof can
 * drop the samples in between. */
#pragma once

#include <stdbool.h>

#include "utils/format/clock.h"

#define RUN_SWITCH_LOG_FILE "switches"
#define SWITCH_LOG_LENGTH 16384
#define EVERY_PROCESS 0

struct switch_log {
	uint64_t count;
	struct switch_entry {
		uint64_t number; /* from 1; stored last */
		uint64_t ns;
		uint32_t pid;
		uint32_t on;
	} entries[SWITCH_LOG_LENGTH];
};

/* It takes no lock. */
static inline void switch_log_add(struct switch_log *log, uint32_t pid, bool on)
{
	uint64_t number = __atomic_add_fetch(&log->count, 1, __ATOMIC_RELAXED);
	struct switch_entry *entry = &log->entries[number % SWITCH_LOG_LENGTH];

	entry->ns = clock_monotonic_ns();
	entry->pid = pid;
	entry->on = on;
	__atomic_store_n(&entry->number, number, __ATOMIC_RELEASE);
}
