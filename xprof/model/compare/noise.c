#include "xprof/model/compare/noise.h"

/* A tally has many rows, and with two standard errors one in twenty would seem to have changed. */
#define STANDARD_ERRORS 3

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

double noise_variance(const struct table_kind *kind, const struct snapshot_row *base,
		      const struct snapshot_row *run)
{
	return base && run ? variance_of_total(kind, base) + variance_of_total(kind, run) : 0;
}

bool noise_explains(double variance, uint64_t base_total, uint64_t total)
{
	double change = (double)total - (double)base_total;

	return change * change <= STANDARD_ERRORS * STANDARD_ERRORS * variance;
}
