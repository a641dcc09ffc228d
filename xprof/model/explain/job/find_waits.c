/* A call waits from its entry until the last rank that it needs gets to its own call. */
#include <sys/param.h>

#include "xprof/model/explain/job/state.h"

/* How far back a wait is put in its place at once. */
#define NEARBY 32
#define GREATEST_DOUBT_NS 200000

/* Of two waits of one call. Positive if the first counts. */
static int compare_in_call(const struct wait_state *a, const struct wait_state *b)
{
	if ((a->kind == WAIT_UNKNOWN) != (b->kind == WAIT_UNKNOWN))
		return a->kind == WAIT_UNKNOWN ? -1 : 1;
	if (a->end != b->end)
		return COMPARE(a->end, b->end);
	return a->kind != b->kind ? COMPARE(b->kind, a->kind) : COMPARE(b->peer, a->peer);
}

/* Each end gives at most one wait, so the thread has room. */
static inline void add_wait(struct job_analysis *job, const struct end *end, unsigned kind,
			    uint32_t peer, int64_t until)
{
	struct job_thread *thread = &job->threads.items[end->thread];
	struct wait_state wait = { end->entry, MIN(until, end->exit), peer, end->activity, kind };
	struct wait_state *last = thread->waits.items + thread->waits.count;
	struct wait_state *at = last;

	if (wait.end <= wait.start || (peer == end->thread && kind != WAIT_UNKNOWN))
		return;
	while (at > thread->waits.items && at[-1].start > wait.start && last - at < NEARBY)
		at--;
	if (at > thread->waits.items && at[-1].start == wait.start) {
		if (compare_in_call(&wait, at - 1) > 0)
			at[-1] = wait;
		return;
	}
	thread->are_waits_unsorted |= last - at == NEARBY;
	if (at < last)
		memmove(at + 1, at, (size_t)(last - at) * sizeof(*at));
	*at = wait;
	thread->waits.count++;
}

static void take_message(void *state, const struct end *send, const struct end *receive)
{
	struct job_analysis *job = state;
	struct job_clocks *clocks = &job->result.clocks;

	if (unlikely(send->post > receive->exit)) {
		clocks->early_messages++;
		clocks->earliest_by =
			MAX(clocks->earliest_by, (uint64_t)(send->post - receive->exit));
	}
	if (send->post > receive->entry)
		add_wait(job, receive, WAIT_LATE_SENDER, send->poster, send->post);
	if (receive->entry <= send->entry)
		return;

	/* Most libraries move a message only while its receiver is in one of their calls. A send
	 * that seems to end just before that may have waited, if the clocks differ. */
	int64_t doubt =
		job->threads.items[send->thread].clock == job->threads.items[receive->thread].clock
			? 0
			: (int64_t)MIN(clocks->unbounded ? UINT64_MAX : clocks->uncertainty,
				       GREATEST_DOUBT_NS);

	/* The longer it has blocked, the less likely it is to end just then by chance. */
	int64_t nearness = doubt ? MAX(doubt, (send->exit - send->entry) / 100) : 0;

	if (receive->entry < send->exit + nearness)
		add_wait(job, send, WAIT_LATE_RECEIVER, receive->thread,
			 receive->entry < send->exit ? receive->entry : send->exit - doubt);
	if (receive->post < receive->entry && receive->post < send->exit &&
	    receive->post > send->entry)
		add_wait(job, send, WAIT_LATE_RECEIVER, receive->poster, receive->post);
}

static void take_unpaired(void *state, const struct end *end)
{
	struct job_analysis *job = state;

	if (end->kind < END_OF_COLLECTIVE)
		job->result.unpaired_ends++;
	else
		job->result.partial_collectives++;
	add_wait(job, end, WAIT_UNKNOWN, end->thread, end->exit);
}

static int by_post(const void *left, const void *right)
{
	const struct end *a = left;
	const struct end *b = right;

	return a->post != b->post ? COMPARE(a->post, b->post) : COMPARE(b->thread, a->thread);
}

static int by_place(const void *left, const void *right)
{
	return COMPARE(((const struct end *)left)->peer, ((const struct end *)right)->peer);
}

struct collective {
	struct job_analysis *job;
	struct end *items; /* the members */
	size_t count;
	bool is_whole;
};

/* `needed` may be NULL. Unless it is certain to be the one, the call may have waited for a rank
 * that is not recorded. */
static void wait_for(const struct collective *collective, const struct end *member,
		     const struct end *needed, bool is_certain)
{
	if (needed && needed->post > member->entry && needed != member)
		add_wait(collective->job, member, WAIT_LATE_RANK, needed->poster, needed->post);
	else if (!collective->is_whole && !is_certain)
		add_wait(collective->job, member, WAIT_UNKNOWN, member->thread, member->exit);
}

static void wait_for_all(const struct collective *collective)
{
	const struct end *members = collective->items;
	const struct end *last = members;

	for (size_t i = 1; i < collective->count; i++)
		if (by_post(&members[i], last) > 0)
			last = &members[i];
	for (size_t i = 0; i < collective->count; i++)
		wait_for(collective, &members[i], last, false);
}

static void wait_for_lower_places(const struct collective *collective)
{
	struct end *members = collective->items;
	const struct end *last = NULL;

	qsort(members, collective->count, sizeof(*members), by_place);
	for (size_t i = 0; i < collective->count; i++) {
		wait_for(collective, &members[i], last, false);
		if (!last || by_post(&members[i], last) > 0)
			last = &members[i];
	}
}

/* The members are sorted. NULL if none had come. */
static const struct end *last_before(const struct collective *collective, int64_t exit)
{
	size_t count = COUNT_WHILE(*collective, member, member->post <= exit);

	return count ? &collective->items[count - 1] : NULL;
}

/* Where the pattern does not say whom a rank needs, it is the last that came while it was there. */
static void wait_by_root(const struct collective *collective, enum collective_pattern pattern)
{
	struct end *members = collective->items;
	const struct end *root = NULL;

	qsort(members, collective->count, sizeof(*members), by_post);
	for (size_t i = 0; i < collective->count; i++)
		if (members[i].peer == collective->job->threads.items[members[i].thread].rank + 1)
			root = &members[i];
	for (const struct end *member = members; member < members + collective->count; member++)
		if (pattern == COLLECTIVE_ONE_TO_ALL && member != root)
			wait_for(collective, member, root, root);
		else if (pattern == COLLECTIVE_ALL_TO_ONE && member == root)
			wait_for(collective, member, &members[collective->count - 1], false);
		else
			wait_for(collective, member, last_before(collective, member->exit), false);
}

static void take_collective(void *state, struct end *members, size_t count, bool is_whole)
{
	struct collective collective = { state, members, count, is_whole };
	enum collective_pattern pattern = members->kind - END_OF_COLLECTIVE;

	collective.job->result.partial_collectives += !is_whole;
	if (pattern == COLLECTIVE_BARRIER || pattern == COLLECTIVE_ALL_TO_ALL)
		wait_for_all(&collective);
	else if (pattern == COLLECTIVE_PREFIX)
		wait_for_lower_places(&collective);
	else
		wait_by_root(&collective, pattern);
}

static int by_start(const void *left, const void *right)
{
	const struct wait_state *a = left;
	const struct wait_state *b = right;

	return a->start != b->start ? COMPARE(a->start, b->start) : compare_in_call(b, a);
}

/* Leaves waits that don't overlap, and adds up the thread's time. */
static void settle(struct job_thread *thread)
{
	const struct thread_extract *extract = thread->extract;
	const struct wait_state *end = thread->waits.items + thread->waits.count;
	uint64_t *times = thread->process->rank->times;
	uint64_t setup = thread_length_ns(thread, extract->setup_time);
	uint64_t rest = thread_length_ns(thread, extract->message_time);
	int64_t work_end = thread_ns(thread, extract->work_end);
	int64_t covered = INT64_MIN;
	int64_t previous_start = INT64_MIN;

	if (thread->are_waits_unsorted)
		qsort(thread->waits.items, thread->waits.count, sizeof(*end), by_start);
	thread->waits.count = 0;
	for (struct wait_state *wait = thread->waits.items; wait < end; wait++) {
		bool is_of_same_call = wait->start == previous_start;
		bool is_in_setup = wait->start >= work_end;

		previous_start = wait->start;
		if (is_of_same_call || wait->end <= covered ||
		    (is_in_setup && wait->kind == WAIT_UNKNOWN))
			continue;
		wait->start = MAX(wait->start, covered);
		covered = wait->end;

		uint64_t time = (uint64_t)(wait->end - wait->start);

		times[wait->kind == WAIT_UNKNOWN ? TIME_UNEXPLAINED : TIME_WAITING] += time;
		rest -= MIN(rest, time);
		setup -= is_in_setup ? MIN(setup, time) : 0;
		if (wait->kind != WAIT_UNKNOWN)
			thread->waits.items[thread->waits.count++] = *wait;
	}
	times[TIME_SETUP] += setup;
	times[TIME_COMMUNICATING] += rest - MIN(rest, setup);
}

static void find_start_up_waits(struct job_analysis *job)
{
	struct wait_state for_last = { .end = INT64_MIN, .activity = ACTIVITY_HOST };

	FOR_EACH (thread, job->threads) {
		int64_t entry = thread_ns(thread, thread->extract->start_up_entry);

		if (thread->extract->work_start && entry > for_last.end) {
			for_last.end = entry;
			for_last.peer = (uint32_t)(thread - job->threads.items);
		}
	}
	FOR_EACH (thread, job->threads) {
		for_last.start = thread_ns(thread, thread->extract->start_up_entry);
		if (thread->extract->work_start &&
		    thread_ns(thread, thread->extract->work_start) > for_last.end)
			thread->start_up_wait = for_last;
	}
}

void find_waits(struct job_analysis *job)
{
	/* Pages that no wait reaches are never touched. */
	FOR_EACH (thread, job->threads)
		thread->waits.items = vector_resized(NULL, thread->extract->ends.count + 1,
						     sizeof(*thread->waits.items));
	match_ends(job, &(struct match_visitor){ .message = take_message,
						 .collective = take_collective,
						 .unpaired = take_unpaired,
						 .state = job });
	FOR_EACH (thread, job->threads)
		if (thread->process->rank)
			settle(thread);
	find_start_up_waits(job);
}
