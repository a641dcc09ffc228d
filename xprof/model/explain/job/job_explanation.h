/* Who waited for whom in a job, and why. Times are nanoseconds. docs/explain-jobs.md gives the
 * method. */
#pragma once

#include "xprof/base/rank_set.h"
#include "xprof/model/explain/explanation.h"

/* Of two waits that end together, the earlier kind counts. */
enum wait_kind { WAIT_LATE_RANK, WAIT_LATE_SENDER, WAIT_LATE_RECEIVER, WAIT_KINDS };

/* As JSON has them. */
extern const char *const wait_kind_names[WAIT_KINDS];

/* How long a rank waited in one function for the rank at the end of the chain. */
struct job_wait {
	enum wait_kind kind;
	const char *name;
	uint32_t rank, cause_rank;
	uint64_t time;
};

/* How long all ranks waited in one function while one rank did one thing. */
struct job_delay {
	enum wait_kind kind;
	const char *name;
	uint32_t cause_rank;
	enum part_kind cause_kind;
	bool is_kernel;
	const char *cause;
	uint64_t time;
};

/* The same, whatever that rank did: a line of "who waits for whom". */
struct job_holdup {
	uint64_t time;
	struct job_delay greatest;
	uint64_t on_device;    /* the time for which that rank waited for its commands */
	const char *command;   /* of those, the one with the most; or NULL */
	struct rank_set ranks; /* that waited */
};

/* The parts of a rank's time in the calls of the backend that has messages. */
enum call_time { TIME_WAITING, TIME_COMMUNICATING, TIME_SETUP, TIME_UNEXPLAINED, CALL_TIMES };

struct job_rank {
	uint32_t rank;
	uint64_t times[CALL_TIMES]; /* of all its threads */
	uint64_t useful;	    /* outside those calls, between the first and the last */
};

struct job_pair {
	uint32_t source, destination;
	uint64_t messages, bytes;
};

struct job_clocks {
	uint32_t count;
	uint64_t greatest_offset;
	double greatest_drift;
	uint64_t uncertainty;	 /* of those that messages bound on both sides */
	uint32_t unbounded;	 /* how many they don't */
	uint64_t early_messages; /* that still seem to arrive before they were sent */
	uint64_t earliest_by;
};

struct job_explanation {
	const char *backend_title;
	ARRAY(struct job_rank) ranks; /* those that communicate, in order */
	uint64_t times[CALL_TIMES];   /* of all */
	double load_balance, communication_efficiency;

	/* Greatest first. Of the last three, only so many are kept. */
	ARRAY(struct job_wait) waits;
	ARRAY(struct job_delay) delays;
	ARRAY(struct job_holdup) holdups;
	ARRAY(struct job_pair) pairs;
	uint64_t pair_count, messages, bytes; /* of all */
	uint64_t instants; /* at which the waits' causes were looked up; 0 for all */

	uint64_t path_time;
	ARRAY(struct path_part) parts;
	ARRAY(struct finding) findings;

	struct job_clocks clocks;
	uint64_t unpaired_ends, partial_collectives;
	ARRAY(const char *) remarks;
};

/* The name of the time for which a rank was not recording. */
#define NOT_RECORDED "(not recorded)"

/* "ranks 0,2"; or only how many, if the list is long. */
const char *job_waiters_text(const struct job_holdup *holdup);
/* "in MPI_Recv for rank 1, which was waiting for kernel flux". */
const char *job_holdup_text(const struct job_holdup *holdup, long max_name_size);

#define MOST_DELAYS 1000
#define MOST_HOLDUPS 16
#define MOST_PAIRS 4096
