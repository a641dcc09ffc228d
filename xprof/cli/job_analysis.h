/* The reports on a job: from its nodes' summaries where those will do,
 * and else from each rank's run. */
#pragma once

#include "xprof/cli/analysis.h"
#include "xprof/store/job/job.h"

struct job_run {
	struct job job;
	struct rank_set expected;
	/* It has the description of the lowest rank that has one, and gains what all ranks have. */
	struct run whole;
};

struct job_run job_run_open(const char *directory);
/* False if a report could not be written. Every rank's damage is added to the whole's. */
bool job_analyse(struct job_run *run, backend_list shown, const struct options *options,
		 const struct outputs *outputs);
