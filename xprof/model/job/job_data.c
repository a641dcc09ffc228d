#include "xprof/model/job/job_data.h"

#include "xprof/model/job/whole.h"
#include "xprof/model/notes/gather.h"
#include "xprof/model/summary/summary.h"
#include "xprof/model/tables/labelled_memory.h"
#include "xprof/model/tables/memory.h"
#include "xprof/store/trace/trace.h"

struct job_data *job_data_of_run(struct run *run)
{
	USE_ARENA(run->arena);
	struct job_data *job = allocate(sizeof(*job));

	*job = (struct job_data){ .whole = run, .is_single = true };
	return job;
}

static void describe_by_lowest_rank(struct job_data *job)
{
	struct run *whole = job->whole;
	struct rank_set started = { 0 };

	for (uint32_t rank = rank_set_next(&job->expected, 0);
	     rank < MAX_RANKS && !whole->described; rank = rank_set_next(&started, rank + 1)) {
		whole->described = !description_read(&whole->description,
						     job_rank_directory(&job->stored, rank));
		if (!whole->described && !started.count)
			started = job_started_ranks(&job->stored);
	}
}

struct job_data *job_data_open(const char *directory, const char **problem)
{
	bool is_single = !job_is_in(directory);
	struct run *run = is_single ? run_open(directory, problem) : run_create(directory, problem);
	struct job_data *job = run ? job_data_of_run(run) : NULL;

	if (!run || is_single)
		return job;

	USE_ARENA(run->arena);
	const char *damage = job_read(&job->stored, run->directory);

	if (damage)
		run_note_damage(run, JOB_DESCRIPTION_FILE, damage);
	job->is_single = false;
	job->expected = job_expected_ranks(&job->stored);
	describe_by_lowest_rank(job);
	return job;
}

void job_data_free(struct job_data *job)
{
	FOR_EACH (run, job->kept)
		run_free(*run);
	run_free(job->whole);
}

bool job_data_has_trace(const struct job_data *job)
{
	const struct description *description = &job->whole->description;

	return job->whole->described && description->transport != TRANSPORT_NONE &&
	       !description->sent_to;
}

/* NULL if it is gone. */
static struct run *open_rank(const struct job_data *job, uint32_t rank)
{
	const char *problem;
	struct run *run = run_open(job_rank_directory(&job->stored, rank), &problem);

	if (run)
		run->description.rank = rank;
	return run;
}

static void find_unread_ranks(struct job_data *job)
{
	struct rank_set started = { 0 };

	if (job->merge.ranks.count < job->expected.count)
		started = job_started_ranks(&job->stored);
	FOR_EACH_RANK (rank, &started)
		if (!rank_set_has(&job->merge.ranks, rank) &&
		    run_is_in(job_rank_directory(&job->stored, rank)))
			rank_set_add(&job->unread, rank);
	debug("%u ranks are read from summaries, and %u from their runs", job->merge.ranks.count,
	      job->unread.count);
}

static void find_start(struct job_data *job)
{
	job->start_ns = UINT64_MAX;
	FOR_EACH_RANK (rank, &job->unread) {
		struct run *run = open_rank(job, rank);

		if (!run)
			continue;
		if (run->description.transport != TRANSPORT_NONE &&
		    run->description.clock.wall_ns < job->start_ns)
			job->start_ns = run->description.clock.wall_ns;
		run_free(run);
	}
}

const char *job_data_begin(struct job_data *job, const struct job_reading *reading)
{
	USE_ARENA(job->whole->arena);

	job->reading = *reading;
	if (job->is_single) {
		struct trace trace;

		job->start_ns = job->whole->description.clock.wall_ns;
		rank_set_add(&job->unread, 0);
		return reading->needs_trace ? trace_open(&trace, job->whole, reading->shown) : NULL;
	}
	job->merge = merge_start(reading->shown);
	job->notes.complete = true;
	FOR_EACH (damage, job->whole->damage)
		note(&job->notes, NOTE_DAMAGED_FILE, TEXT(*damage));
	whole_begin(job);
	if (!reading->view->extended && !reading->needs_trace && !reading->opens_each_rank)
		summaries_read(&job->stored, &job->merge, reading->view);
	find_unread_ranks(job);
	if (reading->needs_trace)
		find_start(job);
	return NULL;
}

struct run *job_data_next_rank(struct job_data *job)
{
	USE_ARENA(job->whole->arena);
	struct run *run = NULL;

	while (!run && (job->next_rank = rank_set_next(&job->unread, job->next_rank)) < MAX_RANKS) {
		run = job->is_single ? job->whole : open_rank(job, job->next_rank);
		job->next_rank++;
	}
	/* Each run has a copy, in which it marks the globs that matched. */
	if (run && job->reading.filter) {
		arena_use(run->arena);
		run->replay_filter = allocate(sizeof(*run->replay_filter));
		*run->replay_filter = *job->reading.filter;
		run->replay_window = job->reading.window;
	}
	return run;
}

static void note_other_backends(struct job_data *job, const struct run *run)
{
	struct notes notes = { 0 };

	FOR_EACH (backend, run->description.backends)
		if (run->described &&
		    !backends_find(job->whole->description.backends, backend->name))
			note(&notes, NOTE_BACKEND_NOT_SHOWN, TEXT(backend->name));
	merge_notes_of_rank(&job->merge, &notes, run->description.rank);
}

void job_data_add_rank(struct job_data *job, struct run *run)
{
	if (job->is_single)
		return;

	USE_ARENA(job->whole->arena);

	merge_rank(&job->merge, run, job->reading.view);
	if (!run->description.ended)
		rank_set_add(&job->unended, run->description.rank);
	note_other_backends(job, run);
	whole_add_rank(job, run);
	if (!job->reading.view->extended) {
		run_free(run);
		return;
	}
	/* The tables of threads and devices point into the run. */
	ARRAY_APPEND(job->kept, run);
	FOR_EACH (device, run->devices)
		ARRAY_APPEND(job->whole->devices, *device);
}

static void note_missing_ranks(struct job_data *job)
{
	struct rank_set absent = { 0 };

	FOR_EACH_RANK (rank, &job->expected)
		if (!rank_set_has(&job->merge.ranks, rank)) {
			rank_set_add(&absent, rank);
			rank_set_add(&job->missing, rank);
		}
	FOR_EACH_RANK (rank, &job->unended)
		rank_set_add(&job->missing, rank);
	if (absent.count)
		note(&job->notes, NOTE_MISSING_RANKS, TEXT(rank_set_text(&absent)));
	if (job->unended.count)
		note(&job->notes, NOTE_UNENDED_RANKS, TEXT(rank_set_text(&job->unended)));
}

void job_data_end(struct job_data *job)
{
	USE_ARENA(job->whole->arena);

	if (job->is_single) {
		job->tally = tally_build(job->whole, job->reading.shown, job->reading.view);
		job->memory = memory_table(job->whole, job->reading.shown);
		job->labelled_memory = labelled_memory_table(job->whole, job->reading.shown);
		job->sampled = sensor_tables_of(job->whole, job->reading.shown);
		job->notes = notes_gather(job->whole, &job->tally);
		return;
	}
	note_missing_ranks(job);
	merge_give_notes(&job->merge, &job->notes);
	job->tally = merge_tally(&job->merge);
	job->memory = merge_table_of(&job->merge, &memory_kind);
	job->memory.ranks = job->merge.ranks.count;
	job->labelled_memory = merge_table_of(&job->merge, &labelled_memory_kind);
	table_sort(&job->labelled_memory);
	job->sampled = (struct sensor_tables){ merge_table_of(&job->merge, &sensors_kind),
					       merge_table_of(&job->merge, &energy_kind) };
	whole_end(job);
}
