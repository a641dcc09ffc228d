/* What the parts of the tally from events share. */
#pragma once

#include "xprof/model/spans/spans.h"

/* Rows are kept for each thread's record, as in the counters, so that sums round alike. */
struct thread_rows {
	struct thread thread;
	/* By the index of the entry's type, in groups that are made on use. */
	struct measure ***calls;
	const char *unfinished_call; /* the innermost */
	uint64_t unfinished_start;
};

struct counter {
	const struct trace *trace;
	const struct run *counted; /* the same run, read from its counters */
	struct span_states threads, paths;
	const struct span_thread *latest_thread;
	struct measure ***latest_calls; /* of that thread */
	struct index processes, devices, rows, untimed, ranges, callers;
	struct buffer text;
	ARRAY(struct measure *) measures;
	ARRAY(struct caller *) all_callers;
	ARRAY(struct range_row *) all_ranges;

	/* Only with a replay's window. */
	struct index memory, allocators;
	ARRAY(struct memory_use *) all_memory;
};

void counter_begin_ranges(struct counter *counter);
/* A range, a path or a mark. */
void count_annotation(struct counter *counter, const struct thread *thread,
		      const struct span *span);
/* Gives a command's time to the ranges that it was submitted in. */
void count_in_ranges(struct counter *counter, const struct span_command *command);
void counter_end_ranges(struct counter *counter);

void counter_begin_memory(struct counter *counter);
void count_allocation(struct counter *counter, const struct process *process,
		      const struct span *span);
void counter_end_memory(struct counter *counter);
