#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "xprof/base/interrupts.h"
#include "xprof/cli/base_run.h"
#include "xprof/cli/pipeline.h"
#include "xprof/record/launch/record.h"
#include "xprof/record/launch/remote_control.h"
#include "xprof/record/launch/run_directory.h"
#include "xprof/record/ranks/rank.h"

/* A rank that failed must end soon, since its peers may be blocked until then. */
#define SECONDS_TO_REPORT_FAILED 1

static struct job_data *open_job(const char *directory)
{
	const char *problem;
	struct job_data *job = job_data_open(directory, &problem);

	if (!job)
		fail(EXIT_USAGE, "--replay: %s", problem);
	return job;
}

/* Returns iprof's own status. */
static int report(struct pipeline *pipeline, struct job_data *job, backend_list shown,
		  const struct options *options)
{
	bool written = pipeline_run(pipeline, job, shown);

	if (options->limits.count && !limits_hold(options->limits, job, options->base))
		return EXIT_LIMIT;
	return written ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int report_job(const struct job *job, struct options *options)
{
	rank_mark_reported(job);
	if (!options->base)
		options->base = base_run_read(options);

	struct pipeline *pipeline = pipeline_open(options);
	struct job_data *data = open_job(job->directory);

	return report(pipeline, data, data->whole->description.backends, options);
}

/* So that nothing in other ranks' data can replace this rank's status.
 * `seconds` may be 0, for no limit. */
static int report_in_child(const struct job *job, struct options *options, unsigned seconds)
{
	int status = 0;

	say("Trace location: %s", job->directory);
	if (!options->analysis)
		return EXIT_SUCCESS;

	interrupts_begin_report(job->directory);

	pid_t child = fork();

	if (child == 0) {
		interrupts_leave_to_parent();
		alarm(seconds);
		exit(report_job(job, options));
	}
	if (child < 0)
		return report_job(job, options);
	if (waitpid(child, &status, 0) != child || !WIFEXITED(status))
		return EXIT_FAILURE;
	return WEXITSTATUS(status) == EXIT_USAGE ? EXIT_FAILURE : WEXITSTATUS(status);
}

static struct launch prepare(const struct options *options)
{
	backend_list backends = options->backends
					? backends_parse(options->backends, backends_built())
					: backends_default();

	return record_prepare(&options->record, backends);
}

static int exit_status(const struct recording *recording, int of_report)
{
	interrupts_repeat_sigint(recording->description.signal);
	if (recording->description.exit_status)
		return recording->description.exit_status;
	return of_report ?: recording->saved ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int profile_rank(const struct membership *me, struct options *options)
{
	rank_prepare(me);

	struct launch launch = prepare(options);

	/* One rank is enough to find out early that a report could not be written. */
	if (rank_is_lowest_traced(me, &options->record)) {
		options->base = base_run_read(options);
		pipeline_cancel(pipeline_open(options));
	}

	struct job job;
	struct recording recording = rank_record(&job, me, &launch);
	struct report_plan plan = { .view = &options->view,
				    .wait_ns = options->analysis ? options->job_wait_ns : 0,
				    .is_quick = !options_needing_trace(options) };
	unsigned seconds = recording.description.exit_status ? SECONDS_TO_REPORT_FAILED : 0;
	bool reports = rank_leave(&job, &recording.description, &plan);

	return exit_status(&recording,
			   reports ? report_in_child(&job, options, seconds) : EXIT_SUCCESS);
}

static int profile(struct options *options)
{
	const struct record_settings *settings = &options->record;
	struct membership me = launcher_identify();

	rank_become_application_if_untraced(&me, settings);
	if (me.id)
		return profile_rank(&me, options);
	launcher_warn_about(settings->command[0]);
	options->base = base_run_read(options);

	struct launch launch = prepare(options);
	struct record_request request = { .directory =
						  run_directory_create(settings->trace_output) };
	struct recording recording = record_begin(&launch, &request);
	/* Last of all that can fail before the start, so that a refused run leaves no file. */
	struct pipeline *pipeline = pipeline_open(options);

	record_run(&recording, &launch);

	struct run run = recording_run(&recording);

	say("Trace location: %s", recording.directory);
	interrupts_begin_report(recording.directory);

	int status = report(pipeline, job_data_of_run(&run), launch.backends, options);

	return exit_status(&recording, status ?: run.damage.count ? EXIT_FAILURE : EXIT_SUCCESS);
}

static void check_run_has_what_is_asked(const struct run *run, const struct options *options)
{
	const char *needs_trace = options_needing_trace(options);
	const char *needs_stacks = options_needing_stacks(options);

	if (needs_trace && run->described && run->description.transport == TRANSPORT_NONE)
		fail(EXIT_USAGE,
		     "%s needs a trace, and '%s' has only a tally; record one with -t, -l or --no-analysis",
		     needs_trace, run->directory);
	if (needs_trace && run->description.sent_to)
		fail(EXIT_USAGE, "%s needs a trace, and this run's events went to LTTng's '%s'",
		     needs_trace, run->description.sent_to);
	if (needs_stacks && run->described && !run->description.call_stacks &&
	    !run->description.sample_hz)
		fail(EXIT_USAGE,
		     "%s needs stacks, and '%s' has none; record them with --call-stacks or --sample-cpu",
		     needs_stacks, run->directory);
}

/* Who this process is among those that a launcher has started to explain one job. */
static struct membership find_sharers(const struct options *options, const struct job_data *job)
{
	struct membership alone = { .size = 1 };

	if (job->is_single || !reports_find(options->reports, "explain"))
		return alone;

	struct membership me = launcher_identify();

	return me.id ? me : alone;
}

/* NULL if the first process is to do it all. */
static struct shared_replay *share_replay(const struct options *options, const struct job_data *job,
					  const struct membership *me, char **words)
{
	if (me->size == 1)
		return NULL;

	const char *obstacle =
		!me->size ? "the launcher does not say how many processes there are; set THAPI_SIZE"
		: !pipeline_can_be_shared(options, job)
			? "only an explanation from whole traces can be shared out"
			: NULL;
	struct shared_replay *shared =
		obstacle ? NULL : shared_replay_join(&job->stored, me, words);

	if (!shared && !me->rank)
		say("one process reads all ranks, since %s",
		    obstacle ? obstacle : "the run's directory cannot be written to");
	return shared;
}

static int replay(struct options *options, char **words)
{
	struct job_data *job = open_job(options->replay_directory ? options->replay_directory
								  : run_directory_newest());
	const struct run *whole = job->whole;
	backend_list shown = whole->description.backends;

	check_run_has_what_is_asked(whole, options);
	if (options->backends)
		shown = backends_parse(options->backends, shown);

	struct membership me = find_sharers(options, job);
	struct shared_replay *shared = share_replay(options, job, &me, words);

	if (me.rank) {
		if (shared)
			pipeline_read_share(options, job, shown, shared);
		job_data_free(job);
		return EXIT_SUCCESS;
	}
	options->base = base_run_read(options);

	struct pipeline *pipeline = pipeline_open(options);

	pipeline_use_shares(pipeline, shared);
	if (!options->replay_directory)
		say("Trace location: %s", whole->directory);
	return report(pipeline, job, shown, options)
		       ?: whole->damage.count ? EXIT_FAILURE
					      : EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
	struct options options = options_parse(argc, argv);

	if (options.control_pid) {
		remote_control(options.control_pid, options.control_starts);
		return EXIT_SUCCESS;
	}
	return options.replay ? replay(&options, argv) : profile(&options);
}
