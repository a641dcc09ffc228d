#include "xprof/cli/pipeline.h"

#include <stdlib.h>

#include "xprof/base/progress.h"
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

/* The later one would replace the earlier. */
static void refuse_shared_file(const struct pipeline *pipeline, const char *option,
			       const struct output *output)
{
	bool is_shared = output_is_same_file(output, &pipeline->main);

	FOR_EACH (report, pipeline->reports)
		is_shared |= output_is_same_file(output, &report->request.output);
	if (is_shared)
		fail(EXIT_USAGE, "%s: %s is also the file of another report", option, output->name);
}

static struct output open_own_file(const struct pipeline *pipeline,
				   const struct report_choice *report)
{
	const char *option = format_text("--%s", report->type->option);
	struct output output = output_open(option, report->value);

	if (report->type->needs_regular_file && !output.destination && !output.path)
		fail(EXIT_USAGE, "%s needs a regular file, and %s is none", option, output.name);
	refuse_shared_file(pipeline, option, &output);
	return output;
}

struct pipeline *pipeline_open(const struct options *options)
{
	struct pipeline *pipeline = allocate(sizeof(*pipeline));

	pipeline->options = options;
	pipeline->main = output_open("--analysis-output", options->analysis_output);
	FOR_EACH (report, options->reports) {
		const struct report_type *type = report->type;
		struct report_request request = { .view = &options->view, .value = report->value };

		if (type->needs_explanation && !pipeline->explainer)
			pipeline->explainer = explainer_create();
		if (type->file_title)
			request.output = open_own_file(pipeline, report);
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

static void begin_report(const struct pipeline *pipeline, struct open_report *report,
			 const struct job_data *job)
{
	report->request.job = job;
	report->request.base = pipeline->options->base;
	if (report->type->file_title)
		output_begin(&report->request.output);
	else
		report->request.output = pipeline->main;
	report->state =
		report->type->begin ? report->type->begin(&report->request) : &report->request;
}

static bool end_report(struct open_report *report)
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
static const char *option_reading_trace(const struct options *options, const struct job_data *job)
{
	if (job_data_has_trace(job))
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

static void read_ranks(struct pipeline *pipeline, struct job_data *job)
{
	struct progress progress = progress_start_of("reading the ranks", job->unread.count);

	for (struct run *run; (run = job_data_next_rank(job)); job_data_add_rank(job, run)) {
		USE_ARENA(run->arena);

		progress_step(&progress);
		read_rank(pipeline, job, run);
		FOR_EACH (report, pipeline->reports)
			if (report->type->add_run)
				report->type->add_run(report->state, run);
	}
	progress_finish(&progress);
}

static bool takes_each_run(const struct pipeline *pipeline)
{
	FOR_EACH (report, pipeline->reports)
		if (report->type->add_run)
			return true;
	return pipeline->explainer;
}

bool pipeline_run(struct pipeline *pipeline, struct job_data *job, backend_list shown)
{
	const struct options *options = pipeline->options;
	const char *needs_trace = option_reading_trace(options, job);
	struct job_reading reading = { .shown = shown,
				       .view = &options->view,
				       .needs_trace = needs_trace,
				       .opens_each_rank = takes_each_run(pipeline) };

	if (options->replay && (options->scoping.work_option || options->scoping.window_option)) {
		reading.filter = &options->record.scope;
		reading.window = (struct window_request){
			.is_given = options->scoping.window_option,
			.delay_ns = options->record.delay_ns,
			.duration_ns = options->record.duration_ns,
		};
	}

	const char *problem = job_data_begin(job, &reading);

	if (problem)
		fail(EXIT_FAILURE, "%s: %s", needs_trace, problem);
	if (options->analysis)
		output_begin(&pipeline->main);
	FOR_EACH (report, pipeline->reports)
		begin_report(pipeline, report, job);
	read_ranks(pipeline, job);
	job_data_end(job);
	/* So that it is shown, saved and compared like one that was given when recording. */
	if (options->replay && options->record.scope_text)
		job->whole->description.scope =
			join_text(job->whole->description.scope, " ", options->record.scope_text);

	bool written = end_reports(pipeline);

	return output_finish(&pipeline->main) && written;
}
