#include "xprof/cli/pipeline.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "xprof/base/paths.h"
#include "xprof/base/progress.h"
#include "xprof/model/explain/explainer.h"
#include "xprof/model/explain/job/job_analysis.h"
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

	struct job_analysis *analysis; /* if a report needs that or aligned clocks */
	bool is_analysed;
	const struct job_explanation *job_explanation;
	struct shared_replay *shared; /* or NULL */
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

static void refuse_file_of_base(const struct options *options, const char *option,
				const struct output *output)
{
	const char *base = options->base ? path_of_file(options->base->name) : NULL;

	if (base && output->destination && !strcmp(base, output->destination))
		fail(EXIT_USAGE, "%s: %s is the base of --diff; choose another file", option,
		     output->name);
}

static struct output open_own_file(const struct pipeline *pipeline,
				   const struct report_choice *report)
{
	const char *option = format_text("--%s", report->type->option);
	struct output output = output_open(option, report->value);

	if (report->type->needs_regular_file && !output.destination && !output.path)
		fail(EXIT_USAGE, "%s needs a regular file, and %s is none", option, output.name);
	refuse_shared_file(pipeline, option, &output);
	refuse_file_of_base(pipeline->options, option, &output);
	return output;
}

struct pipeline *pipeline_open(const struct options *options)
{
	struct pipeline *pipeline = allocate(sizeof(*pipeline));

	pipeline->options = options;
	pipeline->main = output_open("--analysis-output", options->analysis_output);
	/* A tally in JSON may replace its base, to be the next one. */
	if (options->view.format != FORMAT_JSON)
		refuse_file_of_base(options, "--analysis-output", &pipeline->main);
	FOR_EACH (report, options->reports) {
		const struct report_type *type = report->type;
		struct report_request request = { .view = &options->view, .value = report->value };

		if (type->needs_explanation && !pipeline->explainer)
			pipeline->explainer = explainer_create();
		if ((type->needs_explanation || type->needs_aligned_clocks) && !pipeline->analysis)
			pipeline->analysis = job_analysis_create();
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

typedef ARRAY(struct span_consumer) consumer_list;

static const struct trace *trace_for(const struct pipeline *pipeline,
				     const struct report_type *type, const struct trace *trace)
{
	if (!type->needs_aligned_clocks || !pipeline->is_analysed)
		return trace;

	struct trace *aligned = allocate(sizeof(*aligned));

	*aligned = *trace;
	job_analysis_align(pipeline->analysis, trace->run, &aligned->clock);
	return aligned;
}

static void begin_rank(struct pipeline *pipeline, const struct trace *trace,
		       consumer_list *consumers)
{
	FOR_EACH (report, pipeline->reports)
		if (report->type->begin_rank) {
			ARRAY_APPEND(*consumers, report->type->begin_rank(
							 report->state,
							 trace_for(pipeline, report->type, trace)));
			report->rank_state = consumers->items[consumers->count - 1].state;
		}
	if (pipeline->explainer) {
		size_t count;
		const struct span_consumer *explaining =
			explainer_begin_rank(pipeline->explainer, trace, &count);

		while (count--)
			ARRAY_APPEND(*consumers, *explaining++);
	}
}

/* Returns NULL, or why the trace could not be read. */
static const char *feed_reports(struct pipeline *pipeline, const struct trace *trace)
{
	bool from_events = pipeline->options->from_events || trace->run->replay_filter;
	bool analyses = pipeline->analysis && !pipeline->is_analysed;
	consumer_list consumers = { 0 };

	if (from_events)
		ARRAY_APPEND(consumers, measure_run_from_events(trace));
	else
		measure_run(trace->run);
	begin_rank(pipeline, trace, &consumers);
	if (analyses && trace_has_messages(trace))
		ARRAY_APPEND(consumers, job_analysis_begin_rank(pipeline->analysis, trace));

	const char *problem = spans_read(trace, consumers.items, consumers.count);

	if (from_events)
		measures_end(consumers.items[0].state);
	if (analyses)
		job_analysis_end_rank(pipeline->analysis);
	FOR_EACH (report, pipeline->reports)
		if (report->type->end_rank)
			report->type->end_rank(report->rank_state);
	return problem;
}

static void read_run(struct pipeline *pipeline, const struct job_data *job, struct run *run)
{
	/* Ranks may be recorded with different options. */
	bool has_only_tally = run->described && run->description.transport == TRANSPORT_NONE;
	bool reads_trace = job->reading.needs_trace &&
			   (!has_only_tally || options_needing_trace(pipeline->options));
	struct trace *trace = allocate(sizeof(*trace));
	const char *problem = reads_trace ? trace_open(trace, run, job->reading.shown) : NULL;

	if (problem)
		run_note_damage(run, RUN_TRACE_DIRECTORY, problem);
	if (problem || !reads_trace)
		measure_run(run);
	else if ((problem = feed_reports(pipeline, trace)))
		run_note_damage(run, RUN_TRACE_DIRECTORY, problem);
}

/* All that reading a rank's trace adds to an explanation and to the run. */
static void exchange_rank(struct pipeline *pipeline, struct run *run, struct rank_explanation *rank,
			  struct exchange *file)
{
	rank_explanation_exchange(rank, file);
	job_analysis_exchange_rank(pipeline->analysis, file);
	EXCHANGE(file, run->damage.count);
	EXCHANGE_ITEMS(file, run->damage);
	FOR_EACH (damage, run->damage)
		exchange_text(file, damage);
}

static void read_rank(struct pipeline *pipeline, const struct job_data *job, struct run *run)
{
	USE_ARENA(run->arena);
	struct rank_explanation rank;
	struct exchange file;

	if (pipeline->shared &&
	    shared_replay_await(pipeline->shared, run->description.rank, &file)) {
		measure_run(run);
		exchange_rank(pipeline, run, &rank, &file);
		fclose(file.stream);
	} else {
		read_run(pipeline, job, run);
		if (!pipeline->explainer)
			return;
		rank = explainer_end_rank(pipeline->explainer, run);
	}
	explainer_add_rank(pipeline->explainer, &rank);
}

static void finish_analysis(struct pipeline *pipeline)
{
	if (pipeline->analysis && !pipeline->is_analysed)
		pipeline->job_explanation = job_analysis_finish(pipeline->analysis);
	pipeline->is_analysed = true;
}

static bool needs_aligned_clocks(const struct pipeline *pipeline)
{
	FOR_EACH (report, pipeline->reports)
		if (report->type->needs_aligned_clocks)
			return true;
	return false;
}

/* Reads the ranks that have messages a first time, for the analysis alone. */
static void analyse_first(struct pipeline *pipeline, struct job_data *job)
{
	struct pipeline alone = { .options = pipeline->options, .analysis = pipeline->analysis };
	uint64_t start_ns = UINT64_MAX;

	for (struct run *run; (run = job_data_next_rank(job)); run_free(run)) {
		USE_ARENA(run->arena);
		struct trace trace;

		if (trace_open(&trace, run, job->reading.shown))
			continue;
		if (trace_has_messages(&trace))
			feed_reports(&alone, &trace);
		else
			start_ns = MIN(start_ns, trace.clock.start_time_of_day_ns);
	}
	job->next_rank = 0;
	finish_analysis(pipeline);
	if (pipeline->job_explanation)
		job->start_ns = MIN(start_ns, job_analysis_start(pipeline->analysis));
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
	finish_analysis(pipeline);

	const struct explanation *explanation =
		pipeline->explainer
			? explainer_finish(pipeline->explainer, pipeline->job_explanation)
			: NULL;
	json_t *json = json_object();
	bool written = true;

	FOR_EACH (report, pipeline->reports) {
		report->request.explanation = explanation;
		report->request.analysis = pipeline->analysis;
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
	/* The nodes' summaries have only demangled names. */
	return pipeline->explainer || names_stay_mangled;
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
	if (needs_trace && !job->is_single && needs_aligned_clocks(pipeline))
		analyse_first(pipeline, job);
	if (options->analysis)
		output_begin(&pipeline->main);
	FOR_EACH (report, pipeline->reports)
		begin_report(pipeline, report, job);
	read_ranks(pipeline, job);
	if (pipeline->shared)
		shared_replay_remove(pipeline->shared);
	job_data_end(job);
	/* So that it is shown, saved and compared like one that was given when recording. */
	if (options->replay && options->record.scope_text)
		job->whole->description.scope =
			join_text(job->whole->description.scope, " ", options->record.scope_text);

	bool written = end_reports(pipeline);

	return output_finish(&pipeline->main) && written;
}

bool pipeline_can_be_shared(const struct options *options, const struct job_data *job)
{
	FOR_EACH (report, options->reports)
		if (report->type->begin_rank)
			return false;
	return option_reading_trace(options, job) && !options_needing_trace(options);
}

void pipeline_use_shares(struct pipeline *pipeline, struct shared_replay *shared)
{
	pipeline->shared = shared;
}

void pipeline_read_share(const struct options *options, struct job_data *job, backend_list shown,
			 const struct shared_replay *shared)
{
	struct pipeline *pipeline = allocate(sizeof(*pipeline));
	bool is_wanted = true;

	*pipeline = (struct pipeline){ .options = options,
				       .explainer = explainer_create(),
				       .analysis = job_analysis_create() };
	job->reading =
		(struct job_reading){ .shown = shown, .view = &options->view, .needs_trace = true };
	job->unread = shared_replay_share(shared);
	for (struct run *run; is_wanted && (run = job_data_next_rank(job)); run_free(run)) {
		USE_ARENA(run->arena);
		uint32_t number = run->description.rank;
		struct exchange file;

		read_run(pipeline, job, run);

		struct rank_explanation rank = explainer_end_rank(pipeline->explainer, run);

		if ((is_wanted = shared_replay_begin_file(shared, number, &file))) {
			exchange_rank(pipeline, run, &rank, &file);
			is_wanted = shared_replay_end_file(shared, number, &file);
		}
	}
}
