#include "xprof/record/ranks/rank.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "xprof/base/interrupts.h"
#include "xprof/base/waiting.h"
#include "xprof/cli/job_analysis.h"
#include "xprof/record/launch/record.h"
#include "xprof/record/ranks/meeting.h"
#include "xprof/record/ranks/node.h"
#include "xprof/store/job/summary.h"

/* Making one of these directories elects the rank that does it. */
#define REPORTER_MARK "reporter"
#define ABORT_MARK "aborted"
#define LATE_MARK "late"

#define FIRST_PAUSE_NS 2000000
#define LONGEST_PAUSE_NS 2000000000
/* For a rank that has not even started when another has ended. */
#define START_WAIT_NS 5000000000
/* When all ranks fail, each node looks whether it is the last, which a larger job cannot afford. */
#define LARGEST_JOB_TO_REPORT_FAILED 2048
#define SECONDS_TO_REPORT_FAILED 1

static bool has_run;

static struct rank_set traced_ranks(const struct membership *me, const struct options *options)
{
	struct rank_set traced = { 0 };

	rank_set_parse(&traced, options->traced_ranks ? options->traced_ranks : "0",
		       me->size ? me->size : MAX_RANKS);
	return traced;
}

void rank_become_application_if_untraced(const struct membership *me, const struct options *options)
{
	struct rank_set traced = traced_ranks(me, options);

	if (!options->traced_ranks || rank_set_has(&traced, me->rank))
		return;
	if (!traced.count && me->size == 1)
		fail(EXIT_USAGE, "--traced-ranks %s: this is no job, or one of rank 0 alone",
		     options->traced_ranks);
	if (!traced.count)
		fail(EXIT_USAGE, "--traced-ranks %s: the job has only ranks 0-%u",
		     options->traced_ranks, me->size - 1);
	execvp(options->command[0], options->command);
	fail(errno == ENOENT ? EXIT_NOT_FOUND : EXIT_NOT_EXECUTABLE, "cannot run '%s': %s",
	     options->command[0], strerror(errno));
}

static bool has_mark(const struct job *job, const char *name)
{
	return !access(job_path(job, name), F_OK);
}

static bool take_mark(const struct job *job, const char *name)
{
	return !has_mark(job, name) && !mkdir(job_path(job, name), 0700);
}

/* False if the job is being ended. */
static bool pause_for(uint64_t ns)
{
	struct wait wait = { .limit_ns = ns };

	while (!interrupts_take() && wait_goes_on(&wait, -1))
		;
	return !interrupts_take();
}

static bool have_all_ended(const struct job *job)
{
	return summaries_count_ranks(job) >= job_expected_ranks(job).count;
}

/* Only this process of the job polls, and ever more slowly. */
static void wait_for_others(const struct job *job, uint64_t limit_ns)
{
	uint64_t start = clock_monotonic_ns();

	while (!have_all_ended(job)) {
		uint64_t waited = clock_monotonic_ns() - start;
		uint64_t pause = FIRST_PAUSE_NS + waited / 8;

		if (waited >= limit_ns ||
		    (waited >= START_WAIT_NS &&
		     summaries_count_ranks(job) >= job_started_ranks(job).count))
			return;
		pause = pause < LONGEST_PAUSE_NS ? pause : LONGEST_PAUSE_NS;
		if (!pause_for(pause < limit_ns - waited ? pause : limit_ns - waited))
			return;
	}
}

static bool report(const struct job *job, const struct options *options)
{
	mkdir(job_path(job, JOB_REPORTED_MARK), 0700);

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
		exit(report(job, options) ? EXIT_SUCCESS : EXIT_FAILURE);
	}
	return child < 0 ? report(job, options) : waitpid(child, &status, 0) == child && !status;
}

static bool may_report_though_failed(const struct job *job, const struct options *options)
{
	return job->size <= LARGEST_JOB_TO_REPORT_FAILED && !options_needing_trace(options) &&
	       !has_mark(job, REPORTER_MARK) && have_all_ended(job);
}

/* A rank that failed never waits,
 * since its peers may be blocked until the launcher learns of it. */
static bool finish(const struct job *job, const struct description *rank,
		   const struct options *options)
{
	bool was_last = node_leave(job, options);

	if (!rank->exit_status) {
		if (!take_mark(job, REPORTER_MARK))
			return true;
		if (options->analysis)
			wait_for_others(job, options->job_wait_ns);
		return report_in_child(job, options, 0);
	}
	if (was_last && may_report_though_failed(job, options) && take_mark(job, REPORTER_MARK))
		return report_in_child(job, options, SECONDS_TO_REPORT_FAILED);
	if (!has_mark(job, JOB_REPORTED_MARK) && take_mark(job, ABORT_MARK))
		say("rank %u ended with status %d; if no report follows, use: iprof -r %s",
		    rank->rank, rank->exit_status, job->directory);
	return true;
}

/* The other ranks would wait in MPI_Init for good. */
static void end_job_if_refused(int status, void *unused)
{
	(void)unused;
	if (status == EXIT_USAGE && !has_run)
		raise(SIGKILL);
}

static void warn_of_ranks_past_the_end(const struct membership *me, const struct options *options,
				       const struct rank_set *traced)
{
	struct rank_set listed = { 0 };

	if (options->traced_ranks && rank_set_parse(&listed, options->traced_ranks, MAX_RANKS) &&
	    listed.count > traced->count)
		say("--traced-ranks %s: the job has only ranks 0-%u", options->traced_ranks,
		    me->size - 1);
}

int rank_profile(const struct membership *me, const struct options *options)
{
	if (me->needs_signal)
		on_exit(end_job_if_refused, NULL);

	struct launch launch = record_prepare(options);
	struct rank_set traced = traced_ranks(me, options);

	/* One rank is enough to find out early that a report could not be written. */
	if (me->rank == rank_set_next(&traced, 0)) {
		outputs_close(outputs_open(options));
		warn_of_ranks_past_the_end(me, options, &traced);
	}

	struct job job = meeting_join(me, options);

	node_enter(&job, me);
	atexit(node_abandon);

	struct recording recording =
		record(&launch, options,
		       &(struct record_request){ .directory = job_rank_directory(&job, me->rank),
						 .is_rank = true,
						 .rank = me->rank,
						 .job_size = me->size });
	struct run run = recording_run(&recording);

	has_run = true;
	if (options->call_stacks || options->sample_hz)
		analysis_measure(&run, NULL);
	if (has_mark(&job, JOB_REPORTED_MARK) && take_mark(&job, LATE_MARK))
		say("rank %u ended after the report; for all that is there now, use: iprof -r %s",
		    me->rank, job.directory);

	bool reported = finish(&job, &run.description, options);

	interrupts_repeat_sigint(run.description.signal);
	if (run.description.exit_status)
		return run.description.exit_status;
	return reported && recording.saved ? EXIT_SUCCESS : EXIT_FAILURE;
}
