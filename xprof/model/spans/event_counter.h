/* What the parts of the tally from events share. */
#pragma once

#include "xprof/base/index.h"
#include "xprof/model/spans/calls.h"
#include "xprof/store/trace/trace.h"

/* A stream is what a thread's record is to the counters,
 * so sums and their rounding are the same. */
struct stream {
	struct thread thread;
	uint32_t last_vtid;
	struct open_calls open;
	struct measure **
		*calls; /* by the index of the entry's type, in groups that are made on use */
};

struct counter {
	const struct trace *trace;
	const struct run *counted; /* the same run, read from its counters */
	struct index streams, processes, devices, rows, untimed, ranges, paths, callers;
	struct stream *latest;
	uint64_t latest_id;
	ARRAY(struct stream *) all_streams;
	ARRAY(struct measure *) measures;
	ARRAY(struct caller *) all_callers;
	ARRAY(struct range_row *) all_ranges;
};

struct stream *stream_with(struct counter *counter, uint64_t id, uint32_t vpid, uint32_t vtid);

/* event_ranges.c */

void counter_prepare_ranges(struct counter *counter);
void count_annotation(struct counter *counter, const struct stream *stream,
		      const struct event *event);
/* Gives a command's time to the ranges that it was submitted in. */
void count_in_ranges(struct counter *counter, const struct event *command);
void counter_finish_ranges(struct counter *counter);

/* event_errors.c. The time is in ticks. */

void count_error(struct measure *row, const struct event *exit, uint64_t ticks);
