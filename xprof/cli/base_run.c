#include "xprof/cli/base_run.h"

#include <sys/stat.h>

#include "xprof/cli/pipeline.h"

/* As a replay with the same options would, but with no report. */
static const struct snapshot *read_job(struct job_data *job, const struct options *given)
{
	struct options options = { .replay = true,
				   .view.kernel_verbose = given->view.kernel_verbose };
	backend_list shown = job->whole->description.backends;

	if (given->replay && given->backends)
		shown = backends_parse(given->backends, shown);
	if (given->replay && job_data_has_trace(job)) {
		options.record = given->record;
		options.scoping = given->scoping;
		options.from_events = given->from_events;
	}
	pipeline_run(pipeline_open(&options), job, shown);

	const struct snapshot *base = snapshot_of(job);

	job_data_free(job);
	return base;
}

const struct snapshot *base_run_read(const struct options *options)
{
	const struct report_choice *diff = reports_find(options->reports, "diff");

	if (!diff)
		return NULL;

	const char *path = diff->value;
	const char *problem;
	const struct snapshot *base = NULL;
	struct job_data *job;
	struct stat status;

	if (stat(path, &status) || !S_ISDIR(status.st_mode))
		base = snapshot_read(path, &problem);
	else if ((job = job_data_open(path, &problem)))
		base = read_job(job, options);
	if (!base)
		fail(EXIT_USAGE, "--diff: %s", problem);
	return base;
}
