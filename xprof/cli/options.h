#pragma once

#include <stdbool.h>

#include "xprof/cli/scoping.h"
#include "xprof/model/tables/view.h"

struct options {
	bool replay;
	const char *replay_directory; /* NULL for the newest run */

	int control_pid; /* 0 unless all that iprof does is to switch another run */
	bool control_starts;

	struct record_settings record;
	struct scoping scoping;
	uint64_t job_wait_ns;

	bool analysis;
	bool listing;
	const char *timeline;	/* its file, or NULL */
	const char *flamegraph; /* likewise */
	bool flamegraph_is_svg;
	bool from_events;
	const char *analysis_output;
	struct view view;
};

/* Ends iprof after --help, --version or bad usage. */
struct options options_parse(int argc, char **argv);
void options_check_combination(const struct options *options);
/* One that makes a report from events, or NULL. */
const char *options_needing_trace(const struct options *options);
