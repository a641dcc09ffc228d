/* Whether a change in a row's time is more than its calls' own spread would give by chance. */
#pragma once

#include "xprof/model/compare/snapshot.h"

/* The variance of the difference between the rows' totals, if calls are independent.
 * It is 0 if their medians are far apart, since that is no noise. */
double noise_variance(const struct table_kind *kind, const struct snapshot_row *base,
		      const struct snapshot_row *run);
bool noise_explains(double variance, uint64_t base_total, uint64_t total);
