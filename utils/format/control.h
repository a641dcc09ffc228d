/* The run directory, and the control file that iprof shares with every process of a run. */
#pragma once

#include <stdint.h>

#include "utils/format/clock.h"

#define FORMAT_VERSION 1

#define RUN_DIRECTORY_VARIABLE "THAPI_RUN_DIRECTORY"
#define RUN_DESCRIPTION_FILE "run.json"
#define RUN_CONTROL_FILE "control"
#define RUN_COUNTERS_DIRECTORY "counters"

#define CONTROL_MAGIC "THAPIctl"

enum transport { TRANSPORT_NONE, TRANSPORT_CTF, TRANSPORT_LTTNG };
enum tracing_mode { MODE_DEFAULT, MODE_MINIMAL, MODE_FULL };

enum cuda_timing { CUDA_TIMING_EVENTS, CUDA_TIMING_CUPTI };

struct control {
	/* Written by iprof before the application starts. */
	char magic[8];
	uint32_t version;
	uint16_t clock_kind;
	uint16_t device_timing;
	struct clock_pair start;
	char backends[128]; /* ",cl,ze," */
	uint32_t start_paused;
	uint32_t cuda_timing;
	uint64_t unused[2];
	uint64_t started_backends; /* a bit for each, set by the processes */
	uint32_t transport;
	uint32_t mode;
	uint64_t ticks_per_second; /* a first estimate, if it keeps events */

	/* Added to atomically. They exist beforehand, so a full disk cannot stop the counting. */
	uint64_t streams;
	uint64_t packets;
	uint64_t counter_files;
	uint64_t lost_records;
	uint64_t toggle_starts;
	uint64_t toggle_stops;
};

_Static_assert(sizeof(struct control) == 256, "stored layout");
