#pragma once

#include <stdbool.h>

#include "utils/format/control.h"
#include "xprof/base/memory.h"
#include "xprof/cli/scoping.h"

enum report_format { FORMAT_TEXT, FORMAT_JSON, FORMAT_CSV };

struct options {
	char **command; /* NULL on replay */
	bool replay;
	const char *replay_directory; /* NULL for the newest run */

	int control_pid; /* 0 unless all that iprof does is to switch another run */
	bool control_starts;

	const char *backends; /* NULL for the default */
	bool device_timing;
	enum cuda_timing cuda_timing;
	struct scoping scoping;
	ARRAY(const char *) subscribers;
	bool call_stacks;
	unsigned sample_hz; /* 0 for no sampling */
	const char *trace_output;
	const char *scratch;
	const char *traced_ranks; /* a checked list, or NULL for all */
	uint64_t job_wait_ns;
	enum tracing_mode mode;
	enum transport transport;
	uint64_t ring_bytes; /* 0 keeps all events */
	const char *lttng_url;
	const char *lttng_session;
	const char *lttng_events;

	bool analysis;
	bool listing;
	const char *timeline;	/* its file, or NULL */
	const char *flamegraph; /* likewise */
	bool flamegraph_is_svg;
	bool from_events;
	const char *analysis_output;
	enum report_format format;
	bool extended;
	bool kernel_verbose;
	bool metadata;
	long max_name_size; /* -1 for no limit */
};

/* Ends iprof after --help, --version or bad usage. */
struct options options_parse(int argc, char **argv);
void options_check_combination(const struct options *options);
/* One that makes a report from events, or NULL. */
const char *options_needing_trace(const struct options *options);
