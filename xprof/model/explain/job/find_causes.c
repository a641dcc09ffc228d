/*
 * Divides each wait among its causes. Where following every stretch of every wait would take too
 * long, a thread's waiting in each function is divided as a sample of its instants is.
 */
#include <sys/param.h>

#include "xprof/model/explain/job/state.h"

#define MOST_LINKS (1u << 21)
#define MOST_SAMPLES (1u << 17)
#define TRIAL_SAMPLES 256

struct charging {
	struct job_analysis *job;
	struct handle_map waits, delays;
};

static uint32_t function_of(const struct wait_state *wait)
{
	return (uint32_t)wait->activity << 2 | wait->kind;
}

static void charge(struct charging *state, const struct job_thread *thread,
		   const struct wait_state *wait, struct cause cause, uint64_t time)
{
	const struct job_activity *activities = state->job->activities.items;
	const struct job_activity *doing = &activities[cause.activity];
	const char *name = activities[wait->activity].name;
	/* No key is all ones, since there is no fourth kind. */
	uint64_t common = ((uint64_t)function_of(wait) << RANK_BITS | cause.rank) << RANK_BITS;
	struct job_wait *of_rank =
		map_get_or_make(&state->waits, ~(common | thread->rank), sizeof(*of_rank));
	struct job_delay *of_cause =
		map_get_or_make(&state->delays, ~(common | cause.activity), sizeof(*of_cause));

	*of_rank = (struct job_wait){ wait->kind, name, thread->rank, cause.rank,
				      of_rank->time + time };
	*of_cause = (struct job_delay){ .kind = wait->kind,
					.name = name,
					.cause_rank = cause.rank,
					.cause_kind = doing->kind,
					.is_kernel = doing->is_kernel,
					.cause = doing->name,
					.time = of_cause->time + time };
}

static void forget_charges(struct charging *state)
{
	handle_map_clear(&state->waits);
	handle_map_clear(&state->delays);
}

/* False if that takes too long. */
static bool follow_all(struct charging *state)
{
	struct job_analysis *job = state->job;

	FOR_EACH (thread, job->threads)
		FOR_EACH (wait, thread->waits)
			for (int64_t instant = wait->start; instant < wait->end;) {
				struct cause cause = find_cause(job, thread, wait, instant);

				if (job->links_followed > MOST_LINKS)
					return false;
				charge(state, thread, wait, cause, (uint64_t)cause.lasts);
				instant += cause.lasts;
			}
	return true;
}

/* Instants are spread unevenly, so that they don't keep step with the program. */
static uint64_t scatter(uint64_t number, uint64_t limit)
{
	return (((number + 1) * 0x9e3779b97f4a7c15 >> 20) * 0xbf58476d1ce4e5b9 >> 8) % limit;
}

/* A thread's waiting in one function, laid end to end and cut into shares. */
struct account {
	uint64_t total, passed;
	uint64_t share_start, share, sample; /* the next to be charged, and its instant */
};

static void begin_share(struct account *account, uint64_t share, uint64_t number)
{
	account->share_start += account->share;
	account->share = MIN(share, account->total - account->share_start);
	account->sample = account->share ? account->share_start + scatter(number, account->share)
					 : UINT64_MAX;
}

static void sample_thread(struct charging *state, struct job_thread *thread, uint64_t share)
{
	uint64_t *instants = &state->job->result.instants;
	struct handle_map accounts = { 0 };

	FOR_EACH (wait, thread->waits) {
		struct account *account =
			map_get_or_make(&accounts, function_of(wait) + 1, sizeof(*account));

		account->total += (uint64_t)(wait->end - wait->start);
	}
	FOR_EACH (wait, thread->waits) {
		struct account *account = handle_map_get(&accounts, function_of(wait) + 1);

		if (!account->passed)
			begin_share(account, share, *instants);
		for (account->passed += (uint64_t)(wait->end - wait->start);
		     account->sample < account->passed; begin_share(account, share, ++*instants))
			charge(state, thread, wait,
			       find_cause(state->job, thread, wait,
					  wait->end - (int64_t)(account->passed - account->sample)),
			       account->share);
	}
	handle_map_clear(&accounts);
}

/* The longer the chains are, the fewer. */
static uint64_t affordable_samples(struct job_analysis *job)
{
	uint64_t before = job->links_followed;
	uint64_t tried = 0;

	for (uint64_t i = 0; i < TRIAL_SAMPLES; i++) {
		struct job_thread *thread = &job->threads.items[scatter(i, job->threads.count)];

		if (!thread->waits.count)
			continue;

		const struct wait_state *wait =
			&thread->waits.items[scatter(~i / 2, thread->waits.count)];

		find_cause(job, thread, wait, wait->end - 1);
		tried++;
	}
	return MIN(MOST_SAMPLES, MOST_LINKS * (tried + 1) / (job->links_followed - before + 1) + 1);
}

static void follow_samples(struct charging *state)
{
	struct job_analysis *job = state->job;
	uint64_t all = 0;

	FOR_EACH (rank, job->result.ranks)
		all += rank->times[TIME_WAITING];

	uint64_t share = all / affordable_samples(job) + 1;

	forget_charges(state);
	FOR_EACH (thread, job->threads)
		sample_thread(state, thread, share);
}

static int by_wait(const void *left, const void *right)
{
	const struct job_wait *a = left;
	const struct job_wait *b = right;

	if (a->time != b->time)
		return COMPARE(b->time, a->time);
	if (a->rank != b->rank)
		return COMPARE(a->rank, b->rank);
	if (a->cause_rank != b->cause_rank)
		return COMPARE(a->cause_rank, b->cause_rank);
	return a->kind != b->kind ? COMPARE(a->kind, b->kind) : strcmp(a->name, b->name);
}

static int by_delay(const void *left, const void *right)
{
	const struct job_delay *a = left;
	const struct job_delay *b = right;
	int order = by_wait(
		&(struct job_wait){ a->kind, a->name, a->cause_kind, a->cause_rank, a->time },
		&(struct job_wait){ b->kind, b->name, b->cause_kind, b->cause_rank, b->time });

	return order ? order : strcmp(a->cause, b->cause);
}

static void list_results(struct charging *state)
{
	struct job_explanation *result = &state->job->result;

	FOR_EACH_VALUE (struct job_wait, wait, state->waits)
		ARRAY_APPEND(result->waits, *wait);
	FOR_EACH_VALUE (struct job_delay, delay, state->delays)
		ARRAY_APPEND(result->delays, *delay);
	ARRAY_SORT(result->waits, by_wait);
	ARRAY_SORT(result->delays, by_delay);
	forget_charges(state);
}

void find_causes(struct job_analysis *job)
{
	struct charging state = { .job = job };
	uint64_t waits = 0;

	FOR_EACH (thread, job->threads)
		waits += thread->waits.count;
	if (waits > MOST_LINKS / 4 || !follow_all(&state))
		follow_samples(&state);
	list_results(&state);
}
