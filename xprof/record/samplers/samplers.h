/* All the samplers that a run asks for. */
#pragma once

#include "xprof/record/samplers/sampler.h"

/* Ends iprof if one of them cannot be loaded. False if there are none. */
bool samplers_prepare(const struct record_settings *settings);
/* It may fork, so iprof must have no threads yet. */
void samplers_start(struct sampled_run run);
void samplers_follow(pid_t command);
/* Returns the nanoseconds until one is due again, or UINT64_MAX. */
uint64_t samplers_sample(void);
void samplers_stop(const struct rusage *usage);
