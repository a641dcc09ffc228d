#include "xprof/model/compare/noise.h"

#include <math.h>
#include <sys/param.h>

/* A tally has many rows, and with two standard errors one in twenty would seem to have changed. */
#define STANDARD_ERRORS 3
#define LEAST_MEDIAN_RATIO 1.5
#define MEDIAN_VARIANCE_FACTOR (M_PI / 2 / (1.645 * 1.645))

static double variance_of_total(const struct table_kind *kind, const struct snapshot_row *row)
{
	uint64_t failed = snapshot_figure(kind, row, "error");
	uint64_t deviation = snapshot_figure(kind, row, "stddev");
	uint64_t min = snapshot_figure(kind, row, "min");
	uint64_t max = snapshot_figure(kind, row, "max");
	double calls = (double)snapshot_figure(kind, row, "call") -
		       (failed == NO_FIGURE ? 0 : (double)failed);

	if (calls < 2 || min == NO_FIGURE || max == NO_FIGURE)
		return 0;

	double mean = (double)snapshot_figure(kind, row, "time") / calls;
	/* Format 1 has no deviation. Its least and greatest allow at most this (Bhatia and Davis).
	 */
	double of_call = deviation == NO_FIGURE ? ((double)max - mean) * (mean - (double)min)
						: (double)deviation * (double)deviation;

	return of_call * calls * calls / (calls - 1);
}

/* From the distance to the 95th percentile, as if the times were normal. */
static double variance_of_median(const struct table_kind *kind, const struct snapshot_row *row)
{
	double spread = (double)snapshot_figure(kind, row, "p95") -
			(double)snapshot_figure(kind, row, "median");

	return MEDIAN_VARIANCE_FACTOR * spread * spread /
	       (double)snapshot_figure(kind, row, "call");
}

/* One long call, such as the first, must not hide that all the others have changed. */
static bool median_has_moved(const struct table_kind *kind, const struct snapshot_row *base,
			     const struct snapshot_row *run)
{
	uint64_t before = snapshot_figure(kind, base, "median");
	uint64_t after = snapshot_figure(kind, run, "median");

	return before != NO_FIGURE && after != NO_FIGURE &&
	       (double)MAX(before, after) >= LEAST_MEDIAN_RATIO * (double)MIN(before, after) &&
	       (after > before) ==
		       (snapshot_figure(kind, run, "time") > snapshot_figure(kind, base, "time")) &&
	       !noise_explains(variance_of_median(kind, base) + variance_of_median(kind, run),
			       before, after);
}

double noise_variance(const struct table_kind *kind, const struct snapshot_row *base,
		      const struct snapshot_row *run)
{
	if (!base || !run || median_has_moved(kind, base, run))
		return 0;
	return variance_of_total(kind, base) + variance_of_total(kind, run);
}

bool noise_explains(double variance, uint64_t base_total, uint64_t total)
{
	double change = (double)total - (double)base_total;

	return change * change <= STANDARD_ERRORS * STANDARD_ERRORS * variance;
}
