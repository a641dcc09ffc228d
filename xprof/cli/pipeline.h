/* Makes the chosen reports, in one pass over a job's ranks and over each rank's trace. */
#pragma once

#include "xprof/cli/options.h"

struct pipeline;

/* Opens the outputs, and leaves their content as it is. Ends iprof if one cannot be written. */
struct pipeline *pipeline_open(const struct options *options);
/* Closes them unused. */
void pipeline_cancel(struct pipeline *pipeline);
/* False if a report could not be written. What could not be read is the job's damage. */
bool pipeline_run(struct pipeline *pipeline, struct job_data *job, backend_list shown);
