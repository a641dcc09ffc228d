#include "xprof/cli/pipeline.h"

#include <stdlib.h>

#include "xprof/model/explain/explainer.h"
#include "xprof/model/measures/measures.h"

struct open_report {
	const struct report_type *type;
	struct report_request request;
	void *state;
	void *rank_state;
};

struct pipeline {
	const struct options *options;
	struct output main; /* of the reports that have no file of their own */
	ARRAY(struct open_report) reports;
	struct explainer *explainer; /* if a report needs an explanation */
};

struct pipeline *pipeline_open(const struct options *options)
{
	struct pipeline *pipeline = allocate(sizeof(*pipeline));

	pipeline->options = options;
	pipeline->main = output_open("--analysis-output", options->analysis_output);
	FOR_EACH (report, options->reports) {
		const struct report_type *type = report->type;
		struct report_request request = { .view = &options->view,
						  .value = report->value,
						  .output = pipeline->main };

		if (type->needs_explanation && !pipeline->explainer)
			pipeline->explainer = explainer_create();
		if (type->file_title)
			request.output =
				output_open(format_text("--%s", type->option), report->value);
		ARRAY_APPEND(pipeline->reports,
			     (struct open_report){ .type = type, .request = request });
	}
	return pipeline;
}

void pipeline_cancel(struct pipeline *pipeline)
{
	output_finish(&pipeline->main);
	FOR_EACH (report, pipeline->reports)
		if (report->type->file_title)
			output_finish(&report->request.output);
}

static void begin_report(struct open_report *report, const struct job_data *job)
{
	report->request.job = job;
	if (report->type->file_title)
		output_begin(&report->request.output);
	report->state =
		report->type->begin ? report->type->begin(&report->request) : &report->request;
}

static bool end_report(const struct open_report *report)
{
	const struct report_type *type = report->type;
	const char *remark = type->end ? type->end(report->state) : NULL;

	if (type->add_json && report->request.view->format == FORMAT_JSON)
		type->add_json(report->state, report->request.json);
	if (type->file_title && !output_finish(&report->request.output))
		return false;
	if (type->file_title)
		say("%s location: %s", type->file_title, report->request.value);
	if (remark)
		say("%s", remark);
	return true;
}

/* Returns NULL, or why the trace could not be read. */
static const char *feed_reports(struct pipeline *pipeline, const struct trace *trace)
{
	bool from_events = pipeline->options->from_events || trace->run->replay_filter;
	ARRAY(struct span_consumer) consumers = { 0 };

	if (from_events)
		ARRAY_APPEND(consumers, measure_run_from_events(trace));
	else
		measure_run(trace->run);
	FOR_EACH (report, pipeline->reports)
		if (report->type->begin_rank) {
			ARRAY_APPEND(consumers, report->type->begin_rank(report->state, trace));
			report->rank_state = consumers.items[consumers.count - 1].state;
		}
	if (pipeline->explainer) {
		size_t count;
		const struct span_consumer *explaining =
			explainer_begin_rank(pipeline->explainer, trace, &count);

		while (count--)
			ARRAY_APPEND(consumers, *explaining++);
	}

	const char *problem = spans_read(trace, consumers.items, consumers.count);

	if (from_events)
		measures_end(consumers.items[0].state);
	FOR_EACH (report, pipeline->reports)
		if (report->type->end_rank)
			report->type->end_rank(report->rank_state);
	return problem;
}

static void read_rank(struct pipeline *pipeline, const struct job_data *job, struct run *run)
{
	USE_ARENA(run->arena);
	struct trace trace;
	const char *problem =
		job->reading.needs_trace ? trace_open(&trace, run, job->reading.shown) : NULL;

	if (problem)
		run_note_damage(run, RUN_TRACE_DIRECTORY, problem);
	if (problem || !job->reading.needs_trace)
		measure_run(run);
	else if ((problem = feed_reports(pipeline, &trace)))
		run_note_damage(run, RUN_TRACE_DIRECTORY, problem);
	if (pipeline->explainer) {
		struct rank_explanation rank = explainer_end_rank(pipeline->explainer, run);

		explainer_add_rank(pipeline->explainer, &rank);
	}
}

/* The option for which the trace is read, or NULL. */
static const char *option_reading_trace(const struct options *options, const struct run *run)
{
	const struct description *description = &run->description;

	if (run->described && description->transport != TRANSPORT_NONE && !description->sent_to)
		FOR_EACH (report, options->reports)
			if (report->type->wants_trace || report->type->needs_explanation)
				return format_text("--%s", report->type->option);
	return options_needing_trace(options);
}

static bool end_reports(struct pipeline *pipeline)
{
	const struct explanation *explanation =
		pipeline->explainer ? explainer_finish(pipeline->explainer) : NULL;
	json_t *json = json_object();
	bool written = true;

	FOR_EACH (report, pipeline->reports) {
		report->request.explanation = explanation;
		report->request.json = json;
		written &= end_report(report);
	}
	json_decref(json);
	return written;
}

bool pipeline_run(struct pipeline *pipeline, struct job_data *job, backend_list shown)
{
	const struct options *options = pipeline->options;
	const char *needs_trace = option_reading_trace(options, job->whole);
	struct job_reading reading = { .shown = shown,
				       .view = &options->view,
				       .needs_trace = needs_trace,
				       .opens_each_rank = pipeline->explainer };

	if (options->replay && options->scoping.work_option)
		reading.filter = &options->record.scope;

	const char *problem = job_data_begin(job, &reading);

	if (problem)
		fail(EXIT_FAILURE, "%s: %s", needs_trace, problem);
	if (options->analysis)
		output_begin(&pipeline->main);
	FOR_EACH (report, pipeline->reports)
		begin_report(report, job);
	for (struct run *run; (run = job_data_next_rank(job)); job_data_add_rank(job, run))
		read_rank(pipeline, job, run);
	job_data_end(job);

	bool written = end_reports(pipeline);

	return output_finish(&pipeline->main) && written;
}
