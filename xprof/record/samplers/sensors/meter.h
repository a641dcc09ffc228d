/* Turns a sensor's raw numbers into readings: the part that falls into the recorded time, across
 * wraps and resets. */
#pragma once

#include "xprof/store/run/sensor_format.h"

/* What a source gave in one round. */
struct raw_value {
	bool has_level, has_count;
	double level; /* for what accumulates, its rate */
	uint64_t count;
	uint64_t own_ns;
};

struct moment {
	uint64_t ns;
	uint64_t on_ns;	     /* for how long recording has been on so far */
	uint64_t last_on_ns; /* and until when */
	bool is_on;
	bool is_last;
};

/* Starts as zeros, but for the first four. */
struct meter {
	bool accumulates;
	double scale; /* from a count to an amount */
	enum sensor_unit unit;
	uint64_t wraps_after;

	uint32_t resets;
	struct moment before; /* of the value before; its time is 0 until there is one */
	struct raw_value raw;
	bool has_rate;
	double rate;
};

/* False if there is nothing to record. A stretch under half of `interval_ns` is too short to tell a
 * rate, and keeps the one before. */
bool meter_take(struct meter *meter, const struct raw_value *raw, const struct moment *now,
		uint64_t interval_ns, struct stored_reading *reading);
