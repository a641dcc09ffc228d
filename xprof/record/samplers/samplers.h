/* All the samplers that a run asks for. */
#pragma once

#include "xprof/record/samplers/sampler.h"

/* Ends iprof if one of them cannot be loaded. */
void samplers_prepare(const struct record_settings *settings);
void samplers_start(const struct sampled_run *run);
/* Returns the nanoseconds until one is due again, or UINT64_MAX. */
uint64_t samplers_sample(void);
void samplers_stop(void);
