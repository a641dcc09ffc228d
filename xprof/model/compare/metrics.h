/* The figures of a whole run that --limit can name, and with which a diff begins. */
#pragma once

#include "xprof/model/compare/snapshot.h"

struct metric {
	const char *name; /* for --limit; NULL if only a diff shows it */
	const char *title;
	enum unit unit;
	/* The sum of a column over a section's rows, or with no column, a fact. */
	const char *column;
	enum section section;
	enum fact fact;
};

extern const struct metric metrics[];
extern const size_t metric_count;

struct metric_value {
	uint64_t value; /* NO_FIGURE if nothing matches */
	uint64_t longest_call;
};

/* Over the rows that match the glob, or with NULL over all. */
struct metric_value metric_measure(const struct metric *metric, const char *glob,
				   const struct snapshot *snapshot);
