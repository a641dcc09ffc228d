/* Makes the chosen reports, in one pass over a job's ranks and over each rank's trace. */
#pragma once

#include "xprof/cli/options.h"
#include "xprof/record/ranks/shared_replay.h"

struct pipeline;

/* Opens the outputs, and leaves their content as it is. Ends iprof if one cannot be written. */
struct pipeline *pipeline_open(const struct options *options);
/* Closes them unused. */
void pipeline_cancel(struct pipeline *pipeline);
/* False if a report could not be written. What could not be read is the job's damage. */
bool pipeline_run(struct pipeline *pipeline, struct job_data *job, backend_list shown);

/* For an explanation whose ranks are shared out. It can be if nothing else needs their traces. */
bool pipeline_can_be_shared(const struct options *options, const struct job_data *job);
/* In the first process, before it runs the pipeline. */
void pipeline_use_shares(struct pipeline *pipeline, struct shared_replay *shared);
/* All that another process does. */
void pipeline_read_share(const struct options *options, struct job_data *job, backend_list shown,
			 const struct shared_replay *shared);
