/* Makes a run: the application under the tracer. */
#pragma once

#include "xprof/cli/analysis.h"
#include "xprof/record/launch/supervise.h"

struct record_request {
	const char *directory;	 /* a new one; it is removed if nothing can be run */
	struct outputs *outputs; /* to open last of all that can fail before the start; or NULL */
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

/* Both end iprof if nothing can be run. The first does what needs no directory. */
struct launch record_prepare(const struct options *options);
struct recording record(struct launch *launch, const struct options *options,
			const struct record_request *request);

struct run recording_run(const struct recording *recording);
