/* Joins the posting and the completion of each message and collective of a run. */
#include <sys/param.h>

#include "xprof/base/rank_set.h"
#include "xprof/model/explain/job/extracting.h"

/* After so many, a longer gap in a loop of polls is taken for the thread's being descheduled. */
#define POLLS_OF_A_LOOP 100

struct post {
	struct pool_link link;
	uint64_t entry;
	uint32_t thread;
	enum end_kind kind;
	uint64_t key, peer, members, bytes;
};

static bool continues_probing(const struct extracting *state, struct probing *probing, uint64_t gap)
{
	bool was_looping = probing->short_gaps >= POLLS_OF_A_LOOP;

	if (!probing->end)
		return false;
	probing->short_gaps = gap <= state->short_gap ? probing->short_gaps + 1 : 0;
	if (probing->function->role == ROLE_WAIT)
		return gap <= MIN(probing->end - probing->start, state->longest_gap);
	if (gap <= state->short_gap)
		return true;
	/* Also where polls give way to other threads, and so take most of the time. */
	return gap <= state->longest_gap &&
	       (was_looping || 2 * probing->between + gap <= probing->end - probing->start);
}

bool extracting_follow_probes(struct extracting *state, struct thread_state *thread,
			      const struct known_function *function, uint64_t start, uint64_t end)
{
	struct probing *probing = &thread->probing;
	uint64_t gap = start - thread->exit;
	bool is_poll = function->role == ROLE_POLL;
	bool continues = continues_probing(state, probing, gap) &&
			 function->communicates == probing->function->communicates &&
			 thread->function->role != ROLE_MESSAGE &&
			 thread->function->role != ROLE_COLLECTIVE;

	if (continues && (is_poll ? probing->function->role == ROLE_POLL
				  : function->communicates && function->role != ROLE_WAIT)) {
		probing->between += gap;
		if (is_poll)
			probing->end = end;
		return is_poll;
	}
	if (is_poll || (function->role == ROLE_WAIT && function->communicates))
		*probing = (struct probing){ .start = start, .end = end, .function = function };
	else
		probing->end = 0;
	return false;
}

static uint64_t key_of(uint64_t communicator, uint64_t number, uint64_t ranks, uint64_t tag)
{
	const uint64_t words[] = { number, ranks, tag };
	uint64_t key = communicator;

	if (!communicator || !number)
		return 0;
	for (size_t i = 0; i < COUNT_OF(words); i++) {
		key = (key ^ key >> 29) * 0x9e3779b97f4a7c15;
		key = (key ^ key >> 32) + words[i];
	}
	return key ? key : 1;
}

static uint64_t peer_of(int32_t rank)
{
	return rank >= 0 && rank < (int32_t)MAX_RANKS ? (uint64_t)rank + 1 : 0;
}

static void learn_rank(struct process_state *process, int32_t rank)
{
	if (unlikely(!process->made.communicates) && peer_of(rank))
		process->made.rank = (uint32_t)rank;
	process->made.communicates = true;
}

static void count_sent(struct process_state *process, uint64_t peer, uint64_t bytes)
{
	struct sent *sent = map_get_or_make(&process->sent, peer, sizeof(*sent));

	sent->destination = peer - 1;
	sent->messages++;
	sent->bytes += bytes;
}

static void describe_message(struct process_state *process, const struct span *span,
			     struct post *post)
{
	const struct span_message *message = &span->message;
	bool is_send = span->kind == SPAN_SEND;

	post->kind = is_send ? END_OF_SEND : END_OF_RECEIVE;
	post->key =
		key_of(message->communicator, message->number,
		       (uint64_t)(uint32_t)message->source << 32 | (uint32_t)message->destination,
		       (uint32_t)message->tag);
	post->peer = peer_of(is_send ? message->destination : message->source);
	post->members = 0;
	learn_rank(process, is_send ? message->source : message->destination);
	if (is_send && post->peer)
		count_sent(process, post->peer, span->bytes);
}

static void describe_collective(struct process_state *process, const struct span *span,
				struct post *post)
{
	const struct span_collective *collective = &span->collective;

	post->kind = END_OF_COLLECTIVE + collective->pattern;
	post->key = key_of(collective->communicator, collective->number, 0, UINT64_MAX);
	post->peer = peer_of(collective->pattern == COLLECTIVE_PREFIX ? (int32_t)collective->place
								      : collective->root);
	post->members = collective->members;
	learn_rank(process, collective->rank);
}

static void add_row(struct thread_state *thread, const struct post *post, uint64_t entry,
		    uint64_t exit, uint32_t activity)
{
	uint64_t *row = series_append(&thread->made.ends);

	row[END_EXIT] = exit;
	row[END_LENGTH] = exit - entry;
	row[END_SINCE_POST] = exit - MIN(post->entry, exit);
	row[END_POSTER] = post->thread;
	row[END_ACTIVITY] = activity;
	row[END_KEY] = post->key;
	row[END_KIND] = post->kind;
	row[END_PEER] = post->peer;
	row[END_MEMBERS] = post->members;
	row[END_BYTES] = post->bytes;
}

/* The probes become part of the call, for this end and for any others that the call completes. */
static void include_probes(struct thread_state *thread)
{
	const struct probing *probing = &thread->probing;

	if (probing->end - probing->start > thread->exit - thread->entry)
		thread->function = probing->function;
	thread->entry = probing->start;
	thread->made.message_time += probing->between;
}

/* Not the thread's latest outermost call: one inside another, or a receive that is numbered late.
 */
static NOT_INLINE void complete_in_other_call(struct extracting *state, struct thread_state *thread,
					      const struct span *span, const struct post *post)
{
	uint64_t exit = since_origin(state, span->end);
	uint32_t activity = ACTIVITY_NOT_RECORDED;

	if (span->start < span->end)
		activity =
			extracting_activity(state, (struct job_activity){ span->name, PART_MESSAGE,
									  AWAITS_RANKS, false });
	add_row(thread, post, MIN(since_origin(state, span->start), exit), exit, activity);
}

static void complete(struct extracting *state, struct thread_state *thread, const struct span *span,
		     struct post *post)
{
	if (unlikely(!thread->function || thread->exit != since_origin(state, span->end))) {
		complete_in_other_call(state, thread, span, post);
		return;
	}
	if (unlikely(thread->probing.end) &&
	    (post->kind == END_OF_RECEIVE || thread->function->role == ROLE_POLL))
		include_probes(thread);
	thread->probing.end = 0;
	if (post->kind == END_OF_RECEIVE)
		post->entry = MIN(post->entry, thread->entry);
	add_row(thread, post, thread->entry, thread->exit, thread->function->activity);

	/* The call that ends the backend is a collective of no pattern, which nothing follows. */
	thread->ending_time = 0;
	if (unlikely(post->kind == END_OF_COLLECTIVE + COLLECTIVE_OTHER))
		extracting_end_work(thread, thread->entry, thread->exit);
}

static void remember(struct extracting *state, struct process_state *process, uint64_t operation,
		     const struct post *post)
{
	struct post *kept = pool_take(&state->spare_posts);

	if (!kept)
		kept = allocate(sizeof(*kept));
	*kept = *post;
	map_put(&process->posted, operation, kept);
}

/* False if the posting is not in the trace. */
static bool recall(struct extracting *state, struct process_state *process, uint64_t operation,
		   struct post *post)
{
	struct post *kept = operation ? handle_map_remove(&process->posted, operation) : NULL;

	if (kept) {
		*post = *kept;
		pool_put(&state->spare_posts, &kept->link);
	}
	return kept;
}

void extracting_add_end(struct extracting *state, struct thread_state *thread,
			const struct span *span)
{
	struct process_state *process = thread->process;
	struct post post = { .entry = since_origin(state, span->start),
			     .thread = thread->place,
			     .kind = END_OF_RECEIVE };

	if (span->kind == SPAN_COMPLETION) {
		if (recall(state, process, span->operation, &post) && !span->is_cancelled)
			complete(state, thread, span, &post);
		return;
	}
	if (span->kind == SPAN_RECEIVE)
		recall(state, process, span->operation, &post);
	if (span->kind == SPAN_COLLECTIVE)
		describe_collective(process, span, &post);
	else if (span->kind != SPAN_POST)
		describe_message(process, span, &post);
	post.bytes = MIN(span->bytes, LARGE_MESSAGE);
	if (span->operation && span->kind != SPAN_RECEIVE)
		remember(state, process, span->operation, &post);
	else if (span->kind != SPAN_POST)
		complete(state, thread, span, &post);
}

static int by_destination(const void *left, const void *right)
{
	return COMPARE(((const struct sent *)left)->destination,
		       ((const struct sent *)right)->destination);
}

void extracting_finish_ends(struct extracting *state, struct process_state *process)
{
	/* A send whose request was freed has no completion, but its receive may have waited. */
	FOR_EACH_VALUE (struct post, post, process->posted)
		if (post->kind != END_OF_RECEIVE)
			add_row(state->threads.items[post->thread], post, post->entry, post->entry,
				ACTIVITY_NOT_RECORDED);

	USE_ARENA(state->arena);

	FOR_EACH_VALUE (struct sent, sent, process->sent)
		ARRAY_APPEND(process->made.sent, *sent);
	ARRAY_SORT(process->made.sent, by_destination);
	handle_map_clear(&process->posted);
	handle_map_clear(&process->sent);
}
