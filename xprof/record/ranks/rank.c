#include "xprof/record/ranks/rank.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "xprof/base/interrupts.h"
#include "xprof/base/waiting.h"
#include "xprof/model/measures/measures.h"
#include "xprof/record/ranks/node.h"
#include "xprof/record/ranks/rendezvous.h"
#include "xprof/store/job/summary_file.h"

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

static bool has_run;

static struct rank_set traced_ranks(const struct membership *self,
				    const struct record_settings *settings)
{
	struct rank_set traced = { 0 };

	rank_set_parse(&traced, settings->traced_ranks ? settings->traced_ranks : "0",
		       self->size ? self->size : MAX_RANKS);
	return traced;
}

void rank_become_application_if_untraced(const struct membership *self,
					 const struct record_settings *settings)
{
	struct rank_set traced = traced_ranks(self, settings);

	if (!settings->traced_ranks || rank_set_has(&traced, self->rank))
		return;
	if (!traced.count && self->size == 1)
		fail(EXIT_USAGE, "--traced-ranks %s: this is no job, or one of rank 0 alone",
		     settings->traced_ranks);
	if (!traced.count)
		fail(EXIT_USAGE, "--traced-ranks %s: the job has only ranks 0-%u",
		     settings->traced_ranks, self->size - 1);
	execvp(settings->command[0], settings->command);
	fail(errno == ENOENT ? EXIT_NOT_FOUND : EXIT_NOT_EXECUTABLE, "cannot run '%s': %s",
	     settings->command[0], strerror(errno));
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

/* The other ranks would wait in MPI_Init for good. */
static void end_job_if_refused(int status, UNUSED void *unused)
{
	if (status == EXIT_USAGE && !has_run)
		raise(SIGKILL);
}

void rank_prepare(const struct membership *self)
{
	if (self->needs_signal)
		on_exit(end_job_if_refused, NULL);
}

bool rank_is_lowest_traced(const struct membership *self, const struct record_settings *settings)
{
	struct rank_set traced = traced_ranks(self, settings);

	return self->rank == rank_set_next(&traced, 0);
}

static void warn_of_ranks_past_the_end(const struct membership *self,
				       const struct record_settings *settings)
{
	struct rank_set listed = { 0 };

	if (settings->traced_ranks && rank_set_parse(&listed, settings->traced_ranks, MAX_RANKS) &&
	    listed.count > traced_ranks(self, settings).count)
		say("--traced-ranks %s: the job has only ranks 0-%u", settings->traced_ranks,
		    self->size - 1);
}

struct recording rank_record(struct job *job, const struct membership *self, struct launch *launch)
{
	const struct record_settings *settings = launch->settings;

	if (rank_is_lowest_traced(self, settings))
		warn_of_ranks_past_the_end(self, settings);
	*job = rendezvous_join(self, settings);
	node_enter(job, self);
	atexit(node_abandon);
	launch->node_lock = node_sampler_lock();

	struct recording recording = record_begin(
		launch, &(struct record_request){ .directory = job_rank_directory(job, self->rank),
						  .is_rank = true,
						  .rank = self->rank,
						  .job_size = self->size });

	record_run(&recording, launch);

	struct run run = recording_run(&recording);

	has_run = true;
	if (settings->call_stacks || settings->sample_hz)
		measure_run(&run);
	if (has_mark(job, JOB_REPORTED_MARK) && take_mark(job, LATE_MARK))
		say("rank %u ended after the report; for all that is there now, use: iprof -r %s",
		    self->rank, job->directory);
	return recording;
}

static bool may_report_though_failed(const struct job *job)
{
	return job->size <= LARGEST_JOB_TO_REPORT_FAILED && !has_mark(job, REPORTER_MARK) &&
	       have_all_ended(job);
}

/* A rank that failed never waits,
 * since its peers may be blocked until the launcher learns of it. */
bool rank_leave(const struct job *job, const struct description *rank,
		const struct report_plan *plan)
{
	bool was_last = node_leave(job, plan->view);

	if (!rank->exit_status) {
		if (!take_mark(job, REPORTER_MARK))
			return false;
		if (plan->wait_ns)
			wait_for_others(job, plan->wait_ns);
		return true;
	}
	if (was_last && plan->is_quick && may_report_though_failed(job) &&
	    take_mark(job, REPORTER_MARK))
		return true;
	if (!has_mark(job, JOB_REPORTED_MARK) && take_mark(job, ABORT_MARK))
		say("rank %u ended with status %d; if no report follows, use: iprof -r %s",
		    rank->rank, rank->exit_status, job->directory);
	return false;
}

void rank_mark_reported(const struct job *job)
{
	mkdir(job_path(job, JOB_REPORTED_MARK), 0700);
}
