#include "xprof/cli/analysis.h"

#include <stdlib.h>
#include <string.h>

#include "xprof/model/job/measure.h"
#include "xprof/reports/flame/writers.h"
#include "xprof/reports/listing/listing.h"
#include "xprof/reports/tally/report.h"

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

void outputs_close(struct outputs outputs)
{
	FILE *streams[] = { outputs.report.stream, outputs.timeline.stream,
			    outputs.flamegraph.stream };

	for (size_t i = 0; i < sizeof(streams) / sizeof(FILE *); i++)
		if (streams[i] && streams[i] != stdout)
			fclose(streams[i]);
}

struct timeline *analysis_begin_timeline(const struct outputs *outputs)
{
	output_begin(&outputs->timeline);
	return timeline_begin(outputs->timeline.stream);
}

bool analysis_finish_timeline(struct timeline *timeline, const struct options *options,
			      const struct outputs *outputs)
{
	timeline_finish(timeline);
	if (!output_finish(&outputs->timeline))
		return false;
	say("Perfetto trace location: %s", options->timeline);
	return true;
}

bool analysis_write_flamegraph(const struct run *run, backend_list shown,
			       const struct options *options, const struct outputs *outputs)
{
	const struct output *output = &outputs->flamegraph;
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
	struct trace trace;
	const char *problem = needs_trace ? trace_open(&trace, run, shown) : NULL;
	bool written = true;

	if (problem)
		fail(EXIT_FAILURE, "%s: %s", needs_trace, problem);
	if (options->analysis)
		output_begin(&outputs->report);
	measure_run(run, options->from_events || run->replay_filter ? &trace : NULL);
	if (options->listing) {
		struct span_consumer listing = listing_begin(&trace, outputs->report.stream);

		spans_read(&trace, &listing, 1);
		listing_end(listing.state);
	}
	if (options->timeline) {
		struct timeline *timeline = analysis_begin_timeline(outputs);
		struct span_consumer consumer = timeline_begin_run(timeline, &trace);

		spans_read(&trace, &consumer, 1);
		timeline_end_run(timeline);
		written = analysis_finish_timeline(timeline, options, outputs);
	}
	if (options->flamegraph)
		written &= analysis_write_flamegraph(run, shown, options, outputs);
	report_tally(run, shown, &options->view, &outputs->report);
	return output_finish(&outputs->report) && written && !run->damage.count;
}
