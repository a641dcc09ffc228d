/* For how long a run has recorded so far: while its window is open, and any process has its switch
 * on. Once a process uses the toggle, only such processes decide. */
#pragma once

#include "xprof/base/vector.h"
#include "xprof/record/samplers/sampler.h"
#include "xprof/record/samplers/switch_reader.h"

struct process_switch {
	uint32_t pid;
	bool is_on;
};

struct recorded_time {
	uint64_t on_ns;
	uint64_t last_on_ns;
	bool is_on;
	/* Up to then it seemed to be on, but the program has turned out to start paused. */
	uint64_t void_until_ns;

	const struct sampled_run *run;
	struct switch_reader log;
	uint64_t counted_until_ns;
	bool is_switched_on, is_settled;
	VECTOR(struct process_switch) processes;
};

struct recorded_time recorded_time_start(const struct sampled_run *run, uint64_t now_ns);
void recorded_time_advance(struct recorded_time *time, uint64_t now_ns);
