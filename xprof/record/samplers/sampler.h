/* A sampler measures the application from outside, on a timer of iprof's. */
#pragma once

#include "xprof/record/settings.h"
#include "xprof/store/run/run.h"

struct sampled_run {
	const char *directory;
	const struct record_settings *settings;
	const struct schedule *schedule;
	/* For the sampler to fill in. */
	struct description *description;
	raw_stack_list *stacks;
};

struct sampler {
	/* Just before the application starts. If it cannot, it says why and returns false. */
	bool (*start)(const struct sampled_run *run);
	/* Returns the nanoseconds until it must be called again. It may be called sooner. */
	uint64_t (*sample)(void);
	void (*stop)(void);
};
