#include <sys/param.h>

#include "xprof/base/display.h"
#include "xprof/base/exchange.h"
#include "xprof/base/files.h"
#include "xprof/model/explain/job/state.h"

const char *const wait_kind_names[WAIT_KINDS] = { "late-rank", "late-sender", "late-receiver" };

struct job_analysis *job_analysis_create(void)
{
	struct arena *arena = arena_create();

	USE_ARENA(arena);
	struct job_analysis *job = allocate(sizeof(*job));

	job->arena = arena;
	return job;
}

struct span_consumer job_analysis_begin_rank(struct job_analysis *job, const struct trace *trace)
{
	struct span_consumer consumer = extract_begin(trace, job->arena, &job->file);

	job->extracting = consumer.state;
	return consumer;
}

static void add_run(struct job_analysis *job, struct extract *extract)
{
	USE_ARENA(job->arena);

	job->latest_extract = extract;
	if (extract)
		ARRAY_APPEND(job->runs, (struct job_run){ .extract = extract });
}

void job_analysis_end_rank(struct job_analysis *job)
{
	add_run(job, job->extracting ? extract_end(job->extracting) : NULL);
	job->extracting = NULL;
}

void job_analysis_exchange_rank(struct job_analysis *job, struct exchange *exchange)
{
	USE_ARENA(job->arena);
	struct extract *extract = job->latest_extract;
	bool has_extract = extract;

	EXCHANGE(exchange, has_extract);
	if (exchange->is_reading)
		add_run(job, extract = has_extract ? allocate(sizeof(*extract)) : NULL);
	if (extract)
		extract_exchange(extract, exchange, &job->file);
	job->latest_extract = NULL;
}

static void number_activities(struct job_analysis *job, struct index *numbers, struct job_run *run)
{
	uint32_t *out = run->activities =
		allocate(run->extract->activities.count * sizeof(*run->activities));

	FOR_EACH (activity, run->extract->activities) {
		const struct index_key *key = INDEX_KEY(activity->name, activity->kind);
		const uint32_t *known = index_find(numbers, key);

		if (!known && job->activities.count < 1u << ACTIVITY_BITS) {
			*(uint32_t *)index_get(numbers, key) = (uint32_t)job->activities.count;
			ARRAY_APPEND(job->activities, *activity);
			known = index_find(numbers, key);
		}
		*out++ = known ? *known : ACTIVITY_HOST;
	}
}

static int by_rank(const void *left, const void *right)
{
	return COMPARE(((const struct job_rank *)left)->rank,
		       ((const struct job_rank *)right)->rank);
}

static void list_processes(struct job_analysis *job)
{
	struct job_explanation *result = &job->result;

	FOR_EACH (run, job->runs)
		FOR_EACH (process, run->extract->processes) {
			ARRAY_APPEND(job->processes, (struct job_process){ process, run, NULL });
			if (process->communicates)
				rank_set_add(&job->ranks, process->rank);
		}
	FOR_EACH_RANK (rank, &job->ranks)
		ARRAY_APPEND(result->ranks, (struct job_rank){ .rank = rank });
	FOR_EACH (process, job->processes)
		if (process->extract->communicates)
			process->rank =
				bsearch(&(struct job_rank){ .rank = process->extract->rank },
					result->ranks.items, result->ranks.count,
					sizeof(struct job_rank), by_rank);
}

static void list_threads(struct job_analysis *job)
{
	struct index numbers = { .value_size = sizeof(uint32_t) };
	const struct job_process *processes = job->processes.items;

	FOR_EACH (run, job->runs) {
		number_activities(job, &numbers, run);
		run->first_thread = (uint32_t)job->threads.count;
		FOR_EACH (thread, run->extract->threads)
			ARRAY_APPEND(job->threads,
				     (struct job_thread){
					     .extract = thread,
					     .process = &processes[thread->process],
					     .run = run,
					     .rank = processes[thread->process].extract->rank });
		processes += run->extract->processes.count;
	}
}

#define REMARK(result, ...) ARRAY_APPEND((result)->remarks, format_text(__VA_ARGS__))

static void remark_on_clocks(struct job_explanation *result)
{
	const struct job_clocks *clocks = &result->clocks;

	if (clocks->unbounded < clocks->count - 1)
		REMARK(result,
		       "The clocks of %u hosts were aligned by their messages, to within %s. They were up to %s apart, and drifted by up to %.0f ppm.",
		       clocks->count - clocks->unbounded, display_time((double)clocks->uncertainty),
		       display_time((double)clocks->greatest_offset), 1e6 * clocks->greatest_drift);
	if (clocks->unbounded)
		REMARK(result,
		       "The uncertainty of %s is not known, since no messages go both to and from the other hosts. One barrier would bound it.",
		       display_count(clocks->unbounded, "host's clock", "hosts' clocks"));
}

static void remark_on_limits(struct job_analysis *job)
{
	struct job_explanation *result = &job->result;
	const struct job_clocks *clocks = &result->clocks;
	const char *lone = NULL;

	if (clocks->count > 1)
		remark_on_clocks(result);
	if (job->file.error)
		REMARK(result, "The waits and the path are not whole, since %s.",
		       file_temporary_problem(job->file.error));
	if (result->unpaired_ends)
		lone = display_count(result->unpaired_ends, "end of a message", "ends of messages");
	if (result->partial_collectives)
		lone = join_text(
			lone, " and ",
			display_count(result->partial_collectives, "collective", "collectives"));
	if (lone)
		REMARK(result,
		       "A partner was not recorded for %s. For %s in their calls it is not known whether a rank waited, and the path does not follow them.",
		       lone, display_time((double)result->times[TIME_UNEXPLAINED]));
	if (clocks->early_messages)
		REMARK(result,
		       "No steady drift fits the hosts' clocks: %s to arrive before being sent, by up to %s.",
		       display_count(clocks->early_messages, "message still seems",
				     "messages still seem"),
		       display_time((double)clocks->earliest_by));
	if (result->instants)
		REMARK(result, "The waits are exact, and their causes are sampled at %s.",
		       display_count(result->instants, "instant", "instants"));
}

const struct job_explanation *job_analysis_finish(struct job_analysis *job)
{
	USE_ARENA(job->arena);

	list_processes(job);
	if (!job->ranks.count || !job->processes.items)
		return NULL;
	job->result.backend_title = job->runs.items->extract->backend_title;
	list_threads(job);
	align_clocks(job);
	find_waits(job);
	find_causes(job);
	group_holdups(job);
	sum_up_path(job);
	measure_balance(job);
	make_findings(job);
	job->result.delays.count = MIN(job->result.delays.count, MOST_DELAYS);
	job->result.holdups.count = MIN(job->result.holdups.count, MOST_HOLDUPS);
	find_waiting_ranks(&job->result, job->result.holdups.items, job->result.holdups.count);
	remark_on_limits(job);
	return &job->result;
}
