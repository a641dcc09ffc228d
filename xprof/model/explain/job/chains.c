/*
 * Follows one instant of a wait to its cause.
 *
 * If the thread that is waited for is itself waiting at that instant, the chain goes on with its
 * wait. If it is working, it may still be late only because it waited earlier: so much of the wait
 * as it has waited longer than the waiter, since the two were last in step, goes on with those
 * earlier waits. The rest is its own doing.
 */
#include <sys/param.h>

#include "xprof/model/explain/job/state.h"

/* How many earlier waits of two threads are searched for the last time that they were in step. */
#define LOOK_BACK 16384
/* So many of those take as long as a link of the chain. */
#define WAITS_A_LINK 64

/* A thread at an instant, and its wait then. */
struct link {
	struct job_thread *thread;
	int64_t instant;
	const struct wait_state *wait; /* or NULL */
};

static int64_t length_before(const struct wait_state *wait, int64_t time)
{
	return MIN(wait->end, time) - wait->start;
}

/* By how much the peer has waited longer than the waiter, from when one last waited for the other,
 * or both for the same event, until the wait's start. `theirs` is past the peer's earlier waits. */
static int64_t lag_of_peer(struct job_analysis *job, struct link waiter,
			   const struct wait_state *theirs)
{
	const struct wait_state *wait = waiter.wait;
	const struct wait_state *own = wait;
	const struct wait_state *own_first = waiter.thread->waits.items;
	const struct wait_state *their_first = job->threads.items[wait->peer].waits.items;
	uint32_t self = (uint32_t)(waiter.thread - job->threads.items);
	int64_t lag = 0;
	unsigned count = 0;

	for (; count < LOOK_BACK && (own > own_first || theirs > their_first); count++) {
		bool has_both = own > own_first && theirs > their_first;
		bool is_own = has_both ? own[-1].end >= theirs[-1].end : own > own_first;

		if (has_both && own[-1].end == theirs[-1].end && own[-1].peer == theirs[-1].peer)
			break;
		if (is_own ? own[-1].peer == wait->peer : theirs[-1].peer == self)
			break;
		lag += is_own ? -length_before(--own, wait->start)
			      : length_before(--theirs, wait->start);
	}
	job->links_followed += count / WAITS_A_LINK;
	return lag;
}

/* How long the peer works from its instant to that time; or any time over `enough`. */
static int64_t work_until(struct job_analysis *job, struct link peer, int64_t end, int64_t enough)
{
	const struct wait_state *waits = peer.thread->waits.items;
	size_t first = COUNT_WHILE(peer.thread->waits, each, each->end <= peer.instant);
	size_t next = first;
	int64_t since = peer.instant;
	int64_t work = 0;

	for (; next < peer.thread->waits.count && waits[next].start < end && work <= enough;
	     next++) {
		work += waits[next].start - since;
		since = MIN(waits[next].end, end);
	}
	job->links_followed += (next - first) / WAITS_A_LINK;
	return work > enough ? INT64_MAX : work + end - since;
}

/* The peer's last work during the wait stands for its last waiting before the wait. */
static void go_to_earlier_wait(struct job_analysis *job, struct link waiter, struct link *peer,
			       int64_t *lasts)
{
	int64_t start = waiter.wait->start;
	const struct wait_state *earlier =
		peer->thread->waits.items +
		COUNT_WHILE(peer->thread->waits, each, each->start < start);
	int64_t lag = lag_of_peer(job, waiter, earlier);

	if (lag <= 0)
		return;

	/* With more than this to come, nothing changes for as long as the chain lasts. */
	int64_t back = work_until(job, *peer, waiter.wait->end, lag + *lasts);

	if (back > lag) {
		*lasts = MIN(*lasts, back - lag);
		return;
	}
	while (back > length_before(--earlier, start))
		back -= length_before(earlier, start);
	peer->wait = earlier;
	peer->instant = MIN(earlier->end, start) - back;
	*lasts = MIN(*lasts, back);
}

/* The peer at the same instant. */
static struct link peer_of(const struct job_analysis *job, struct link waiter, int64_t *lasts)
{
	struct link peer = { &job->threads.items[waiter.wait->peer], waiter.instant, NULL };
	size_t over = COUNT_WHILE(peer.thread->waits, each, each->end <= peer.instant);

	if (over < peer.thread->waits.count) {
		const struct wait_state *next = &peer.thread->waits.items[over];

		peer.wait = next->start <= peer.instant ? next : NULL;
		*lasts = MIN(*lasts, (peer.wait ? next->end : next->start) - peer.instant);
	}
	return peer;
}

/* A chain that comes back to a thread shows ranks that take turns. It then ends at the first that
 * was working. */
struct cause find_cause(struct job_analysis *job, struct job_thread *thread,
			const struct wait_state *wait, int64_t instant)
{
	struct link link = { thread, instant, wait };
	struct link first_working = { 0 };
	int64_t lasts = wait->end - instant;
	uint64_t chain = job->links_followed + 1;

	while (link.wait && link.thread->latest_chain != chain) {
		struct link peer = peer_of(job, link, &lasts);

		link.thread->latest_chain = chain;
		job->links_followed++;
		if (!peer.wait && !first_working.thread)
			first_working = peer;
		if (!peer.wait)
			go_to_earlier_wait(job, link, &peer, &lasts);
		link = peer;
	}
	if (link.thread->latest_chain == chain && first_working.thread)
		link = first_working;

	struct stretch doing = activity_at(job, link.thread, link.instant);

	return (struct cause){ link.thread->rank, doing.activity,
			       doing.end < link.instant + lasts ? doing.end - link.instant
								: lasts };
}
