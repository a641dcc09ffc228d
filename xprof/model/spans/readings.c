/* The readings of --sample, which iprof stores in a file of their own. */
#include <errno.h>
#include <sys/param.h>

#include "xprof/model/spans/reader.h"

struct sensor_progress {
	uint64_t end_ns; /* of the last reading that was given; 0 before the first */
	uint64_t amount;
};

static uint64_t ticks_at(const struct span_reader *reader, uint64_t ns)
{
	const struct run_clock *clock = &reader->trace->clock;

	return run_clock_ticks(clock, ns - MIN(ns, clock->start.ns));
}

static void read_next(struct span_reader *reader)
{
	struct readings *readings = &reader->readings;

	readings->next_ticks = UINT64_MAX;
	if (!readings->file || !fread(&readings->next, sizeof(readings->next), 1, readings->file))
		return;
	readings->count++;
	readings->next_ticks = ticks_at(reader, readings->next.end_ns);
}

static void give(struct span_reader *reader, enum span_kind kind, size_t number,
		 const struct stored_reading *reading)
{
	const struct run *run = reader->trace->run;
	const struct sensor *sensor = &run->sensors.all.items[number];

	spans_give(reader,
		   &(struct span){ .kind = kind,
				   .start = ticks_at(reader, reading->end_ns - reading->length_ns),
				   .end = ticks_at(reader, reading->end_ns),
				   .pid = run->sensors.pid,
				   .tid = run->sensors.pid,
				   .backend = "",
				   .name = sensor->name,
				   .reading = { sensor, number, reading->value, reading->amount,
						reader->readings.progress[number].amount,
						reading->repeats } });
}

/* One of under two intervals may be only a reading that came late. */
static bool is_pause(const struct span_reader *reader, size_t number, uint64_t until_ns)
{
	uint64_t end_ns = reader->readings.progress[number].end_ns;

	return until_ns > end_ns &&
	       (until_ns - end_ns) / 2 > reader->trace->run->description.sensor_interval_ns;
}

static void give_pause(struct span_reader *reader, size_t number, uint64_t until_ns)
{
	uint64_t end_ns = reader->readings.progress[number].end_ns;

	until_ns = MAX(until_ns, end_ns);
	if (end_ns)
		give(reader, SPAN_READINGS_PAUSE, number,
		     &(struct stored_reading){ .end_ns = until_ns,
					       .length_ns = until_ns - end_ns });
}

/* To the part that a replay's window has. False if there is none. */
static bool cut_to_window(struct span_reader *reader, const struct sensor *sensor,
			  struct stored_reading *reading)
{
	uint64_t start = ticks_at(reader, reading->end_ns - reading->length_ns);
	uint64_t end = MAX(ticks_at(reader, reading->end_ns), start + 1);
	struct window_part part = spans_window_part(reader, start, end);
	double share = (double)part.ticks / (double)(end - start);

	/* A level is that of the stretch's end. */
	if (!part.ticks || (part.end < end && !sensor->accumulates && !reading->repeats))
		return false;
	if (part.ticks < end - start) {
		reading->end_ns = run_clock_monotonic_ns(&reader->trace->clock, part.end);
		reading->length_ns = MIN(ticks_to_ns(reading->length_ns, share), reading->end_ns);
		reading->amount = ticks_to_ns(reading->amount, share);
		reading->repeats =
			reading->repeats ? MAX((uint32_t)(reading->repeats * share), 1) : 0;
	}
	return true;
}

static void add_reading(struct span_reader *reader, struct stored_reading reading)
{
	struct run *run = reader->trace->run;

	if (reading.sensor >= run->sensors.all.count || reading.length_ns > reading.end_ns) {
		/* The totals of a run that has not ended are a moment behind. */
		if (run->description.ended)
			run_note_damage(run, RUN_READINGS_FILE, "a reading is damaged");
		return;
	}

	struct sensor *sensor = &run->sensors.all.items[reading.sensor];
	struct sensor_progress *progress = &reader->readings.progress[reading.sensor];

	reading.value = sensor_plausible(reading.value);
	if (reading.end_ns <= sensor->since_ns ||
	    (reader->window && !cut_to_window(reader, sensor, &reading)))
		return;
	if (reader->window)
		sensor_totals_add(&sensor->totals, &reading);
	if (!sensor_is_shown(sensor, reader->trace->shown))
		return;
	if (is_pause(reader, reading.sensor, reading.end_ns - reading.length_ns))
		give_pause(reader, reading.sensor, reading.end_ns - reading.length_ns);
	progress->end_ns = reading.end_ns;
	progress->amount += reading.amount;
	give(reader, SPAN_READING, reading.sensor, &reading);
}

void spans_begin_readings(struct span_reader *reader)
{
	struct run *run = reader->trace->run;
	struct readings *readings = &reader->readings;

	FOR_EACH (sensor, run->sensors.all)
		if (reader->window)
			sensor->totals = (struct sensor_totals){ 0 };
	if ((reader->window || spans_are_wanted(reader, SPAN_READING)) &&
	    run->sensors.reading_count) {
		readings->file = fopen(format_text("%s/" RUN_READINGS_FILE, run->directory), "re");
		readings->progress = allocate(run->sensors.all.count * sizeof(*readings->progress));
		if (!readings->file)
			run_note_damage(run, RUN_READINGS_FILE, strerror(errno));
	}
	read_next(reader);
}

void spans_give_readings_before(struct span_reader *reader, uint64_t ticks)
{
	for (; reader->readings.next_ticks < ticks; read_next(reader))
		add_reading(reader, reader->readings.next);
}

void spans_end_readings(struct span_reader *reader)
{
	struct run *run = reader->trace->run;

	if (!reader->readings.file)
		return;
	spans_give_readings_before(reader, UINT64_MAX);
	/* A job may go on after this rank. */
	for (size_t i = 0; i < run->sensors.all.count; i++)
		if (run->description.is_rank || is_pause(reader, i, run->seen_ns))
			give_pause(reader, i, run->seen_ns);
	if (reader->readings.count < run->sensors.reading_count)
		run_note_damage(run, RUN_READINGS_FILE, "it is cut short");
	fclose(reader->readings.file);
}
