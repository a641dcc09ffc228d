/* run.json: what iprof knows of a run. It is written at the start and again at the end. */
#pragma once

#include "utils/format/clock.h"
#include "xprof/backends.h"

struct description {
	const char *version; /* of the iprof that recorded */
	const char *hostname;
	const char *started;
	ARRAY(const char *) command;
	backend_list backends;
	bool device_timing;
	bool counts_cycles;

	bool ended; /* iprof saw the command end, and the rest is valid */
	struct clock_pair end;
	uint64_t wall_ns;
	int exit_status;
	int signal;
	int left_running;
};

/* Both return NULL, or what went wrong. A description that cannot be read is left as it was. */
const char *description_write(const struct description *description, const char *directory);
const char *description_read(struct description *description, const char *directory);
