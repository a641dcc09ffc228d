/* A track for each counter of --sample. */
#include "xprof/render/sensors.h"
#include "xprof/reports/timeline/state.h"

/* A viewer opens a process at the start only if nothing stands beside it, so this goes inside. */
static uint64_t group_of_run(struct timeline *timeline)
{
	const struct run *run = timeline->trace->run;
	uint32_t pid = run->processes.count ? run->processes.items[0]->pid : run->sensors.pid;

	if (!timeline->readings_group)
		timeline->readings_group =
			perfetto_track(&timeline->writer, timeline_process_track(timeline, pid),
				       "Sampled counters");
	return timeline->readings_group;
}

static uint64_t track_of(struct timeline *timeline, const struct span_reading *reading)
{
	const struct sensor *sensor = reading->sensor;

	timeline->reading_tracks.size = sizeof(uint64_t);

	uint64_t *track = span_state_of(&timeline->reading_tracks, reading->number);

	if (!*track) {
		struct sensor_track shown = sensor_track_of(sensor);

		*track = perfetto_counter_track(
			&timeline->writer, group_of_run(timeline),
			format_text("%s, in %s",
				    sensor_title(sensor->source, sensor->device, shown.name),
				    shown.unit));
	}
	return *track;
}

/* A viewer holds a value until the next, so a pause is drawn as zero. */
void timeline_add_reading(struct timeline *timeline, const struct span *span)
{
	if (!sensor_has_track(span->reading.sensor, timeline->trace->shown))
		return;

	uint64_t track = track_of(timeline, &span->reading);

	perfetto_slice(&timeline->writer, SLICE_COUNTER, track,
		       timeline_ns(timeline, span_reading_start(span)), 0, NO_CATEGORY);
	perfetto_counter(&timeline->writer,
			 span->reading.value * sensor_track_scale(span->reading.sensor));
	perfetto_slice_done(&timeline->writer);
}
