/* The process of one source: it reads that at each interval, and records what it gets. */
#include <errno.h>
#include <linux/futex.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "xprof/base/waiting.h"
#include "xprof/record/samplers/sensors/meter.h"
#include "xprof/record/samplers/sensors/recorded_time.h"
#include "xprof/record/samplers/sensors/shared.h"

#define FAILURES_TO_REFUSE 3

struct live_sensor {
	struct stored_sensor *stored;
	struct meter meter;
	struct raw_value raw;
	unsigned failures; /* in a row */
	/* The latest reading. With `repeats`, it stands for some that are not written yet. */
	struct stored_reading latest;
};

static struct {
	const struct sampling *sampling;
	struct shared_sensors *shared;
	struct stored_source *source;
	struct reader_status *status;
	uint64_t interval_ns;
	bool is_last_round;
	struct recorded_time time;
	ARRAY(struct live_sensor *) sensors;
	VECTOR(struct stored_reading) repeated, fresh; /* to be written, in that order */
} reader;

/* What sources call */

__attribute__((format(printf, 1, 0))) static void refuse(const char *format, va_list arguments)
{
	if (reader.source->trouble)
		return;
	vsnprintf(reader.source->reason, sizeof(reader.source->reason), format, arguments);
	SHARED_SET(reader.source->trouble, TROUBLE_REFUSED);
}

void source_refuse(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	refuse(format, arguments);
	va_end(arguments);
}

void sensor_fail(struct live_sensor *sensor, const char *format, ...)
{
	bool never_worked = reader.is_last_round && !sensor->meter.before.ns;
	va_list arguments;

	if (++sensor->failures < FAILURES_TO_REFUSE && !never_worked)
		return;
	va_start(arguments, format);
	refuse(format, arguments);
	va_end(arguments);
}

void source_set_interval(uint64_t ns)
{
	reader.interval_ns = ns;
}

struct command_use source_command(void)
{
	struct command_use *command = &reader.shared->command;

	return reader.is_last_round ? *command
				    : (struct command_use){ .pid = SHARED_GET(command->pid) };
}

struct live_sensor *sensor_add(struct sensor_spec spec)
{
	struct live_sensor *sensor = allocate(sizeof(*sensor));
	uint32_t place =
		__atomic_fetch_add(&reader.shared->header.sensor_count, 1, __ATOMIC_RELAXED);

	if (place >= MAX_SENSORS) {
		source_refuse("a node can have at most %d counters", MAX_SENSORS);
		return sensor;
	}

	struct stored_sensor *stored = sensor->stored = &reader.shared->sensors[place];

	*stored = (struct stored_sensor){ .unit = spec.unit,
					  .accumulates = spec.accumulates,
					  .part = spec.part };
	memcpy(stored->source, reader.source->name, sizeof(stored->source));
	snprintf(stored->device, sizeof(stored->device), "%s", spec.device ?: "");
	snprintf(stored->name, sizeof(stored->name), "%s", spec.name);
	sensor->meter = (struct meter){ .accumulates = spec.accumulates,
					.scale = spec.scale ?: 1,
					.unit = spec.unit,
					.wraps_after = spec.wraps_after };
	sensor->latest.sensor = place;
	ARRAY_APPEND(reader.sensors, sensor);
	return sensor;
}

void sensor_set_watts(struct live_sensor *sensor, double watts)
{
	sensor->raw.has_level = true;
	sensor->raw.level = sensor_plausible(watts);
	if (!sensor->meter.raw.has_count)
		sensor->failures = 0;
}

void sensor_set(struct live_sensor *sensor, double raw)
{
	sensor_set_watts(sensor, raw * sensor->meter.scale);
}

void sensor_count(struct live_sensor *sensor, uint64_t raw, uint64_t own_ns)
{
	sensor->raw.has_count = true;
	sensor->raw.count = raw;
	sensor->raw.own_ns = own_ns;
	sensor->failures = 0;
}

/* Recording */

static void end_repeats(struct live_sensor *sensor)
{
	if (sensor->latest.repeats)
		VECTOR_APPEND(reader.repeated, sensor->latest);
	sensor->latest.repeats = 0;
}

/* Most counters stand still most of the time, and then take one record. */
static void keep(struct live_sensor *sensor, struct stored_reading reading)
{
	struct stored_reading *latest = &sensor->latest;

	reading.sensor = latest->sensor;
	if (reading.value != latest->value || reading.amount || latest->amount ||
	    reading.end_ns - reading.length_ns != latest->end_ns || latest->repeats == UINT32_MAX) {
		end_repeats(sensor);
		VECTOR_APPEND(reader.fresh, reading);
	} else {
		reading.length_ns += latest->repeats ? latest->length_ns : 0;
		reading.repeats = latest->repeats + 1;
	}
	*latest = reading;
}

/* All sources append to one file, each time with one call. */
static void write_readings(void)
{
	struct sensors_header *header = &reader.shared->header;

	FOR_EACH (reading, reader.fresh)
		VECTOR_APPEND(reader.repeated, *reading);

	size_t count = reader.repeated.count;
	size_t size = count * sizeof(struct stored_reading);

	reader.fresh.count = reader.repeated.count = 0;
	if (!count || SHARED_GET(header->readings_error))
		return;
	errno = ENOSPC;
	if (write(reader.sampling->readings, reader.repeated.items, size) == (ssize_t)size)
		__atomic_fetch_add(&header->reading_count, count, __ATOMIC_RELAXED);
	else
		SHARED_SET(header->readings_error, (uint32_t)errno);
}

static void record(struct live_sensor *sensor, const struct moment *now)
{
	struct stored_sensor *stored = sensor->stored;
	struct stored_reading reading;

	if (stored->since_ns != reader.time.void_until_ns) {
		stored->since_ns = reader.time.void_until_ns;
		stored->totals = (struct sensor_totals){ 0 };
		sensor->meter.before.on_ns = 0;
		sensor->latest = (struct stored_reading){ .sensor = sensor->latest.sensor };
	}
	if (meter_take(&sensor->meter, &sensor->raw, now, reader.interval_ns, &reading)) {
		sensor_totals_add(&stored->totals, &reading);
		if (reader.sampling->readings >= 0)
			keep(sensor, reading);
	}
	if (!now->is_on || now->is_last)
		end_repeats(sensor);
	stored->resets = sensor->meter.resets;
	sensor->raw = (struct raw_value){ 0 };
}

static void call_source(void (*function)(void))
{
	SHARED_SET(reader.status->busy_since_ns, clock_monotonic_ns());
	function();
	SHARED_SET(reader.status->busy_since_ns, 0);
}

static void take_round(const struct sensor_source *source)
{
	struct recorded_time *time = &reader.time;

	call_source(source->read);

	uint64_t ns = clock_monotonic_ns();

	recorded_time_advance(time, ns);
	if (time->log.has_missed_any)
		reader.shared->header.missed_switches = true;

	struct moment now = { ns, time->on_ns, time->last_on_ns, time->is_on,
			      reader.is_last_round };

	FOR_EACH (sensor, reader.sensors)
		record(*sensor, &now);
	write_readings();
}

void phase_wait(struct shared_sensors *shared, enum phase phase, uint64_t until_ns)
{
	const struct timespec until = { (time_t)(until_ns / SECOND_NS),
					(long)(until_ns % SECOND_NS) };

	while (SHARED_GET(shared->phase) == phase)
		if (syscall(SYS_futex, &shared->phase, FUTEX_WAIT_BITSET, phase,
			    until_ns ? &until : NULL, NULL, FUTEX_BITSET_MATCH_ANY) &&
		    errno == ETIMEDOUT)
			return;
}

static void note_if_late(void)
{
	uint64_t launch_ns = reader.sampling->run.control->schedule.launch_ns;

	if (!launch_ns || reader.sampling->takes_over || reader.source->trouble)
		return;
	reader.source->ns = clock_monotonic_ns() - launch_ns;
	SHARED_SET(reader.source->trouble, TROUBLE_LATE);
}

static void sample(const struct sensor_source *source)
{
	SHARED_SET(reader.status->state, READER_OPEN);
	phase_wait(reader.shared, PHASE_OPEN, 0);
	reader.time = recorded_time_start(&reader.sampling->run, clock_monotonic_ns());
	take_round(source);
	note_if_late();
	SHARED_SET(reader.status->state, READER_SAMPLING);
	while (!reader.is_last_round) {
		uint64_t earliest_ns = clock_monotonic_ns() + reader.interval_ns / 2;

		/* All sources of a node wake at the same times, and so disturb it least. */
		phase_wait(reader.shared, PHASE_SAMPLE,
			   earliest_ns - earliest_ns % reader.interval_ns + reader.interval_ns);
		reader.is_last_round = SHARED_GET(reader.shared->phase) == PHASE_STOP;
		take_round(source);
	}
}

void reader_run(const struct sampling *sampling, const struct sensor_source *source, size_t place)
{
	reader.sampling = sampling;
	reader.shared = sampling->shared;
	reader.source = &reader.shared->header.sources[place];
	reader.status = &reader.shared->readers[place];
	reader.interval_ns = sampling->run.settings->sensor_interval_ns;
	call_source(source->open);
	if (reader.sensors.count)
		sample(source);
	SHARED_SET(reader.status->state, READER_DONE);
}
