/* Holds a run against limits. What cannot be checked does not pass. */
#pragma once

#include "xprof/model/compare/metrics.h"

struct limit {
	const char *text; /* as it was typed */
	const struct metric *metric;
	const char *glob; /* or NULL */
	uint64_t amount;
	bool is_relative; /* the amount and the percentage are added to the base's figure */
	double percent;
};

typedef ARRAY(struct limit) limit_list;

/* Says how each one fared. `base` may be NULL unless one is relative. */
bool limits_hold(limit_list limits, const struct job_data *job, const struct snapshot *base);
