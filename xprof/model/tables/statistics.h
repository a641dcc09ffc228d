/* The columns that --statistics adds to the tally's text and CSV, and that its JSON always has. */
#pragma once

#include "xprof/model/tables/table.h"

extern const struct column first_column, median_column, p95_column, stddev_column;
extern const struct column command_kind_column, queued_column;
extern const struct column timed_bytes_column, timed_ns_column, bandwidth_column;

#define DISTRIBUTION_COLUMNS &first_column, &median_column, &p95_column, &stddev_column

/* For a row of calls, commands or ranges. False if all failed, or the run has not stored it. */
bool row_has_distribution(const struct row *row);
/* These need one. */
uint64_t row_percentile(const struct row *row, unsigned percent);
uint64_t row_deviation(const struct row *row);
