/*
 * What is kept of one run's trace to explain its job: the ends of its messages, and in brief what
 * its threads and devices did. Times are ticks since the run's start.
 */
#pragma once

#include "xprof/model/explain/explanation.h"
#include "xprof/model/explain/job/series.h"
#include "xprof/model/spans/spans.h"

/* What a call may block on. */
enum awaited { AWAITS_NOTHING, AWAITS_RANKS, AWAITS_OWN_COMMAND, AWAITS_ANY_COMMAND };

/* What takes time under one name: a function, a command, or the host code of a range. */
struct job_activity {
	const char *name;
	enum part_kind kind;
	enum awaited awaits;
	bool is_kernel;
};

static inline bool awaits_device(const struct job_activity *activity)
{
	return activity->awaits == AWAITS_OWN_COMMAND || activity->awaits == AWAITS_ANY_COMMAND;
}

/* Every extract starts with these. Each command's is followed by one for its time in the queue. */
enum { ACTIVITY_NOT_RECORDED, ACTIVITY_HOST };

/* A thread's time is covered by segments. Each starts where the one before ends. */
enum { SEGMENT_END, SEGMENT_ACTIVITY, SEGMENT_COLUMNS };

/* A process's commands, in the order of their ends. */
enum { WORK_END, WORK_LENGTH, WORK_SINCE_SUBMISSION, WORK_ACTIVITY, WORK_THREAD, WORK_COLUMNS };

/* One rank's share in a message or a collective, under the call that completed it. */
enum {
	END_EXIT,
	END_LENGTH,	/* of that call */
	END_SINCE_POST, /* from the entry of the call that posted it */
	END_POSTER,	/* the thread of that call */
	END_ACTIVITY,
	END_KEY, /* a hash of what identifies it, which its partners share; 0 if that is not known
		  */
	END_KIND,
	END_PEER, /* 1 more than: the other rank; a collective's root; or in a prefix, the own place
		   */
	END_MEMBERS,
	END_BYTES, /* at most LARGE_MESSAGE */
	END_COLUMNS
};

/* From here on, moving the bytes takes longer than the latency. */
#define LARGE_MESSAGE 0xffff

/* A collective's is END_OF_COLLECTIVE plus its pattern. */
enum end_kind { END_OF_SEND, END_OF_RECEIVE, END_OF_COLLECTIVE };

struct thread_extract {
	uint32_t process;     /* its place in the extract */
	uint64_t first, last; /* of its calls */
	struct series segments, ends;

	uint64_t message_time; /* in all calls of the backend that has messages */
	/* The calls that start and end that backend. The job's work lies between them. */
	uint64_t setup_time;
	uint64_t start_up_entry, work_start, work_end;
	uint64_t work_time; /* for which it was recorded */
};

struct sent {
	uint64_t destination, messages, bytes;
};

struct activity_total {
	uint64_t all, in_work;
};

struct process_extract {
	uint32_t rank;
	uint32_t first_thread;
	bool communicates;
	struct series commands;
	ARRAY(struct sent) sent;
	/* By activity: of the commands, and of the threads that communicate. */
	ARRAY(struct activity_total) totals;
};

struct extract {
	const char *hostname;
	const char *backend_title;
	struct run_clock clock;
	bool has_exact_rate; /* of its clock, which is only estimated until a run ends */
	bool is_ring;
	uint64_t end;

	ARRAY(struct job_activity) activities;
	ARRAY(struct process_extract) processes;
	ARRAY(struct thread_extract) threads;
};

/* The extract is made in `arena`, and its series in `file`. */
struct span_consumer extract_begin(const struct trace *trace, struct arena *arena,
				   struct series_file *file);
/* It gets the consumer's state. */
struct extract *extract_end(void *consumer);

/* Writes it, or reads one into `arena` and `file`. */
struct exchange;
void extract_exchange(struct extract *extract, struct exchange *exchange, struct series_file *file);
