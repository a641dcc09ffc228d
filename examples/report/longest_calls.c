/*
 * An example of a report: `iprof --example-report` prints the ten functions with the longest calls,
 * and where to find each such call on the timeline. See "Adding a report" in docs/architecture.md.
 */
#include "xprof/render/print.h"
#include "xprof/reports/report.h"

#define ROWS_SHOWN 10

enum { CALLS, LONGEST, START, CELL_COUNT };

static const struct column calls = { "calls", "Calls", UNIT_COUNT, MERGE_SUM, .cell = CALLS };
static const struct column longest = { "longest", "Longest", UNIT_NS, MERGE_MAX, .cell = LONGEST };
/* The rule keeps the value that came with the greatest of the cell before. */
static const struct column start = { "start", "Starts at", UNIT_NS, MERGE_RANK_OF_MAX,
				     .cell = START };

static int by_falling_length(const void *left, const void *right)
{
	return COMPARE(((const struct row *)right)->cells[LONGEST],
		       ((const struct row *)left)->cells[LONGEST]);
}

static const struct table_kind longest_calls_kind = {
	.name = "longest_calls",
	.title = "Longest calls",
	.cell_count = CELL_COUNT,
	.columns = COLUMNS(&calls, &longest, &start),
	.order = by_falling_length,
};

struct longest_calls {
	const struct report_request *request;
	const struct run_clock *clock; /* of the rank that is being read */
	struct table table;
};

static void *begin(struct report_request *request)
{
	struct longest_calls *report = allocate(sizeof(*report));

	*report = (struct longest_calls){ .request = request,
					  .table = table_start(&longest_calls_kind) };
	return report;
}

static bool take_call(void *state, const struct span *span)
{
	/* The table outlasts the rank. */
	USE_ARENA(NULL);
	struct longest_calls *report = state;
	uint64_t cells[CELL_COUNT] = {
		[CALLS] = 1,
		[LONGEST] = ticks_to_ns(span->end - span->start, report->clock->ns_per_tick),
		[START] = run_clock_time_of_day_ns(report->clock, span->start) -
			  report->request->job->start_ns,
	};

	if (span->state == SPAN_WHOLE)
		table_add(&report->table, span->name, cells);
	return true;
}

static struct span_consumer begin_rank(void *state, const struct trace *trace)
{
	struct longest_calls *report = state;

	report->clock = &trace->clock;
	return (struct span_consumer){ .kinds = SPAN_BIT(SPAN_CALL),
				       .take = take_call,
				       .state = report };
}

static const char *end(void *state)
{
	struct longest_calls *report = state;

	table_sort(&report->table);
	if (report->table.rows.count > ROWS_SHOWN)
		report->table.rows.count = ROWS_SHOWN;
	table_print(report->table, report->request->view, report->request->output.stream);
	return NULL;
}

const struct report_type example_report = {
	.option = "example-report",
	.needs_trace = true,
	.begin = begin,
	.begin_rank = begin_rank,
	.end = end,
};
