/* The counters of --sample in each form. They have a unit for each row, unlike other tables. */
#pragma once

#include "xprof/base/json_files.h"
#include "xprof/model/tables/sensors.h"

/* For the text and the page. It leaves out what has not moved. */
struct table sensors_for_people(const struct sensor_tables *tables, uint64_t recorded_ns);
struct table sensors_for_csv(const struct sensor_tables *tables);
/* "counters" and "energy", as far as the run has them. */
void sensors_add_json(json_t *root, const struct sensor_tables *tables);

/* What a sensor's readings show over time: "power" in "W" for energy, and so on. */
struct sensor_track {
	const char *name, *unit;
};

struct sensor_track sensor_track_of(const struct sensor *sensor);
/* From a reading's value to that unit. */
double sensor_track_scale(const struct sensor *sensor);
/* With the words that are not empty: "nvml gpu0 power". */
const char *sensor_title(const char *source, const char *device, const char *name);
/* "1.50kJ" */
const char *display_joules(double joules);
/* "whole nodes", or "processors, GPUs" */
const char *energy_coverage(const struct table *energy);
