/* Sensors that are a file with a number, as in sysfs. */
#pragma once

#include "xprof/record/samplers/sensors/source.h"

typedef ARRAY(const char *) path_list;

/* "/sys" and the path; THAPI_SYSFS names another root. */
const char *sysfs_path(const char *path);
/* What matches the pattern in that directory, in the order of versions. */
path_list sysfs_list(const char *directory, const char *pattern);
/* The first line of a file in that directory; "" if there is none. */
const char *sysfs_text(const char *directory, const char *name);

struct file_sensor {
	struct live_sensor *sensor;
	bool accumulates;
	const char *path;
	int file;
	double watts;	    /* if the file has an energy sensor's power: what 1 in it is worth */
	uint64_t sticks_at; /* a counter that stops at this number, in place of wrapping; or 0 */
};

/* NULL if there is no such file, or it cannot be opened. */
struct file_sensor *sysfs_add(const char *directory, const char *name, struct sensor_spec spec);
/* For an energy sensor's power. If `energy` is NULL, a sensor is added by the spec. */
bool sysfs_add_power(const char *directory, const char *name, double watts,
		     const struct file_sensor *energy, struct sensor_spec spec);
/* Reads all that were added. */
void sysfs_read(void);
