/*
 * A device's counter, for APIs that give raw ticks: it wraps, and drifts against the host's clock.
 * The backend reads both clocks when asked to, and locks.
 */
#pragma once

#include "utils/device/submission.h"

struct counter_sample {
	uint64_t host_ticks;
	uint64_t ticks; /* with its wraps added */
};

struct device_counter {
	double ns_per_tick;
	/* The valid bits of a reading of the counter,
	 * and of a command's times, which may be fewer. */
	unsigned bits;
	unsigned command_bits;
	/* Private. */
	uint64_t origin;
	struct counter_sample sample;
	double ticks_per_host_tick;
	uint64_t sample_life; /* in the host's ticks */
};

bool counter_needs_sample(const struct device_counter *counter, uint64_t submit_ticks)
	SHARED(counter_needs_sample);
/* The counter had this value `age_ns` ago. */
void counter_add_sample(struct device_counter *counter, uint64_t ticks, uint64_t age_ns)
	SHARED(counter_add_sample);
/* Without a sample, for want of the API's function, the first command stands in for one. */
void counter_convert(struct device_counter *counter, struct interval ticks, uint64_t submit_ticks,
		     struct device_times *times) SHARED(counter_convert);
