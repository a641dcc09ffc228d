/* Which tables to make, and how to show them. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum report_format { FORMAT_TEXT, FORMAT_JSON, FORMAT_CSV };

enum row_order { SORT_BY_TIME, SORT_BY_CALLS, SORT_BY_MAX, SORT_BY_NAME };

struct view {
	enum report_format format;
	bool extended;
	bool kernel_verbose;
	bool metadata;
	bool statistics;
	size_t top; /* how many rows of a table the text has; 0 for all */
	enum row_order sort;
	long max_name_size; /* -1 for no limit */
	bool hides_context; /* the listing's host, process and thread */
	bool hides_tally;   /* since another report is the one that was asked for */
	bool has_own_file;  /* where even an empty tally is printed */
};
