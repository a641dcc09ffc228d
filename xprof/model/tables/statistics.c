#include "xprof/model/tables/statistics.h"

#include <math.h>

#include "xprof/model/tables/kinds.h"

bool row_has_distribution(const struct row *row)
{
	return row->distribution.count &&
	       row->distribution.count == row->cells[CELL_CALLS] - row->cells[CELL_FAILED];
}

uint64_t row_percentile(const struct row *row, unsigned percent)
{
	return distribution_percentile(&row->distribution, percent, row->cells[CELL_MIN],
				       row->cells[CELL_MAX]);
}

/* No times between the least and the greatest can deviate by more than half of that range. */
uint64_t row_deviation(const struct row *row)
{
	double most = (double)((row->cells[CELL_MAX] - row->cells[CELL_MIN]) & INT64_MAX) / 2;
	double deviation = distribution_deviation(&row->distribution, row->cells[CELL_TOTAL]);

	return (uint64_t)(fmin(deviation, most) + 0.5);
}

static bool has_distribution(UNUSED const struct table *table, const struct row *row)
{
	return row_has_distribution(row);
}

static uint64_t first(UNUSED const struct table *table, const struct row *row)
{
	return row->distribution.first;
}

static uint64_t median(UNUSED const struct table *table, const struct row *row)
{
	return row_percentile(row, 50);
}

static uint64_t p95(UNUSED const struct table *table, const struct row *row)
{
	return row_percentile(row, 95);
}

static uint64_t deviation(UNUSED const struct table *table, const struct row *row)
{
	return row_deviation(row);
}

#define OF_DISTRIBUTION(name_, title_, derive_)                                                   \
	{                                                                                         \
		.name = (name_), .title = (title_), .unit = UNIT_NS, .applies = has_distribution, \
		.derive = (derive_), .is_statistic = true, .is_blank_in_total = true              \
	}

const struct column first_column = OF_DISTRIBUTION("first", "First", first);
const struct column median_column = OF_DISTRIBUTION("median", "Median", median);
const struct column p95_column = OF_DISTRIBUTION("p95", "P95", p95);
const struct column stddev_column = OF_DISTRIBUTION("stddev", "StdDev", deviation);

/* Commands */

static bool has_queued(UNUSED const struct table *table, const struct row *row)
{
	return row->cells[CELL_KIND];
}

static bool has_kind(const struct table *table, const struct row *row)
{
	return row != &table->total && row->cells[CELL_KIND];
}

static const char *kind_name(const struct row *row)
{
	switch (row->cells[CELL_KIND] - 1) {
	case COMMAND_KERNEL:
		return "kernel";
	case COMMAND_TRANSFER:
		return "transfer";
	default:
		return "other";
	}
}

const struct column command_kind_column = { .name = "kind",
					    .unit = UNIT_TEXT,
					    .rule = MERGE_MAX,
					    .cell = CELL_KIND,
					    .applies = has_kind,
					    .derive_text = kind_name };
const struct column queued_column = { .name = "queued",
				      .title = "Queued",
				      .unit = UNIT_NS,
				      .rule = MERGE_SUM,
				      .cell = CELL_QUEUED,
				      .applies = has_queued,
				      .is_statistic = true };

/* Traffic */

static bool has_bandwidth(UNUSED const struct table *table, const struct row *row)
{
	return row->cells[CELL_TIMED_NS];
}

static uint64_t bandwidth(UNUSED const struct table *table, const struct row *row)
{
	double rate =
		(double)row->cells[CELL_TIMED_BYTES] * 1e9 / (double)row->cells[CELL_TIMED_NS];

	return (uint64_t)fmin(rate + 0.5, 0x1p62);
}

const struct column timed_bytes_column = { .unit = UNIT_BYTES,
					   .rule = MERGE_SUM,
					   .cell = CELL_TIMED_BYTES };
const struct column timed_ns_column = { .unit = UNIT_NS, .rule = MERGE_SUM, .cell = CELL_TIMED_NS };
const struct column bandwidth_column = { .name = "bandwidth",
					 .title = "Bandwidth",
					 .unit = UNIT_BYTES_PER_SECOND,
					 .applies = has_bandwidth,
					 .derive = bandwidth,
					 .is_statistic = true };
