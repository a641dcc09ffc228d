/* Makes a run: the application under the tracer. */
#pragma once

#include "xprof/record/launch/supervise.h"
#include "xprof/record/settings.h"
#include "xprof/store/run/run.h"

struct record_request {
	const char *directory; /* a new one; it is removed if nothing can be run */
	bool is_rank;
	uint32_t rank, job_size;
};

struct recording {
	const char *directory;
	const char *readable_directory; /* that, or scratch if the run could not be moved */
	struct description description;
	raw_stack_list sampled_stacks;
	bool saved; /* all of it reached the run's directory */
};

/* The steps, in order. Each ends iprof if nothing can be run. The first needs no directory.
 * If iprof ends before the application starts, the run's directory is removed. */
struct launch record_prepare(const struct record_settings *settings, backend_list backends);
struct recording record_begin(struct launch *launch, const struct record_request *request);
void record_run(struct recording *run, struct launch *launch);

struct run recording_run(const struct recording *recording);
