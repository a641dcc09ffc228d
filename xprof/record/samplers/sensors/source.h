/* A source of counters, such as a vendor's library or a part of sysfs. Each runs in a process of
 * its own, so it may block, crash, start threads or change the environment. */
#pragma once

#include "xprof/store/run/sensors.h"

struct sensor_source {
	const char *name;
	/* Adds the sensors that this machine has. With none, that is the end of it. */
	void (*open)(void);
	/* Gives each sensor its value. It must not allocate from an arena each time. */
	void (*read)(void);
};

extern const struct sensor_source host_source, network_source, cray_source, rapl_source,
	nvml_source, sysman_source, amdgpu_source, cxi_source, infiniband_source;

struct sensor_spec {
	const char *device; /* may be NULL */
	const char *name;
	enum sensor_unit unit;
	bool accumulates;
	enum energy_part part;
	double scale;	      /* what one step of a raw number is worth; 0 stands for 1 */
	uint64_t wraps_after; /* the greatest raw number; 0 stands for that of 64 bits */
};

static inline struct sensor_spec energy_spec(const char *device, enum energy_part part,
					     double microjoules)
{
	return (struct sensor_spec){ device, "energy", SENSOR_JOULES, true, part, microjoules, 0 };
}

struct live_sensor *sensor_add(struct sensor_spec spec);

/* For a level, such as a temperature. */
void sensor_set(struct live_sensor *sensor, double raw);
/* For what accumulates. `own_ns` is the time that the source gives with the number, or 0. */
void sensor_count(struct live_sensor *sensor, uint64_t raw, uint64_t own_ns);
/* For energy, where the source tells the power. Without a count, the energy is made from that. */
void sensor_set_watts(struct live_sensor *sensor, double watts);
/* Once it has failed a few times in a row, that is the source's trouble. */
PRINTF_LIKE(2) void sensor_fail(struct live_sensor *sensor, const char *format, ...);

/* Says why counters that exist cannot be read. The first reason is kept. */
PRINTF_LIKE(1) void source_refuse(const char *format, ...);
/* In place of --sample-interval. */
void source_set_interval(uint64_t ns);

struct command_use {
	uint32_t pid; /* 0 until it has started */
	bool has_ended;
	/* Once it has ended, with the children that it waited for. */
	uint64_t cpu_ns, peak_resident_bytes;
};

struct command_use source_command(void);
