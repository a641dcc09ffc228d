/* The job's efficiencies as the POP centre defines them, and who sends how much to whom. */
#include <sys/param.h>

#include "xprof/model/explain/job/state.h"

/* Of a rank's threads, the one that spends the most in communication stands for it. */
static void measure_efficiencies(struct job_analysis *job)
{
	struct job_explanation *result = &job->result;
	uint64_t *most_in_calls = allocate(result->ranks.count * sizeof(uint64_t));
	uint64_t runtime = 0;
	uint64_t most_useful = 0;
	double all_useful = 0;

	FOR_EACH (thread, job->threads) {
		const struct thread_extract *extract = thread->extract;
		struct job_rank *rank = thread->process->rank;

		if (!rank || !extract->ends.count)
			continue;

		uint64_t *most = &most_in_calls[rank - result->ranks.items];
		uint64_t time = thread_length_ns(thread, extract->work_time);

		*most = MAX(*most,
			    thread_length_ns(thread, extract->message_time - extract->setup_time));
		runtime = MAX(runtime, time);
		/* Another thread may start later than the one that started the backend. */
		if (extract->setup_time || !rank->useful)
			rank->useful = time;
	}
	FOR_EACH (rank, result->ranks) {
		rank->useful -= MIN(rank->useful, most_in_calls[rank - result->ranks.items]);
		most_useful = MAX(most_useful, rank->useful);
		all_useful += (double)rank->useful;
		for (size_t i = 0; i < CALL_TIMES; i++)
			result->times[i] += rank->times[i];
	}
	result->load_balance =
		most_useful ? all_useful / (double)result->ranks.count / (double)most_useful : 1;
	result->communication_efficiency = runtime ? (double)most_useful / (double)runtime : 1;
}

static int by_bytes(const void *left, const void *right)
{
	const struct job_pair *a = left;
	const struct job_pair *b = right;

	if (a->bytes != b->bytes)
		return COMPARE(b->bytes, a->bytes);
	if (a->messages != b->messages)
		return COMPARE(b->messages, a->messages);
	return a->source != b->source ? COMPARE(a->source, b->source)
				      : COMPARE(a->destination, b->destination);
}

static void keep_heaviest(struct job_explanation *result)
{
	ARRAY_SORT(result->pairs, by_bytes);
	result->pairs.count = MIN(result->pairs.count, MOST_PAIRS);
}

static void list_pairs(struct job_analysis *job)
{
	struct job_explanation *result = &job->result;

	result->pairs.items = allocate(2 * sizeof(struct job_pair) * MOST_PAIRS);
	FOR_EACH (process, job->processes)
		FOR_EACH (sent, process->extract->sent) {
			if (result->pairs.count == 2 * (size_t)MOST_PAIRS)
				keep_heaviest(result);
			result->pairs.items[result->pairs.count++] =
				(struct job_pair){ process->extract->rank,
						   (uint32_t)sent->destination, sent->messages,
						   sent->bytes };
			result->pair_count++;
			result->messages += sent->messages;
			result->bytes += sent->bytes;
		}
	keep_heaviest(result);
}

void measure_balance(struct job_analysis *job)
{
	measure_efficiencies(job);
	list_pairs(job);
}
