#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "xprof/base/interrupts.h"
#include "xprof/cli/job_analysis.h"
#include "xprof/record/launch/record.h"
#include "xprof/record/launch/run_directory.h"
#include "xprof/record/ranks/rank.h"

/* A rank that failed must end soon, since its peers may be blocked until then. */
#define SECONDS_TO_REPORT_FAILED 1

static bool report_job(const struct job *job, const struct options *options)
{
	rank_mark_reported(job);

	struct outputs outputs = outputs_open(options);
	struct job_run run = job_run_open(job->directory);

	return job_analyse(&run, run.whole.description.backends, options, &outputs);
}

/* So that nothing in other ranks' data can replace this rank's status.
 * `seconds` may be 0, for no limit. */
static bool report_in_child(const struct job *job, const struct options *options, unsigned seconds)
{
	int status = 0;

	say("Trace location: %s", job->directory);
	if (!options->analysis)
		return true;

	interrupts_begin_report(job->directory);

	pid_t child = fork();

	if (child == 0) {
		interrupts_leave_to_parent();
		signal(SIGALRM, SIG_DFL);
		alarm(seconds);
		exit(report_job(job, options) ? EXIT_SUCCESS : EXIT_FAILURE);
	}
	return child < 0 ? report_job(job, options)
			 : waitpid(child, &status, 0) == child && !status;
}

static int exit_status(const struct recording *recording, bool reported)
{
	interrupts_repeat_sigint(recording->description.signal);
	if (recording->description.exit_status)
		return recording->description.exit_status;
	return reported && recording->saved ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int profile_rank(const struct membership *me, const struct options *options)
{
	rank_prepare(me);

	struct launch launch = record_prepare(&options->record);

	/* One rank is enough to find out early that a report could not be written. */
	if (rank_is_lowest_traced(me, &options->record))
		outputs_close(outputs_open(options));

	struct job job;
	struct recording recording = rank_record(&job, me, &launch, &options->record);
	struct report_plan plan = { .view = &options->view,
				    .wait_ns = options->analysis ? options->job_wait_ns : 0,
				    .is_quick = !options_needing_trace(options) };
	unsigned seconds = recording.description.exit_status ? SECONDS_TO_REPORT_FAILED : 0;

	return exit_status(&recording, !rank_leave(&job, &recording.description, &plan) ||
					       report_in_child(&job, options, seconds));
}

static int profile(const struct options *options)
{
	const struct record_settings *settings = &options->record;
	struct membership me = launcher_identify();

	rank_become_application_if_untraced(&me, settings);
	if (me.id)
		return profile_rank(&me, options);
	launcher_warn_about(settings->command[0]);

	struct launch launch = record_prepare(settings);
	struct recording recording =
		record_begin(&launch, settings,
			     &(struct record_request){
				     .directory = run_directory_create(settings->trace_output) });
	/* Last of all that can fail before the start, so that a refused run leaves no file. */
	struct outputs outputs = outputs_open(options);

	record_run(&recording, &launch, settings);

	struct run run = recording_run(&recording);

	say("Trace location: %s", recording.directory);
	interrupts_begin_report(recording.directory);
	return exit_status(&recording, analyse(&run, run.description.backends, options, &outputs));
}

static void check_run_has_what_is_asked(const struct run *run, const struct options *options)
{
	const char *needs_trace = options_needing_trace(options);

	if (needs_trace && run->described && run->description.transport == TRANSPORT_NONE)
		fail(EXIT_USAGE,
		     "%s needs a trace, and '%s' has only a tally; record one with -t, -l or --no-analysis",
		     needs_trace, run->directory);
	if (needs_trace && run->description.sent_to)
		fail(EXIT_USAGE, "%s needs a trace, and this run's events went to LTTng's '%s'",
		     needs_trace, run->description.sent_to);
	if (options->flamegraph && run->described && !run->description.call_stacks &&
	    !run->description.sample_hz)
		fail(EXIT_USAGE,
		     "--flamegraph needs stacks, and '%s' has none; record them with --call-stacks or --sample-cpu",
		     run->directory);
}

static int replay(const struct options *options)
{
	const char *directory =
		options->replay_directory ? options->replay_directory : run_directory_newest();
	bool is_job = job_is_in(directory);
	const char *problem = NULL;
	struct job_run job = is_job ? job_run_open(directory) : (struct job_run){ 0 };
	struct run *run = is_job ? &job.whole : run_open(directory, &problem);

	if (!run)
		fail(EXIT_USAGE, "--replay: %s", problem);

	backend_list shown = run->description.backends;

	check_run_has_what_is_asked(run, options);
	if (options->record.backends)
		shown = backends_parse(options->record.backends, shown);
	if (options->scoping.work_option)
		run->replay_filter = memcpy(allocate(sizeof(struct scope)), &options->record.scope,
					    sizeof(struct scope));

	struct outputs outputs = outputs_open(options);

	if (!options->replay_directory)
		say("Trace location: %s", run->directory);

	bool written = is_job ? job_analyse(&job, shown, options, &outputs)
			      : analyse(run, shown, options, &outputs);

	return written && !run->damage.count ? EXIT_SUCCESS : EXIT_FAILURE;
}

int main(int argc, char **argv)
{
	struct options options = options_parse(argc, argv);

	if (options.control_pid) {
		orders_send(options.control_pid, options.control_starts);
		return EXIT_SUCCESS;
	}
	return options.replay ? replay(&options) : profile(&options);
}
