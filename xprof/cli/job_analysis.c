#include "xprof/cli/job_analysis.h"

#include <stdlib.h>
#include <string.h>

#include "xprof/model/job/measure.h"
#include "xprof/model/summary/summary.h"
#include "xprof/model/tables/kinds.h"
#include "xprof/reports/listing/listing.h"
#include "xprof/reports/tally/report.h"
#include "xprof/reports/timeline/timeline.h"

struct reading {
	struct job_run *run;
	const struct options *options;
	const struct outputs *outputs;
	struct merge merge;
	struct rank_set unended;
	struct timeline *timeline;
	uint64_t first_start_ns; /* as a time of day */
};

typedef ARRAY(struct run *) run_list;

struct job_run job_run_open(const char *directory)
{
	const char *problem;
	const struct run *whole = run_create(directory, &problem);

	if (!whole)
		fail(EXIT_USAGE, "--replay: %s", problem);

	struct job_run run = { .whole = *whole };

	problem = job_read(&run.job, run.whole.directory);
	if (problem)
		run_note_damage(&run.whole, JOB_DESCRIPTION_FILE, problem);
	run.expected = job_expected_ranks(&run.job);

	uint32_t rank = rank_set_next(&run.expected, 0);
	struct rank_set started = { 0 };

	for (; rank < MAX_RANKS && !run.whole.described; rank = rank_set_next(&started, rank + 1)) {
		run.whole.described = !description_read(&run.whole.description,
							job_rank_directory(&run.job, rank));
		if (!run.whole.described && !started.count)
			started = job_started_ranks(&run.job);
	}
	return run;
}

static bool summaries_will_do(const struct options *options)
{
	return !options->view.extended && !options_needing_trace(options);
}

static run_list open_other_ranks(const struct reading *reading)
{
	const struct job *job = &reading->run->job;
	struct rank_set started = { 0 };
	run_list runs = { 0 };

	if (reading->merge.ranks.count < reading->run->expected.count)
		started = job_started_ranks(job);
	FOR_EACH_RANK (rank, &started) {
		if (rank_set_has(&reading->merge.ranks, rank) ||
		    !run_is_in(job_rank_directory(job, rank)))
			continue;

		const char *problem;
		struct run *run = run_open(job_rank_directory(job, rank), &problem);

		if (!run)
			continue;
		run->description.rank = rank;
		ARRAY_APPEND(runs, run);
	}
	return runs;
}

static uint64_t first_start_of(run_list runs)
{
	uint64_t first = UINT64_MAX;

	FOR_EACH (run, runs)
		if ((*run)->description.transport != TRANSPORT_NONE &&
		    (*run)->description.clock.wall_ns < first)
			first = (*run)->description.clock.wall_ns;
	return first;
}

static void add_stacks(struct stacks *sum, const struct stacks *stacks)
{
	FOR_EACH (each, stacks->all) {
		struct stack stack = *stacks_find(sum, (*each)->id);

		if (!stack.id) {
			stack = (struct stack){ .id = (*each)->id, .is_cut = (*each)->is_cut };
			FOR_EACH (frame, (*each)->frames)
				ARRAY_APPEND(stack.frames, stacks_frame(sum, **frame));
		}
		stack.samples = (*each)->samples;
		stacks_add(sum, stack);
	}
}

/* What a summary lacks. */
static void add_details(struct reading *reading, const struct run *run)
{
	struct run *whole = &reading->run->whole;

	add_stacks(whole->stacks, run->stacks);
	whole->description.samples.lost += run->description.samples.lost;
	if (run->description.sample_hz)
		whole->description.sample_hz = run->description.sample_hz;
	FOR_EACH (caller, run->callers)
		ARRAY_APPEND(whole->callers, *caller);
	FOR_EACH (damage, run->damage)
		ARRAY_APPEND(whole->damage, *damage);
	FOR_EACH (measure, run->measures)
		if (reading->options->flamegraph && measure->section == SECTION_DEVICE)
			ARRAY_APPEND(whole->measures, *measure);
	if (!reading->options->view.extended)
		return;
	FOR_EACH (device, run->devices)
		ARRAY_APPEND(whole->devices, *device);
}

static void note_other_backends(struct reading *reading, const struct run *run)
{
	struct notes notes = { 0 };

	FOR_EACH (backend, run->description.backends)
		if (run->described &&
		    !backends_find(reading->run->whole.description.backends, backend->name))
			note(&notes, NOTE_BACKEND_NOT_SHOWN, TEXT(backend->name));
	merge_notes_of_rank(&reading->merge, &notes, run->description.rank);
}

static void read_rank(struct reading *reading, struct run *run)
{
	const struct options *options = reading->options;
	const struct scope *filter = reading->run->whole.replay_filter;
	struct trace trace;
	const char *problem = options_needing_trace(options)
				      ? trace_open(&trace, run, reading->merge.shown)
				      : NULL;

	if (problem)
		run_note_damage(run, RUN_TRACE_DIRECTORY, problem);
	if (filter)
		run->replay_filter = memcpy(allocate(sizeof(*filter)), filter, sizeof(*filter));
	measure_run(run, !problem && (options->from_events || filter) ? &trace : NULL);
	if (!problem && options->listing) {
		struct span_consumer listing =
			listing_begin(&trace, reading->outputs->report.stream);

		spans_read(&trace, &listing, 1);
		listing_end(listing.state);
	}
	if (!problem && options->timeline) {
		struct span_consumer consumer = timeline_begin_rank(
			reading->timeline, &trace,
			run->description.clock.wall_ns - reading->first_start_ns);

		spans_read(&trace, &consumer, 1);
		timeline_end_run(reading->timeline);
	}
	if (!run->description.ended)
		rank_set_add(&reading->unended, run->description.rank);
	merge_rank(&reading->merge, run, &options->view);
	note_other_backends(reading, run);
	add_details(reading, run);
}

static struct rank_set note_missing_ranks(const struct reading *reading, struct notes *notes)
{
	struct rank_set missing = { 0 };
	struct rank_set absent = { 0 };

	FOR_EACH_RANK (rank, &reading->run->expected)
		if (!rank_set_has(&reading->merge.ranks, rank)) {
			rank_set_add(&absent, rank);
			rank_set_add(&missing, rank);
		}
	FOR_EACH_RANK (rank, &reading->unended)
		rank_set_add(&missing, rank);
	if (absent.count)
		note(notes, NOTE_MISSING_RANKS, TEXT(rank_set_text(&absent)));
	if (reading->unended.count)
		note(notes, NOTE_UNENDED_RANKS, TEXT(rank_set_text(&reading->unended)));
	return missing;
}

static void print_tally(struct reading *reading, struct notes notes)
{
	const struct merge *merge = &reading->merge;
	struct run *whole = &reading->run->whole;
	struct job_facts facts = { .launcher = reading->run->job.launcher,
				   .size = reading->run->job.size,
				   .ranks = merge->ranks.count,
				   .hosts = merge->hosts,
				   .missing = note_missing_ranks(reading, &notes),
				   .device_models = merge_table_of(merge, &device_models_kind) };

	merge_give_notes(merge, &notes);
	whole->description.ended = !facts.missing.count;
	whole->description.exit_status = (int)merge->totals.exit_status;
	whole->description.discarded_events = 0;
	whole->wall_ns = merge->totals.wall_ns;
	whole->recorded_ns = merge->totals.recorded_ns;
	whole->lost_records = merge->totals.lost_records;
	whole->toggle_starts = merge->totals.toggle_starts;
	whole->toggle_stops = merge->totals.toggle_stops;
	report_print(&(struct report){ .run = whole,
				       .job = &facts,
				       .view = &reading->options->view,
				       .shown = merge->shown,
				       .tally = merge_tally(merge),
				       .notes = notes },
		     &reading->outputs->report);
}

bool job_analyse(struct job_run *run, backend_list shown, const struct options *options,
		 const struct outputs *outputs)
{
	struct reading reading = {
		.run = run, .options = options, .outputs = outputs, .merge = merge_start(shown)
	};
	struct notes notes = { .complete = true };
	bool written = true;

	FOR_EACH (damage, run->whole.damage)
		note(&notes, NOTE_DAMAGED_FILE, TEXT(*damage));
	run->whole.stacks = allocate(sizeof(*run->whole.stacks));
	run->whole.description.samples.lost = 0;
	output_begin(&outputs->report);
	if (summaries_will_do(options))
		summaries_read(&run->job, &reading.merge, &options->view);

	run_list runs = open_other_ranks(&reading);

	debug("%u ranks are read from summaries, and %zu from their runs",
	      reading.merge.ranks.count, runs.count);
	reading.first_start_ns = first_start_of(runs);
	if (options->timeline)
		reading.timeline = analysis_begin_timeline(outputs);
	FOR_EACH (rank, runs)
		read_rank(&reading, *rank);
	if (options->timeline)
		written = analysis_finish_timeline(reading.timeline, options, outputs);
	if (options->flamegraph)
		written &= analysis_write_flamegraph(&run->whole, shown, options, outputs);
	print_tally(&reading, notes);
	return output_finish(&outputs->report) && written;
}
