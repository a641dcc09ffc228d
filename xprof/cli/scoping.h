/* The options that choose when to record, and which device work to keep. */
#pragma once

#include "utils/format/scope.h"
#include "xprof/cli/option_table.h"

struct scoping {
	bool start_paused;
	bool ignore_toggle;
	uint64_t delay_ns;
	uint64_t duration_ns; /* 0 for no end */
	struct scope scope;
	bool has_directions;

	/* One of each kind that was given, or NULL. */
	const char *time_option;
	const char *work_option;
	const char *as_given; /* all of them, or NULL */
};

/* It passes over other options. A bad value ends iprof. */
void scoping_apply(struct scoping *scoping, const struct option_entry *option, const char *value);
