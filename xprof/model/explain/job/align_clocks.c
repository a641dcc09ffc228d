/* Puts all runs on one axis: those of one host by the counter that they share, and hosts by their
 * messages. */
#include <math.h>
#include <sys/param.h>

#include "xprof/model/explain/job/state.h"

/* Within this, two runs' readings of the time of day are of the same counter. */
#define SAME_CLOCK_NS 1e6
#define SAME_CLOCK_RATE 1e-4
/* A call that takes this long was probably blocked. */
#define BLOCKED_NS 50000

/* A name may be that of several hosts, as in containers. */
static bool reads_same_counter(const struct extract *first, const struct extract *other)
{
	const struct run_clock *a = &first->clock;
	const struct run_clock *b = &other->clock;
	double apart = (double)(int64_t)(b->start.ticks - a->start.ticks) * a->ns_per_tick;
	double by_day = (double)(int64_t)(b->start_time_of_day_ns - a->start_time_of_day_ns);
	double at_end =
		first->has_exact_rate && other->has_exact_rate
			? (a->ns_per_tick - b->ns_per_tick) * (double)MIN(first->end, other->end)
			: 0;

	return fabs(apart - by_day) < SAME_CLOCK_NS + SAME_CLOCK_RATE * fabs(apart) &&
	       fabs(at_end) < SAME_CLOCK_NS;
}

static struct job_clock *clock_of(struct job_analysis *job, struct index *by_name,
				  const struct extract *extract)
{
	struct job_clock **clock = index_get(by_name, TEXT_KEY(extract->hostname));

	while (*clock && !reads_same_counter((*clock)->first, extract))
		clock = &(*clock)->same_name;
	if (!*clock) {
		*clock = allocate(sizeof(**clock));
		**clock = (struct job_clock){
			.first = extract,
			.number = (uint32_t)job->clocks.count,
			.offset = (double)(extract->clock.start_time_of_day_ns - job->origin),
			.ns_per_tick = extract->clock.ns_per_tick,
		};
		ARRAY_APPEND(job->clocks, *clock);
	}
	return *clock;
}

static struct index_key key_of(const struct run_clock *clock, const char *hostname)
{
	return *INDEX_KEY(hostname, clock->start.ticks, clock->start_time_of_day_ns);
}

static void find_clocks(struct job_analysis *job)
{
	struct index by_name = { .value_size = sizeof(struct job_clock *) };

	job->origin = UINT64_MAX;
	job->runs_by_start.value_size = sizeof(struct job_run *);
	FOR_EACH (run, job->runs)
		job->origin = MIN(job->origin, run->extract->clock.start_time_of_day_ns);
	FOR_EACH (run, job->runs) {
		struct index_key key = key_of(&run->extract->clock, run->extract->hostname);

		run->clock = clock_of(job, &by_name, run->extract);
		run->shift = (int64_t)(run->extract->clock.start.ticks -
				       run->clock->first->clock.start.ticks);
		*(struct job_run **)index_get(&job->runs_by_start, &key) = run;
	}
}

/* Returns the job's end. */
static int64_t give_clocks_to_threads(struct job_analysis *job)
{
	int64_t end = 0;

	FOR_EACH (thread, job->threads) {
		const struct job_run *run = thread->run;

		thread->clock = run->clock->number;
		thread->shift = run->shift;
		thread->offset = run->clock->offset;
		thread->ns_per_tick = run->clock->ns_per_tick;
		end = MAX(end, thread_ns(thread, run->extract->end));
	}
	return end;
}

/* A clock's members of one collective. */
struct presence {
	uint64_t collective;
	int64_t last_post, first_exit;
};

struct aligning {
	const struct job_thread *threads;
	struct clock_fit *fit;
	struct presence *presences; /* by clock */
	uint32_t *present;
	uint64_t collective;
};

static void take_message(void *state, const struct end *send, const struct end *receive)
{
	struct aligning *aligning = state;
	uint32_t from = aligning->threads[send->thread].clock;
	uint32_t to = aligning->threads[receive->thread].clock;

	if (from == to)
		return;
	clock_fit_add_bound(aligning->fit, from, send->post, to, receive->exit);
	if (send->exit - send->entry >= BLOCKED_NS && send->post == send->entry)
		clock_fit_add_hint(aligning->fit, from, send->exit, to, receive->exit);
	else if (receive->exit - receive->entry >= BLOCKED_NS && send->bytes < LARGE_MESSAGE)
		clock_fit_add_hint(aligning->fit, from, send->post, to, receive->exit);
}

/* Whether none can leave before all have come. With uneven blocks, some pairs may send nothing. */
static bool holds_all(const struct end *members, size_t count)
{
	if (members->kind == END_OF_COLLECTIVE + COLLECTIVE_BARRIER)
		return true;
	for (size_t i = 0; i < count; i++)
		if (!members[i].bytes || members[i].bytes != members->bytes)
			return false;
	return members->kind == END_OF_COLLECTIVE + COLLECTIVE_ALL_TO_ALL;
}

/* Whatever the clocks read, the members that stayed for the shortest time came last, as a rule. */
static uint32_t clock_of_latecomer(const struct aligning *aligning, size_t clocks)
{
	uint32_t latest = aligning->present[0];
	int64_t shortest = INT64_MAX;

	for (size_t i = 0; i < clocks; i++) {
		const struct presence *presence = &aligning->presences[aligning->present[i]];

		if (presence->first_exit - presence->last_post < shortest) {
			shortest = presence->first_exit - presence->last_post;
			latest = aligning->present[i];
		}
	}
	return latest;
}

/* Each clock is compared with the lowest that takes part, and with the one that it waited for. */
static void take_collective(void *state, struct end *members, size_t count, UNUSED bool is_whole)
{
	struct aligning *aligning = state;
	uint32_t lowest = UINT32_MAX;
	size_t clocks = 0;
	bool exit_together = true;

	if (!holds_all(members, count))
		return;
	aligning->collective++;
	for (const struct end *member = members; member < members + count; member++) {
		uint32_t clock = aligning->threads[member->thread].clock;
		struct presence *presence = &aligning->presences[clock];

		if (presence->collective != aligning->collective) {
			*presence = (struct presence){ aligning->collective, INT64_MIN, INT64_MAX };
			aligning->present[clocks++] = clock;
		}
		presence->last_post = MAX(presence->last_post, member->post);
		presence->first_exit = MIN(presence->first_exit, member->exit);
		exit_together &= member->post == member->entry && member->bytes < LARGE_MESSAGE;
		lowest = MIN(lowest, clock);
	}

	uint32_t latest = clock_of_latecomer(aligning, clocks);

	for (const uint32_t *clock = aligning->present; clock < aligning->present + clocks;
	     clock++) {
		const struct presence *first = &aligning->presences[lowest];
		const struct presence *other = &aligning->presences[*clock];

		if (*clock == lowest)
			continue;
		clock_fit_add_bound(aligning->fit, lowest, first->last_post, *clock,
				    other->first_exit);
		clock_fit_add_bound(aligning->fit, *clock, other->last_post, lowest,
				    first->first_exit);
		if (latest != lowest && latest != *clock &&
		    other->first_exit - other->last_post >= BLOCKED_NS)
			clock_fit_add_bound(aligning->fit, latest,
					    aligning->presences[latest].last_post, *clock,
					    other->first_exit);
		if (exit_together)
			clock_fit_add_hint(aligning->fit, lowest, first->first_exit, *clock,
					   other->first_exit);
	}
}

static void correct(struct job_clock *clock, struct correction by, double end,
		    struct job_clocks *all)
{
	all->greatest_offset =
		MAX(all->greatest_offset, (uint64_t)fabs(by.offset + by.drift * end / 2));
	all->greatest_drift = MAX(all->greatest_drift, fabs(by.drift));
	if (isfinite(by.uncertainty))
		all->uncertainty = MAX(all->uncertainty, (uint64_t)by.uncertainty);
	else
		all->unbounded++;
	clock->offset += by.offset + by.drift * clock->offset;
	clock->ns_per_tick *= 1 + by.drift;
}

/* Ranks leave the call that starts the backend at about the same time. NULL unless all clocks have
 * one. */
static const int64_t *find_leads(const struct job_analysis *job)
{
	int64_t *leads = allocate(job->clocks.count * sizeof(*leads));

	FOR_EACH (thread, job->threads)
		if (thread->extract->work_start)
			leads[thread->clock] = thread_ns(thread, thread->extract->work_start);
	for (size_t i = 0; i < job->clocks.count; i++)
		if (!leads[i])
			return NULL;
	return leads;
}

void align_clocks(struct job_analysis *job)
{
	find_clocks(job);

	int64_t end = give_clocks_to_threads(job);
	uint32_t count = job->result.clocks.count = (uint32_t)job->clocks.count;

	if (count == 1)
		return;

	struct aligning aligning = { .threads = job->threads.items,
				     .fit = clock_fit_create(count),
				     .presences = allocate(count * sizeof(struct presence)),
				     .present = allocate(count * sizeof(uint32_t)) };

	match_ends(job, &(struct match_visitor){ .leads = find_leads(job),
						 .skips_within_clock = true,
						 .message = take_message,
						 .collective = take_collective,
						 .state = &aligning });

	const struct correction *corrections = clock_fit_solve(aligning.fit, end);

	FOR_EACH (clock, job->clocks)
		correct(*clock, corrections[(*clock)->number], (double)end, &job->result.clocks);
	give_clocks_to_threads(job);
}

static uint64_t start_of(const struct job_analysis *job, const struct job_run *run)
{
	return job->origin + (uint64_t)(int64_t)((double)run->shift * run->clock->ns_per_tick +
						 run->clock->offset);
}

void job_analysis_align(const struct job_analysis *job, const struct run *run,
			struct run_clock *clock)
{
	struct index_key key = key_of(clock, run->description.hostname);
	const struct job_run **found = index_find(&job->runs_by_start, &key);

	if (!found)
		return;
	clock->ns_per_tick = (*found)->clock->ns_per_tick;
	clock->start_time_of_day_ns = start_of(job, *found);
}

uint64_t job_analysis_start(const struct job_analysis *job)
{
	uint64_t start = UINT64_MAX;

	FOR_EACH (run, job->runs)
		if (run->clock)
			start = MIN(start, start_of(job, run));
	return start;
}
