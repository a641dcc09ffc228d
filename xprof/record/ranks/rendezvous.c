#include "xprof/record/ranks/rendezvous.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "xprof/base/files.h"
#include "xprof/base/paths.h"
#include "xprof/record/launch/run_directory.h"
#include "xprof/record/ranks/node.h"

#define LINKS_DIRECTORY ".jobs"
/* No launcher starts a job's ranks so far apart, and no file server's clock is that wrong. */
#define STALE_SECONDS 600
#define LINK_TRIES 3

static const char *key_of(const struct membership *self, const struct record_settings *settings)
{
	struct rank_set traced = { 0 };

	if (settings->traced_ranks)
		rank_set_parse(&traced, settings->traced_ranks,
			       self->size ? self->size : MAX_RANKS);

	const char *text = format_text("%s\n%s\n%u\n%s", self->id_is_given ? "" : self->launcher,
				       self->id, self->size, rank_set_text(&traced));

	return format_text("%016" PRIx64, content_hash(text, strlen(text)));
}

/* The first rank describes the job. Returns NULL, or why the directory is not this job's. */
static const char *enter(const struct job *job)
{
	const char *problem = NULL;
	struct job found;

	if (!job_is_in(job->directory)) {
		if (!directory_make(job->directory, 0700) && errno != EEXIST)
			return strerror(errno);
		/* The description comes before all else but its drafts. */
		if (directory_is_empty(job->directory, "." JOB_DESCRIPTION_FILE)) {
			chmod(job->directory, 0700);
			problem = job_describe(job);
		} else if (!job_is_in(job->directory)) {
			problem = "it already exists, and iprof never overwrites";
		}
	}
	if (problem || (problem = job_read(&found, job->directory)))
		return problem;
	return strcmp(found.key, job->key) ? "it holds another job, and iprof never overwrites"
					   : NULL;
}

static bool claim_rank(const struct job *job, uint32_t rank)
{
	return directory_make(job_rank_directory(job, rank), 0700);
}

static void join_wanted(struct job *job, const struct membership *self, const char *wanted)
{
	path_refuse_if_planted("--trace-output", wanted);
	job->directory = wanted;

	const char *problem = node_has_other_launch(job, self)
				      ? "it holds another job, and iprof never overwrites"
				      : enter(job);

	if (!problem && !claim_rank(job, self->rank))
		problem = errno == EEXIST ? "it has that rank already, and iprof never overwrites"
					  : strerror(errno);
	if (problem)
		fail(EXIT_USAGE, "--trace-output: rank %u cannot use '%s': %s", self->rank, wanted,
		     problem);
}

static _Noreturn void fail_in(const char *place, const char *problem)
{
	fail(EXIT_USAGE, "cannot create a run in '%s': %s; set THAPI_HOME, or use --trace-output",
	     place, problem);
}

/* Of the ranks that offer a name, one makes the link, and all take that name. */
static const char *agree_on_directory(const char *place, const char *link)
{
	char target[PATH_MAX];

	for (int try = 0; try < LINK_TRIES; try++) {
		ssize_t length = readlink(link, target, sizeof(target) - 1);

		if (length >= 0) {
			target[length] = '\0';
			return format_text("%s/%s", place, basename(target));
		}
		if (errno != ENOENT ||
		    (!directory_make(format_text("%s/" LINKS_DIRECTORY, place), 0700) &&
		     errno != EEXIST) ||
		    (symlink(format_text("../%s", run_name_for_job()), link) && errno != EEXIST))
			break;
	}
	fail_in(place, strerror(errno));
}

/* Ids come round again, and a job that lacked a rank must not gain a later job's. */
static bool is_over(const struct job *job, const char *link, const struct membership *self)
{
	struct stat status;
	bool is_stale = !lstat(link, &status) && time(NULL) - status.st_mtime > STALE_SECONDS;

	return node_has_other_launch(job, self) || (is_stale && access(job->directory, F_OK)) ||
	       ((is_stale || !self->launch) && !access(job_path(job, JOB_REPORTED_MARK), F_OK));
}

/* Successive iprofs of one launch have the same key.
 * Each goes to the first run that lacks its rank. */
static void join_default(struct job *job, const struct membership *self)
{
	const char *place = run_default_place("--trace-output");

	path_refuse_if_planted("THAPI_HOME", place);
	path_refuse_if_planted("THAPI_HOME", format_text("%s/" LINKS_DIRECTORY, place));
	for (unsigned turn = 0;; turn++) {
		const char *link =
			format_text("%s/" LINKS_DIRECTORY "/%s-%u", place, job->key, turn);

		job->directory = agree_on_directory(place, link);
		if (is_over(job, link, self))
			continue;

		const char *problem = enter(job);

		if (problem && !job_is_in(job->directory))
			fail_in(place, problem);
		if (!problem && claim_rank(job, self->rank))
			return;
		if (!problem && errno != EEXIST)
			fail_in(place, strerror(errno));
	}
}

struct job rendezvous_join(const struct membership *self, const struct record_settings *settings)
{
	struct job job = { .key = key_of(self, settings),
			   .launcher = self->launcher,
			   .size = self->size,
			   .traced = settings->traced_ranks };

	if (settings->trace_output)
		join_wanted(&job, self, settings->trace_output);
	else
		join_default(&job, self);

	const char *absolute = path_absolute(job.directory);

	if (!absolute)
		fail(EXIT_USAGE, "cannot create a run in '%s': %s", job.directory, strerror(errno));
	job.directory = absolute;
	return job;
}
