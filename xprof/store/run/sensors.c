#include "xprof/store/run/sensors.h"

#include <errno.h>
#include <string.h>

#include "xprof/base/escape.h"
#include "xprof/base/files.h"

/* A slash separates the three in the names of rows. */
static const char *name_in(const char *stored, size_t size, bool may_have_slash)
{
	char *name = copy_text(stored, strnlen(stored, size));

	for (char *slash; !may_have_slash && (slash = strchr(name, '/'));)
		*slash = '_';
	return escape_invalid(name);
}

static struct sensor sensor_of(const struct stored_sensor *stored)
{
	struct sensor sensor = {
		.source = name_in(stored->source, sizeof(stored->source), false),
		.device = name_in(stored->device, sizeof(stored->device), false),
		.name = name_in(stored->name, sizeof(stored->name), true),
		.unit = stored->unit < SENSOR_UNITS ? stored->unit : SENSOR_COUNT,
		.accumulates = stored->accumulates,
		.part = stored->part < ENERGY_PARTS ? stored->part : PART_NONE,
		.resets = stored->resets,
		.since_ns = stored->since_ns,
		.totals = stored->totals,
	};

	sensor.totals.least = sensor_plausible(sensor.totals.least);
	sensor.totals.most = sensor_plausible(sensor.totals.most);
	sensor.totals.value_by_ns = sensor_plausible(sensor.totals.value_by_ns);
	return sensor;
}

static const char *parse(struct sensors *sensors, struct file_content file)
{
	struct sensors_header header;

	if (file.size < sizeof(header))
		return "it is cut short";
	memcpy(&header, file.bytes, sizeof(header));
	if (memcmp(header.magic, SENSORS_MAGIC, sizeof(header.magic)) != 0 ||
	    header.header_size < sizeof(header) ||
	    header.sensor_size < sizeof(struct stored_sensor) || header.sensor_count > MAX_SENSORS)
		return "it is damaged, or of another format";
	sensors->pid = header.pid;
	sensors->reading_count = header.reading_count;
	sensors->missed_switches = header.missed_switches;
	sensors->readings_error = (int)header.readings_error;
	for (struct stored_source *source = header.sources;
	     source < header.sources + MAX_SENSOR_SOURCES; source++) {
		source->name[sizeof(source->name) - 1] = '\0';
		source->reason[sizeof(source->reason) - 1] = '\0';
		if (source->trouble)
			ARRAY_APPEND(sensors->troubled, *source);
	}
	for (uint64_t i = 0; i < header.sensor_count; i++) {
		uint64_t offset = header.header_size + i * header.sensor_size;
		struct stored_sensor stored;

		if (offset + header.sensor_size > file.size)
			return "it is cut short";
		memcpy(&stored, file.bytes + offset, sizeof(stored));
		ARRAY_APPEND(sensors->all, sensor_of(&stored));
	}
	return NULL;
}

const char *sensors_read(struct sensors *sensors, const char *directory)
{
	struct file_content file;

	*sensors = (struct sensors){ 0 };
	if (!file_read(format_text("%s/" RUN_SENSORS_FILE, directory), &file))
		return strerror(errno);

	const char *problem = parse(sensors, file);

	free(file.bytes);
	return problem;
}

bool sensor_is_shown(const struct sensor *sensor, backend_list shown)
{
	return sensor->totals.readings &&
	       (strcmp(sensor->source, CXI_SOURCE) != 0 || backends_find(shown, CXI_SOURCE));
}

bool sensor_has_track(const struct sensor *sensor, backend_list shown)
{
	return sensor_is_shown(sensor, shown) && (!sensor->accumulates || sensor->totals.amount);
}
