#include "xprof/record/ranks/node.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "xprof/base/files.h"
#include "xprof/base/paths.h"
#include "xprof/model/measures/measures.h"
#include "xprof/model/summary/summary.h"

/* A rank's mark is named by its number, and has this ending until the rank leaves. */
#define RUNNING ".running"
#define LAUNCHES "launch"

static const char *directory;
static const char *mark;
static pid_t mark_owner; /* its helpers, which are forks, may exit while the rank runs on */

static const char *directory_in(const struct job *job)
{
	char *name = keep_text(host_name());

	for (char *slash; (slash = strchr(name, '/'));)
		*slash = '_';
	return job_path(job, format_text(JOB_NODES_DIRECTORY "/on-%s", name));
}

static const char *launch_mark(const struct job *job, const struct membership *self)
{
	return format_text("%s/" LAUNCHES "/%016" PRIx64, directory_in(job),
			   content_hash(self->launch, strlen(self->launch)));
}

bool node_has_other_launch(const struct job *job, const struct membership *self)
{
	const char *launches = format_text("%s/" LAUNCHES, directory_in(job));

	return self->launch && !access(launches, F_OK) &&
	       !directory_is_empty(launches, basename(launch_mark(job, self)));
}

void node_enter(const struct job *job, const struct membership *self)
{
	directory = directory_in(job);
	mark = format_text("%s/%u", directory, self->rank);
	mark_owner = getpid();
	directory_make(self->launch ? launch_mark(job, self) : directory, 0700);
	if (!file_create(format_text("%s" RUNNING, mark), "", 0))
		fail(EXIT_USAGE, "cannot prepare the run in '%s': %s", job->directory,
		     strerror(errno));
}

const char *node_sampler_lock(void)
{
	return format_text("%s/sampler", directory);
}

void node_abandon(void)
{
	if (mark && getpid() == mark_owner)
		unlink(format_text("%s" RUNNING, mark));
}

/* Two ranks may both be last. Each takes those whose marks it removes. */
static struct rank_set take_ranks_if_all_have_left(void)
{
	DIR *marks = opendir(directory);
	struct rank_set left = { 0 };
	struct rank_set taken = { 0 };
	bool is_any_running = false;
	uint32_t number;

	for (const struct dirent *entry; marks && !is_any_running && (entry = readdir(marks));) {
		const char *ending = rank_read(entry->d_name, &number);

		is_any_running = ending && ending[0];
		if (ending)
			rank_set_add(&left, number);
	}
	if (marks)
		closedir(marks);
	FOR_EACH_RANK (rank, &left)
		if (!is_any_running && !unlink(format_text("%s/%u", directory, rank)))
			rank_set_add(&taken, rank);
	return taken;
}

/* A summary has no stacks, and cannot follow a run that still changes. */
static bool can_be_summed_up(const struct run *run, const struct merge *merge)
{
	const struct description *description = &run->description;

	return description->ended && !description->left_running && !description->call_stacks &&
	       !description->sample_hz &&
	       (!merge->ranks.count ||
		!strcmp(backends_names(description->backends), backends_names(merge->shown)));
}

static bool merge_ranks(struct merge *merge, const struct job *job, const struct rank_set *ranks,
			const struct view *view)
{
	FOR_EACH_RANK (rank, ranks) {
		const char *problem;
		struct run *run = run_open(job_rank_directory(job, rank), &problem);

		if (!run)
			return false;
		if (!merge->ranks.count)
			merge->shown = run->description.backends;
		if (!can_be_summed_up(run, merge))
			return false;
		measure_run(run);
		merge_rank(merge, run, &(struct view){ .kernel_verbose = view->kernel_verbose });
		if (run->damage.count)
			return false;
	}
	return true;
}

bool node_leave(const struct job *job, const struct view *view)
{
	rename(format_text("%s" RUNNING, mark), mark);

	struct rank_set ranks = take_ranks_if_all_have_left();
	struct merge merge = merge_start((backend_list){ 0 });

	if (!ranks.count)
		return false;
	if (!summary_write(job, &ranks, merge_ranks(&merge, job, &ranks, view) ? &merge : NULL,
			   host_name(), view))
		say("cannot write the summary of %s in '%s': %s", rank_set_text(&ranks),
		    job->directory, strerror(errno));
	return true;
}
