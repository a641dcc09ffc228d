/* Which tables to make, and how to show them. */
#pragma once

#include <stdbool.h>

enum report_format { FORMAT_TEXT, FORMAT_JSON, FORMAT_CSV };

struct view {
	enum report_format format;
	bool extended;
	bool kernel_verbose;
	bool metadata;
	long max_name_size; /* -1 for no limit */
	bool hides_tally;   /* since another report is the one that was asked for */
	bool has_own_file;  /* where even an empty tally is printed */
};
