/* What --sample stores. A sensor is one sampled counter, such as a GPU's energy; the word "counter"
 * is taken by the tally's rows. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define RUN_SENSORS_FILE "sensors"
#define RUN_READINGS_FILE "readings"
#define SENSORS_MAGIC "THAPIsen"

#define MAX_SENSOR_SOURCES 16
#define MAX_SENSORS 16384

/* Energy is added up in microjoules. */
enum sensor_unit {
	SENSOR_COUNT,
	SENSOR_NS,
	SENSOR_BYTES,
	SENSOR_JOULES,
	SENSOR_HERTZ,
	SENSOR_CELSIUS,
	SENSOR_PERCENT,
	SENSOR_UNITS
};

/* What an energy meter measures. Meters of one part don't overlap. */
enum energy_part {
	PART_NONE, /* another meter includes it */
	PART_NODE, /* with all the parts below */
	PART_CPU,
	PART_MEMORY,
	PART_GPU,
	PART_GPU_IN_CPU, /* it overlaps with PART_CPU */
	ENERGY_PARTS
};

/* A value is a level, or for what accumulates, the rate in a second. */
struct sensor_totals {
	uint64_t readings;
	uint64_t ns;	 /* that they stand for */
	uint64_t amount; /* that has accumulated */
	double least, most;
	double value_by_ns; /* the sum of each value times its length */
};

struct stored_sensor {
	char source[16], device[32], name[64];
	uint8_t unit, accumulates, part, unused;
	uint32_t resets;
	uint64_t since_ns; /* readings that end up to then don't count */
	struct sensor_totals totals;
};

enum source_trouble { TROUBLE_NONE, TROUBLE_REFUSED, TROUBLE_HUNG, TROUBLE_DIED, TROUBLE_LATE };

struct stored_source {
	char name[16];
	uint64_t trouble;
	uint64_t ns; /* after the launch, at which it hung or began late */
	char reason[224];
};

/* The sensors follow it. */
struct sensors_header {
	char magic[8];
	uint32_t header_size, sensor_size;
	uint32_t sensor_count;
	uint32_t pid; /* of the command */
	uint64_t reading_count;
	uint32_t missed_switches;
	uint32_t readings_error; /* an errno value, if some could not be written */
	struct stored_source sources[MAX_SENSOR_SOURCES];
};

/* A sensor over a stretch of time in which recording was on. */
struct stored_reading {
	uint64_t end_ns; /* on the monotonic clock */
	uint64_t length_ns;
	uint64_t amount;
	double value;
	uint32_t sensor;  /* its place in the other file */
	uint32_t repeats; /* if not 0, it stands for that many that equal the one before */
};

_Static_assert(sizeof(struct stored_sensor) == 176 && sizeof(struct sensors_header) == 4136 &&
		       sizeof(struct stored_reading) == 40,
	       "stored layout");

static inline void sensor_totals_add(struct sensor_totals *totals,
				     const struct stored_reading *reading)
{
	if (!totals->readings || reading->value < totals->least)
		totals->least = reading->value;
	if (!totals->readings || reading->value > totals->most)
		totals->most = reading->value;
	totals->value_by_ns += reading->value * (double)reading->length_ns;
	totals->amount += reading->amount;
	totals->ns += reading->length_ns;
	totals->readings += reading->repeats ? reading->repeats : 1;
}

/* Of an amount, in its unit. */
static inline double sensor_amount(enum sensor_unit unit, double amount)
{
	return unit == SENSOR_JOULES ? amount / 1e6 : amount;
}
