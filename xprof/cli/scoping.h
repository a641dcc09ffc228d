/* The options that choose when to record, and which device work to keep. */
#pragma once

#include "xprof/cli/option_table.h"
#include "xprof/record/settings.h"

struct scoping {
	bool has_directions;

	/* One of each kind that was given, or NULL. */
	const char *switch_option; /* which only a recording can have */
	const char *window_option;
	const char *work_option;
};

/* It passes over other options. A bad value ends iprof. */
void scoping_apply(struct scoping *scoping, struct record_settings *settings,
		   const struct option_entry *option, const char *value);
