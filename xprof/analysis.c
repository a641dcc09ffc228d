#include "xprof/analysis.h"

#include "xprof/flame/writers.h"
#include "xprof/listing/listing.h"
#include "xprof/stacks/stored.h"
#include "xprof/tally/from_events.h"
#include "xprof/tally/report.h"
#include "xprof/timeline/timeline.h"

struct outputs outputs_open(const struct options *options)
{
	struct outputs outputs = { .report = output_open("--analysis-output",
							 options->analysis_output) };

	if (options->timeline)
		outputs.timeline = output_open("--timeline", options->timeline);
	if (options->flamegraph)
		outputs.flamegraph = output_open("--flamegraph", options->flamegraph);
	return outputs;
}

/* Events have only the ids of stacks. */
static void take_raw_stacks(struct run *run)
{
	struct run counted = { .directory = run->directory, .description = run->description };

	if (run->description.call_stacks)
		run_read_counters(&counted);
	run->raw_stacks = counted.raw_stacks;
}

static bool write_flamegraph(const struct run *run, backend_list shown,
			     const struct options *options, const struct output *output)
{
	const struct flame *top = flame_grow(run, shown);
	const char *title = "iprof";

	FOR_EACH (word, run->description.command)
		title = format_text("%s %s", title, *word);
	output_begin(output);
	if (options->flamegraph_is_svg)
		flame_write_svg(top, title, output->stream);
	else
		flame_write_folded(top, output->stream);
	if (!output_finish(output))
		return false;
	say("Flame graph location: %s", options->flamegraph);
	if (!top->total_ns)
		say("the flame graph is empty, since the run has no device time and no sample of the CPU");
	return true;
}

bool analyse(struct run *run, backend_list shown, const struct options *options,
	     const struct outputs *outputs)
{
	const char *needs_trace = options_needing_trace(options);
	struct trace trace =
		needs_trace ? trace_open(run, shown, needs_trace) : (struct trace){ 0 };
	bool written = true;

	output_begin(&outputs->report);
	run_read_control(run);
	if (options->from_events || run->replay_filter) {
		measure_from_events(&trace);
		take_raw_stacks(run);
	} else {
		run_read_counters(run);
	}
	stacks_prepare(run);
	if (options->listing)
		listing_print(&trace, outputs->report.stream);
	if (options->timeline) {
		output_begin(&outputs->timeline);
		timeline_write(&trace, outputs->timeline.stream);
		written = output_finish(&outputs->timeline);
		if (written)
			say("Perfetto trace location: %s", options->timeline);
	}
	if (options->flamegraph)
		written &= write_flamegraph(run, shown, options, &outputs->flamegraph);
	report_tally(run, shown, options, &outputs->report);
	return output_finish(&outputs->report) && written && !run->damage.count;
}
