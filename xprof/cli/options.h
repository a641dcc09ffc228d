#pragma once

#include <stdbool.h>

#include "xprof/cli/backend_options.h"
#include "xprof/cli/report_list.h"
#include "xprof/cli/scoping.h"
#include "xprof/model/compare/limits.h"
#include "xprof/model/tables/view.h"

/* A prime, so that it does not keep step with a program's own timers. */
#define DEFAULT_SAMPLE_HZ 997

struct options {
	bool replay;
	const char *replay_directory; /* NULL for the newest run */

	int control_pid; /* 0 unless all that iprof does is to switch another run */
	bool control_starts;

	const char *backends; /* to record or to show; NULL for the default */
	struct record_settings record;
	struct scoping scoping;
	uint64_t job_wait_ns;

	bool analysis;
	report_list reports; /* those to make */
	limit_list limits;
	const struct snapshot *base; /* what --diff names, once that is read */
	bool from_events;
	const char *analysis_output;
	struct view view;
};

/* Ends iprof after --help, --version or bad usage. */
struct options options_parse(int argc, char **argv);
/* Of two options that ask for different output, keeps the one that THAPI keeps, and says so. */
void options_drop_overruled(struct options *options);
/* Refuses options that do not go together, and turns on what the reports need. */
void options_complete(struct options *options);
/* Both return one such option, as "--name", or NULL. */
const char *options_needing_trace(const struct options *options);
const char *options_needing_stacks(const struct options *options);
/* One that needs a trace, or makes use of one. */
const char *options_wanting_trace(const struct options *options);
