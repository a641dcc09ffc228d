#include "xprof/analysis.h"

#include "xprof/listing/listing.h"
#include "xprof/tally/from_events.h"
#include "xprof/tally/report.h"
#include "xprof/timeline/timeline.h"

struct outputs outputs_open(const struct options *options)
{
	struct outputs outputs = { .report = output_open("--analysis-output",
							 options->analysis_output) };

	if (options->timeline)
		outputs.timeline = output_open("--timeline", options->timeline);
	return outputs;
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
	if (options->from_events || run->replay_filter)
		measure_from_events(&trace);
	else
		run_read_counters(run);
	if (options->listing)
		listing_print(&trace, outputs->report.stream);
	if (options->timeline) {
		output_begin(&outputs->timeline);
		timeline_write(&trace, outputs->timeline.stream);
		written = output_finish(&outputs->timeline);
		if (written)
			say("Perfetto trace location: %s", options->timeline);
	}
	report_tally(run, shown, options, &outputs->report);
	return output_finish(&outputs->report) && written && !run->damage.count;
}
