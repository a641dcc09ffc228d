/* What the files that make an extract share. All of it is in the rank's arena. */
#pragma once

#include "utils/base/pool.h"
#include "xprof/base/word_map.h"
#include "xprof/model/explain/job/extract.h"

struct known_function {
	uint32_t activity; /* 0 until it is first called */
	enum role role;
	bool communicates;
};

struct command_row {
	uint64_t values[WORK_COLUMNS];
};

struct process_state {
	struct process_extract made;
	uint32_t place;
	bool is_known;
	bool is_off;
	uint64_t on_since;
	ARRAY(struct thread_state *) threads;

	VECTOR(struct command_row) unsorted;
	struct handle_map posted; /* by operation */
	struct handle_map sent;	  /* by 1 more than the destination */
};

/* Calls that only probe or test, one right after another. If a message then completes, the thread
 * has been waiting for it since the first. */
struct probing {
	uint64_t start, end; /* `end` is 0 if there are none */
	uint64_t between;    /* outside those calls */
	uint64_t short_gaps; /* in a row */
	const struct known_function *function;
};

/* An activity's time so far, and when the job's work started and ended. */
struct running_total {
	uint64_t now, at_start, at_end;
};

struct thread_state {
	struct thread_extract made;
	uint32_t place;
	struct process_state *process;
	uint64_t covered;	 /* by segments */
	unsigned depth;		 /* of calls */
	VECTOR(uint32_t) ranges; /* the activities of the open ones */
	struct span_states totals;

	/* Its latest call. */
	uint64_t entry, exit;
	const struct known_function *function;
	struct probing probing;

	uint64_t ending_time; /* of the call that ended the backend, or 0 */
};

struct extracting {
	const struct trace *trace;
	struct extract *extract;
	struct arena *arena;
	struct series_file *file;
	uint64_t origin, opens, closes;
	uint64_t short_gap, longest_gap, shortest_start_up;

	struct known_function *functions; /* by the index of their event's type */
	struct index activities, processes_by_pid;
	ARRAY(struct process_state *) processes;
	struct span_states threads_by_number;
	ARRAY(struct thread_state *) threads;
	struct pool spare_posts;
};

/* Times outside the run come from damage. */
static inline uint64_t since_origin(const struct extracting *state, uint64_t ticks)
{
	uint64_t since = ticks - state->origin;

	return since >> 60 ? 0 : since;
}

uint32_t extracting_activity(struct extracting *state, struct job_activity activity);
/* With the call that ends the backend, or an empty one. */
void extracting_end_work(struct thread_state *thread, uint64_t entry, uint64_t exit);

/* extract_ends.c */

/* For each of a thread's outermost calls. Returns whether it continues a loop of polls. */
bool extracting_follow_probes(struct extracting *state, struct thread_state *thread,
			      const struct known_function *function, uint64_t start, uint64_t end);
void extracting_add_end(struct extracting *state, struct thread_state *thread,
			const struct span *span);
void extracting_finish_ends(struct extracting *state, struct process_state *process);
