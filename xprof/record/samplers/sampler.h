/* A sampler measures the application from outside, on a timer of iprof's. */
#pragma once

#include <sys/resource.h>
#include <sys/types.h>

#include "utils/format/switch_log.h"
#include "xprof/record/settings.h"
#include "xprof/store/run/run.h"

struct sampled_run {
	const char *directory;
	const struct record_settings *settings;
	const struct control *control; /* its schedule is set after the start, at the launch */
	const char *node_lock; /* in a job, a file that the ranks of one node share; else NULL */
	/* For the sampler to fill in. */
	struct description *description;
	raw_stack_list *stacks;

	const struct switch_log *switches; /* samplers_start() sets it */
};

struct sampler {
	/* Before the run has a directory. It may end iprof, and may be NULL. */
	void (*prepare)(void);
	/* Just before the application starts. If it cannot, it says why and returns false. */
	bool (*start)(const struct sampled_run *run);
	/* Once the application has a process. It may be NULL. */
	void (*follow)(pid_t command);
	/* Returns the nanoseconds until it must be called again. It may be called sooner. */
	uint64_t (*sample)(void);
	/* It gets what the application has used. */
	void (*stop)(const struct rusage *usage);
};

/* Whether each sample is stored, and not only their totals. */
static inline bool samplers_keep_each(const struct record_settings *settings)
{
	return settings->transport != TRANSPORT_NONE && !settings->ring_bytes;
}
