#pragma once

#include <sys/types.h>

#include "xprof/store/run/run.h"

/* `directory` is absolute, and is where the run's processes record. It allocates from no arena. */
bool process_is_in_run(pid_t pid, const char *directory);
/* Whether the process of a counter file runs now, on this host. `record` is NULL in format 1. */
bool process_is_running(const struct run *run, const struct counters_header *header,
			const struct process_record *record);
