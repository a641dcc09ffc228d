#pragma once

#include "xprof/store/run/run.h"

/* Whether the process of a counter file runs now, on this host. `record` is NULL in format 1. */
bool process_is_running(const struct run *run, const struct counters_header *header,
			const struct process_record *record);
