/* What the parts of the export share. */
#pragma once

#include "xprof/render/sqlite.h"
#include "xprof/reports/report.h"

struct exporter {
	struct report_request *request;
	struct database *database;
	struct sql_rows *calls, *commands, *traffic, *ranges, *marks, *messages, *allocations,
		*samples;
	struct sql_tally *tally;
	struct pairing *pairing;
	struct index names;
	/* The last id that was given in each table. */
	int64_t last_name, last_thread, last_function, last_queue, last_range, last_message,
		last_stack;
};

/* Durations are cut from the running sum of their ticks. So they add up to exactly the tally's
 * total, which is converted once. */
struct running_sum {
	uint64_t ticks, ns;
};

struct open_range {
	int64_t id, parent, thread, backend, name, domain;
	uint64_t start;
	uint32_t pid;
	struct export_thread *owner;
	struct open_range *outer, *inner; /* by the order in which they began */
};

/* Of a span's thread, which may stand for several threads in turn. */
struct export_thread {
	int64_t id;
	uint32_t tid;
	struct index sums; /* by function, and by range */
	struct open_range *innermost;
};

struct export_rank {
	double own_ns_per_tick; /* not aligned, so that durations add up as in the tally */
	struct exporter *exporter;
	const struct trace *trace;
	uint32_t rank;
	uint64_t start_ns;
	struct span_states threads, started_ranges;
	int64_t *functions; /* their ids, by the index of the entry's type */
	struct index thread_ids, queues, stacks;
	struct open_range *unused_ranges;
	struct buffer text;
};

/* schema.c */
void export_create_tables(struct exporter *exporter);
void export_link_and_index(struct exporter *exporter);

/* references.c: each stores what it is given, once, and returns its id. */
int64_t export_name(struct exporter *exporter, const char *stored);
int64_t export_thread_id(struct export_rank *rank, uint32_t pid, uint32_t tid);
int64_t export_function(struct export_rank *rank, const struct span *call);
int64_t export_queue(struct export_rank *rank, const struct span *span);
/* SQL_NULL if the span has none. */
int64_t export_stack(struct export_rank *rank, const struct span *span);
/* With the id of the span's own thread. */
struct export_thread *export_thread(struct export_rank *rank, const struct span *span);

/* annotations.c */
void export_add_annotation(struct export_rank *rank, const struct span *span);
void export_end_ranges(struct export_rank *rank);

/* messages.c */
void export_add_message(struct export_rank *rank, const struct span *span);
/* Returns NULL, or why it failed. */
const char *export_pair_messages(struct exporter *exporter);

/* readings.c */
void export_add_reading(struct export_rank *rank, const struct span *span);
void export_add_sensor_totals(struct exporter *exporter, const struct run *run);

/* totals.c */
void export_add_tally(struct exporter *exporter, const struct run *run);
void export_add_notes(struct exporter *exporter);

/* On the job's axis. */
static inline int64_t export_ns(const struct export_rank *rank, uint64_t ticks)
{
	return (int64_t)(rank->start_ns + run_clock_ns(&rank->trace->clock, ticks));
}

static inline int64_t export_duration(const struct export_rank *rank, struct running_sum *sum,
				      uint64_t ticks)
{
	uint64_t before = sum->ns;

	sum->ticks += ticks;
	sum->ns = ticks_to_ns(sum->ticks, rank->own_ns_per_tick);
	return (int64_t)(sum->ns - before);
}
