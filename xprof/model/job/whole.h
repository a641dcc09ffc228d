/* Builds the run that stands for all of a job's ranks. It keeps no pointer into any of them. */
#pragma once

#include "xprof/model/job/job_data.h"

void whole_begin(struct job_data *job);
void whole_add_rank(struct job_data *job, const struct run *run);
void whole_end(struct job_data *job);
