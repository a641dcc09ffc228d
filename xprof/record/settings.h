/* What to record, and how. */
#pragma once

#include "utils/format/control.h"
#include "xprof/base/memory.h"

struct record_settings {
	char **command;
	bool device_timing;
	uint32_t backend_settings; /* as in the control file */
	ARRAY(const char *) subscribers;
	bool call_stacks;
	bool hashes_transfers;
	unsigned sample_hz;	     /* 0 for no sampling */
	uint64_t sensor_interval_ns; /* 0 without --sample */

	bool start_paused;
	bool ignore_toggle;
	uint64_t delay_ns;
	uint64_t duration_ns; /* 0 for no end */
	struct scope scope;
	const char *scope_text; /* the options behind these five, as given; or NULL */

	const char *trace_output;
	const char *scratch;
	const char *traced_ranks; /* a checked list, or NULL for all */

	enum tracing_mode mode;
	enum transport transport;
	uint64_t ring_bytes; /* 0 keeps all events */
	const char *lttng_url;
	const char *lttng_session;
	const char *lttng_events;
};
