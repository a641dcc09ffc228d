#include "xprof/model/job/measure.h"

#include "xprof/model/measures/from_events.h"
#include "xprof/store/stacks/stored.h"

void measure_run(struct run *run)
{
	run_read_control(run);
	run_read_counters(run);
	stacks_prepare(run);
}

/* The counters are still read, for what events lack: the frames of stacks, the names of threads,
 * what was not traced, and how each process ended. Their damage costs no measure. */
struct span_consumer measure_run_from_events(const struct trace *trace)
{
	struct run *run = trace->run;
	struct run *counted = allocate(sizeof(*counted));

	run_read_control(run);

	size_t damage = run->damage.count;

	run_read_counters(run);
	run->damage.count = damage;
	*counted = *run;
	run_clear_measures(run);
	run->is_from_events = true;
	stacks_prepare(run);
	return measures_begin(trace, counted);
}
