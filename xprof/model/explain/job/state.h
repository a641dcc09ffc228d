/* What the steps of a job's analysis share. Times are nanoseconds on the job's axis. */
#pragma once

#include "xprof/base/index.h"
#include "xprof/base/word_map.h"
#include "xprof/model/explain/job/clock_fit.h"
#include "xprof/model/explain/job/extract.h"
#include "xprof/model/explain/job/job_analysis.h"

/* Runs that read the same counter, as a rule those of one host. */
struct job_clock {
	const struct extract *first;
	uint32_t number;
	struct job_clock *same_name; /* of the host */
	double offset, ns_per_tick;  /* from its first run's ticks to the job's axis */
};

struct job_run {
	struct extract *extract;
	const struct job_clock *clock;
	int64_t shift;	      /* from its ticks to those of its clock's first run */
	uint32_t *activities; /* the job's number for each of its own */
	uint32_t first_thread;
};

struct job_process {
	struct process_extract *extract;
	const struct job_run *run;
	struct job_rank *rank; /* NULL unless it communicates */
};

/* A call blocks from `start` until the peer, another thread, gets to its own call at `end`. */
struct wait_state {
	int64_t start, end;
	uint32_t peer;
	uint32_t activity : 30, kind : 2;
};

/* In place of a kind: the partner is not recorded, so it is not known whether the call waited. */
#define WAIT_UNKNOWN WAIT_KINDS

struct job_thread {
	struct thread_extract *extract;
	const struct job_process *process;
	const struct job_run *run;
	uint32_t rank, clock;
	int64_t shift;
	double offset, ns_per_tick;

	ARRAY(struct wait_state) waits; /* in order, and in no arena */
	bool are_waits_unsorted;
	/* Ranks never start together, so this counts only for the path. It may be empty. */
	struct wait_state start_up_wait;
	uint64_t latest_chain; /* of waits that went through it */
};

/* So that an activity, a kind of wait and two ranks fit in a word. */
#define ACTIVITY_BITS 18
#define RANK_BITS 22

struct job_analysis {
	struct arena *arena;
	struct series_file file;
	void *extracting;		/* the state of the rank that is being read, or NULL */
	struct extract *latest_extract; /* NULL if that rank has none */

	ARRAY(struct job_run) runs;
	ARRAY(struct job_process) processes;
	ARRAY(struct job_thread) threads;
	ARRAY(struct job_activity) activities;
	struct rank_set ranks; /* that communicate */

	uint64_t origin; /* the time of day of the axis' 0 */
	ARRAY(struct job_clock *) clocks;
	struct index runs_by_start;

	uint64_t links_followed; /* in all chains of waits */
	struct job_explanation result;
};

static inline int64_t thread_ns(const struct job_thread *thread, uint64_t ticks)
{
	return (int64_t)((double)((int64_t)ticks + thread->shift) * thread->ns_per_tick +
			 thread->offset);
}

/* For a length of time. */
static inline uint64_t thread_length_ns(const struct job_thread *thread, uint64_t ticks)
{
	return ticks_to_ns(ticks, thread->ns_per_tick);
}

/* matching.c */

/* One rank's share in a message or a collective. */
struct end {
	int64_t post, entry, exit; /* the posting call's entry, and the completing call */
	uint32_t poster, thread;
	uint32_t activity;
	uint32_t peer; /* as END_PEER */
	uint16_t bytes;
	uint8_t kind;
};

struct match_visitor {
	/* For each clock, or NULL: roughly what it is ahead by. This only saves memory. */
	const int64_t *leads;
	bool skips_within_clock; /* messages between ranks that have one clock are not wanted */
	void (*message)(void *state, const struct end *send, const struct end *receive);
	/* With the members that are recorded, which it may reorder. */
	void (*collective)(void *state, struct end *members, size_t count, bool is_whole);
	void (*unpaired)(void *state, const struct end *end); /* may be NULL */
	void *state;
};

/* Visits all, roughly in time order. */
void match_ends(struct job_analysis *job, const struct match_visitor *visitor);

/* doing.c */

struct stretch {
	int64_t start, end;
	uint32_t activity; /* the job's number */
};

/* A device's times are placed on the host's clock only roughly, so a command may seem to end a
 * little after the call that waited for it. */
static inline int64_t latest_end_seen_by(struct stretch call)
{
	int64_t length = call.end - call.start;

	return call.end + (length < 200000 ? length / 4 : 50000 + length / 100);
}

/* The place of the first row of a thread's or its process's series that ends after that time. */
uint64_t find_ending_after(const struct job_thread *thread, struct series *series, int64_t ns);
/* Outside the thread's segments it is ACTIVITY_NOT_RECORDED. */
struct stretch segment_at(const struct job_thread *thread, int64_t ns);
/* The same, but in a call that waits for a device it is the command that runs. */
struct stretch activity_at(const struct job_analysis *job, const struct job_thread *thread,
			   int64_t ns);

/* chains.c */

struct cause {
	uint32_t rank, activity;
	int64_t lasts; /* for how much longer it is the same, at least */
};

/* Of an instant of one of the thread's waits. */
struct cause find_cause(struct job_analysis *job, struct job_thread *thread,
			const struct wait_state *wait, int64_t instant);

/* group_holdups.c */

/* Fills in the ranks of those holdups. */
void find_waiting_ranks(const struct job_explanation *result, struct job_holdup *holdups,
			size_t count);

/* The steps, in order. Each is in a file of its name. */

void align_clocks(struct job_analysis *job);
void find_waits(struct job_analysis *job);
void find_causes(struct job_analysis *job);
void group_holdups(struct job_analysis *job);
void sum_up_path(struct job_analysis *job);
void measure_balance(struct job_analysis *job);
void make_findings(struct job_analysis *job);
