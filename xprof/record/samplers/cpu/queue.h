/* Puts the records of all rings, and the settings of switches, in time order. */
#pragma once

#include "utils/format/switch_log.h"
#include "xprof/record/samplers/cpu/rings.h"

/* A type that the kernel has not. */
#define RECORD_SWITCH UINT32_MAX

struct switch_record {
	struct perf_event_header header;
	uint64_t on;
	struct record_end end;
};

struct queue_losses {
	uint64_t samples; /* that there was no room for */
	bool switches;
};

/* Copies what has come. A sample's `stack_size` is then what is valid. */
void queue_fill(const struct switch_log *log);
/* Visits those up to a time, and lets go of them. */
void queue_visit(uint64_t until_ns, void (*visit)(const struct perf_event_header *record));
struct queue_losses queue_losses(void);
