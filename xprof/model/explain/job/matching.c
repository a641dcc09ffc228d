/*
 * Brings the ends of each message and collective together. All threads' ends are read side by side,
 * a stretch of time after another, so only what is under way at once is in memory. What is found
 * does not depend on that order, and so not on the clocks.
 */
#include <sys/param.h>

#include "utils/base/pool.h"
#include "xprof/model/explain/job/state.h"

#define USUAL_ENDS_A_TURN 32
#define MOST_ENDS_A_TURN 1024

struct first_end {
	struct pool_link link;
	struct end end;
};

struct gathering {
	struct pool_link link;
	VECTOR(struct end) members;
	uint64_t size; /* of the whole collective */
};

struct reading {
	uint32_t thread;
	uint64_t next;
	int64_t next_exit; /* less its clock's lead */
};

struct matching {
	struct job_analysis *job;
	const struct match_visitor *visitor;
	uint32_t *clocks; /* by rank: 1 more than its clock's number, or 0 if it is not recorded */
	uint32_t rank_limit;
	struct handle_map messages, collectives;
	struct pool spare_ends, spare_gatherings;
};

static void give_unpaired(const struct matching *matching, const struct end *end)
{
	if (matching->visitor->unpaired)
		matching->visitor->unpaired(matching->visitor->state, end);
}

static inline void match_message(struct matching *matching, uint64_t key, const struct end *end)
{
	const struct match_visitor *visitor = matching->visitor;
	struct first_end *first = handle_map_remove(&matching->messages, key);

	if (first && first->end.kind != end->kind) {
		bool is_send = end->kind == END_OF_SEND;

		visitor->message(visitor->state, is_send ? end : &first->end,
				 is_send ? &first->end : end);
		pool_put(&matching->spare_ends, &first->link);
		return;
	}
	/* A later launch within one run may use the same key. */
	if (first)
		give_unpaired(matching, &first->end);
	else if (!(first = pool_take(&matching->spare_ends)))
		first = allocate(sizeof(*first));
	first->end = *end;
	map_put(&matching->messages, key, first);
}

static void give_collective(struct matching *matching, struct gathering *gathering)
{
	matching->visitor->collective(matching->visitor->state, gathering->members.items,
				      gathering->members.count,
				      gathering->members.count == gathering->size);
	gathering->members.count = 0;
	pool_put(&matching->spare_gatherings, &gathering->link);
}

static void match_collective(struct matching *matching, uint64_t key, const struct end *end,
			     uint64_t size)
{
	struct gathering *gathering = handle_map_get(&matching->collectives, key);

	if (!gathering) {
		if (!(gathering = pool_take(&matching->spare_gatherings)))
			gathering = allocate(sizeof(*gathering));
		gathering->size = size;
		map_put(&matching->collectives, key, gathering);
	}
	VECTOR_APPEND(gathering->members, *end);
	if (gathering->members.count >= MIN(gathering->size, matching->job->ranks.count))
		give_collective(matching, handle_map_remove(&matching->collectives, key));
}

static inline void match_row(struct matching *matching, uint32_t place, struct series_row row,
			     int64_t exit_ns)
{
	const struct job_thread *thread = &matching->job->threads.items[place];
	uint64_t kind = row_value(row, END_KIND);
	uint64_t peer = row_value(row, END_PEER);
	uint32_t peer_clock = peer - 1 < matching->rank_limit ? matching->clocks[peer - 1] : 0;
	bool is_message = kind < END_OF_COLLECTIVE;

	if (is_message && matching->visitor->skips_within_clock && peer_clock == thread->clock + 1)
		return;

	uint64_t exit = row_value(row, END_EXIT);
	uint64_t key = row_value(row, END_KEY);
	struct end end = {
		.post = thread_ns(thread, exit - row_value(row, END_SINCE_POST)),
		.entry = thread_ns(thread, exit - row_value(row, END_LENGTH)),
		.exit = exit_ns,
		.poster = thread->run->first_thread + (uint32_t)row_value(row, END_POSTER),
		.thread = place,
		.activity = thread->run->activities[row_value(row, END_ACTIVITY)],
		.peer = (uint32_t)peer,
		.bytes = (uint16_t)row_value(row, END_BYTES),
		.kind = (uint8_t)kind,
	};

	if (!key || (is_message && !peer_clock))
		give_unpaired(matching, &end);
	else if (is_message)
		match_message(matching, key, &end);
	else
		match_collective(matching, key, &end, row_value(row, END_MEMBERS));
}

/* Returns how many it has read. The next exit is INT64_MAX after the last. */
static size_t take_turn(struct matching *matching, struct reading *reading, int64_t until)
{
	const struct job_thread *thread = &matching->job->threads.items[reading->thread];
	struct series *ends = &thread->extract->ends;
	int64_t lead = matching->visitor->leads ? matching->visitor->leads[thread->clock] : 0;

	for (size_t count = 0;; count++, reading->next++) {
		if (reading->next == ends->count) {
			reading->next_exit = INT64_MAX;
			series_release(ends);
			return count;
		}

		struct series_row row = series_row(ends, reading->next);

		/* A thread's block has left the cache since its last turn. */
		__builtin_prefetch(row.bytes + 256);
		reading->next_exit = thread_ns(thread, row_value(row, END_EXIT)) - lead;
		if (reading->next_exit > until || count == MOST_ENDS_A_TURN)
			return count;
		match_row(matching, reading->thread, row, reading->next_exit + lead);
	}
}

static void read_side_by_side(struct matching *matching)
{
	ARRAY(struct reading) readings = { 0 };
	int64_t until = INT64_MIN;
	int64_t stretch = 1000;

	for (uint32_t i = 0; i < matching->job->threads.count; i++)
		ARRAY_APPEND(readings, (struct reading){ i, 0, INT64_MIN });
	while (readings.count) {
		struct reading *kept = readings.items;
		int64_t earliest = INT64_MAX;
		size_t count = 0;

		FOR_EACH (reading, readings) {
			if (reading->next_exit <= until)
				count += take_turn(matching, reading, until);
			earliest = MIN(earliest, reading->next_exit);
			if (reading->next_exit != INT64_MAX)
				*kept++ = *reading;
		}
		readings.count = (size_t)(kept - readings.items);
		stretch = count > USUAL_ENDS_A_TURN * readings.count
				  ? stretch - stretch / 3
				  : MIN(stretch + stretch / 2 + 1, INT64_MAX / 4);
		if (__builtin_add_overflow(earliest, stretch, &until))
			until = INT64_MAX;
	}
}

static void note_clocks_of_ranks(struct matching *matching)
{
	FOR_EACH (thread, matching->job->threads)
		matching->rank_limit = MAX(matching->rank_limit, thread->rank + 1);
	matching->clocks = allocate(matching->rank_limit * sizeof(*matching->clocks));
	FOR_EACH (thread, matching->job->threads)
		if (thread->process->rank)
			matching->clocks[thread->rank] = thread->clock + 1;
}

void match_ends(struct job_analysis *job, const struct match_visitor *visitor)
{
	struct matching matching = { .job = job, .visitor = visitor };

	note_clocks_of_ranks(&matching);
	read_side_by_side(&matching);
	FOR_EACH_VALUE (struct first_end, first, matching.messages)
		give_unpaired(&matching, &first->end);
	FOR_EACH_VALUE (struct gathering, gathering, matching.collectives)
		give_collective(&matching, gathering);
	for (struct gathering *each; (each = pool_take(&matching.spare_gatherings));)
		free(each->members.items);
	handle_map_clear(&matching.messages);
	handle_map_clear(&matching.collectives);
}
