#include "xprof/model/job/measure.h"

#include <string.h>

#include "xprof/model/measures/from_events.h"
#include "xprof/store/stacks/stored.h"

/* Events lack the frames of stacks, the names of threads, what was not traced, and how each process
 * ended. */
static void measure_with_counters_beside(struct run *run, const struct trace *events)
{
	struct run counted = *run;

	memset(&counted.damage, 0, sizeof(counted.damage));
	run_read_counters(&counted);
	run->raw_stacks = counted.raw_stacks;
	run->gaps = counted.gaps;
	run->thread_names = counted.thread_names;
	run->queue_names = counted.queue_names;
	run->seen_ns = counted.seen_ns;
	run->wall_ns = counted.wall_ns;
	run->recorded_ns = counted.recorded_ns;

	struct span_consumer measures = measures_begin(events, &counted);

	spans_read(events, &measures, 1);
	measures_end(measures.state);
}

void measure_run(struct run *run, const struct trace *events)
{
	run_read_control(run);
	run->is_from_events = events;
	if (events)
		measure_with_counters_beside(run, events);
	else
		run_read_counters(run);
	stacks_prepare(run);
}
