/* What changed from one run to another. */
#pragma once

#include "xprof/model/compare/snapshot.h"

enum verdict {
	VERDICT_CHANGED,
	VERDICT_SAME,
	VERDICT_NEW,
	VERDICT_GONE,
	VERDICT_NOISE,	  /* the spread of the row's own calls could explain the change in time */
	VERDICT_ONE_CALL, /* which has no spread to judge by */
};

/* The cells of a row. What a run lacks is 0. */
enum {
	DIFF_BASE_CALLS,
	DIFF_CALLS,
	DIFF_BASE_TOTAL,
	DIFF_TOTAL,
	DIFF_VERDICT,
	DIFF_CHANGE_OF_MAX,
	DIFF_CELLS
};

/* A table of either run or of both. */
struct table_pair {
	const struct table_kind *kind;
	int level;
	const struct snapshot_table *base, *run; /* one may be NULL */
};

struct diff {
	const struct snapshot *base, *run;
	ARRAY(struct table_pair) pairs;
	/* The figures of the whole runs, and then a table for each pair: largest change first. */
	table_list tables;
	struct notes notes; /* on what the runs do not have in common */
};

struct diff diff_make(const struct snapshot *base, const struct snapshot *run);

/* In the order of --sort, and with the rows that changed, after the first --top of them, as one. */
struct table diff_selected(const struct table *table, const struct view *view);

bool diff_is_of_one_run(const struct snapshot *base, const struct snapshot *run);
/* False if it is not known. */
bool diff_setting_differs(const struct snapshot *base, const struct snapshot *run,
			  enum setting setting);
struct notes diff_notes(const struct snapshot *base, const struct snapshot *run);
