/* A Perfetto trace of one run, or of ranks in their order. */
#include "xprof/base/paths.h"
#include "xprof/reports/report.h"
#include "xprof/reports/timeline/state.h"

static bool add_span(void *state, const struct span *span)
{
	struct timeline *timeline = state;

	if (span->kind == SPAN_CALL)
		timeline_add_call(timeline, span);
	else if (span->kind == SPAN_COMMAND)
		timeline_add_command(timeline, span);
	else if (span->kind == SPAN_ALLOCATION)
		timeline_add_allocation(timeline, span);
	else if (span->kind == SPAN_SAMPLE)
		timeline_add_sample(timeline, span);
	else if (SPAN_BIT(span->kind) & READING_SPANS)
		timeline_add_reading(timeline, span);
	else if (SPAN_BIT(span->kind) & MESSAGE_SPANS)
		timeline_add_message(timeline, span);
	else
		timeline_add_annotation(timeline, span);
	return buffer_drain(&timeline->writer.out, timeline->stream, false);
}

static const char *check(const char *file, UNUSED const struct view *view)
{
	if (path_has_ending(file, ".json"))
		say("--timeline writes Perfetto's protobuf, so '%s' will not be JSON; the usual ending is .pftrace",
		    file);
	return NULL;
}

static void *begin(struct report_request *request)
{
	struct timeline *timeline = allocate(sizeof(*timeline));

	timeline->request = request;
	timeline->job = request->job;
	timeline->stream = request->output.stream;
	timeline->used_ids = (struct index){ .value_size = sizeof(bool), .is_lasting = true };
	perfetto_start(&timeline->writer);
	return timeline;
}

static struct span_consumer begin_rank(void *state, const struct trace *trace)
{
	struct timeline *timeline = state;
	unsigned lasting = SPAN_BIT(SPAN_CALL) | SPAN_BIT(SPAN_RANGE) | SPAN_BIT(SPAN_OPERATION) |
			   SPAN_BIT(SPAN_RECORDING) | SPAN_BIT(SPAN_ALLOCATION);
	unsigned others = SPAN_BIT(SPAN_COMMAND) | SPAN_BIT(SPAN_MARK) | SPAN_BIT(SPAN_VALUE) |
			  SPAN_BIT(SPAN_NOTICE) | SPAN_BIT(SPAN_TRACEPOINT) | SPAN_BIT(SPAN_SAMPLE);

	*timeline = (struct timeline){ .request = timeline->request,
				       .job = timeline->job,
				       .stream = timeline->stream,
				       .writer = timeline->writer,
				       .used_ids = timeline->used_ids,
				       .substitute_ids = timeline->substitute_ids,
				       .pairing = timeline->pairing,
				       .trace = trace };
	timeline_begin_tracks(timeline);
	timeline_begin_calls(timeline);
	timeline_begin_commands(timeline);
	timeline_begin_annotations(timeline);
	timeline_begin_samples(timeline);
	if (!timeline->job->is_single)
		timeline->writer.start_ns =
			run_clock_start_in_job_ns(&trace->clock, timeline->job->start_ns);
	return (struct span_consumer){ lasting | others | MESSAGE_SPANS | READING_SPANS, lasting,
				       add_span, timeline };
}

static void end_rank(void *state)
{
	struct timeline *timeline = state;

	timeline_end_samples(timeline);
	timeline_end_commands(timeline);
	/* The buffer is in the run's memory. */
	buffer_drain(&timeline->writer.out, timeline->stream, true);
	timeline->writer.out = (struct buffer){ 0 };
}

static const char *end(void *state)
{
	struct timeline *timeline = state;

	timeline_end_messages(timeline);
	timeline_add_critical_path(timeline, timeline->request->analysis);
	buffer_drain(&timeline->writer.out, timeline->stream, true);
	return NULL;
}

const struct report_type timeline_report = {
	.option = "timeline",
	.needs_trace = true,
	.needs_aligned_clocks = true,
	.file_title = "Perfetto trace",
	.default_file = "out.pftrace",
	.hides_text_tally = true,
	.check = check,
	.begin = begin,
	.begin_rank = begin_rank,
	.end_rank = end_rank,
	.end = end,
};
