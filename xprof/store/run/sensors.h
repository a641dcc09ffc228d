/* The counters that --sample has read for a run. */
#pragma once

#include "xprof/store/run/backends.h"
#include "xprof/store/run/sensor_format.h"

/* The source that a rank has to itself, and the one that -b chooses. */
#define HOST_SOURCE "host"
#define CXI_SOURCE "cxi"

struct sensor {
	const char *source, *device, *name; /* valid UTF-8; the device may be "" */
	enum sensor_unit unit;
	bool accumulates;
	enum energy_part part;
	uint32_t resets;
	uint64_t since_ns;
	struct sensor_totals totals;
};

struct sensors {
	ARRAY(struct sensor) all; /* as readings number them; some may have none */
	ARRAY(struct stored_source) troubled;
	uint32_t pid;
	uint64_t reading_count;
	bool missed_switches;
	int readings_error;
};

/* Returns NULL, or what is wrong with the file. */
const char *sensors_read(struct sensors *sensors, const char *directory);

/* False without readings, and for a backend that is left out. */
bool sensor_is_shown(const struct sensor *sensor, backend_list shown);
/* Whether it is shown and worth a track. */
bool sensor_has_track(const struct sensor *sensor, backend_list shown);

/* 0 for one that no sensor gives. */
static inline double sensor_plausible(double value)
{
	return value > 0 && value < 1e60 ? value : 0;
}
