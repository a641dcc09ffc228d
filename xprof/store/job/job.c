#include "xprof/store/job/job.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#include "utils/format/control.h"
#include "utils/format/packets.h"
#include "utils/format/switch_log.h"
#include "xprof/base/files.h"
#include "xprof/base/json_files.h"
#include "xprof/base/memory.h"
#include "xprof/store/run/run.h"
#include "xprof/store/run/sensor_format.h"

const char *job_path(const struct job *job, const char *name)
{
	return format_text("%s/%s", job->directory, name);
}

const char *job_rank_directory(const struct job *job, uint32_t rank)
{
	return format_text("%s/" JOB_RANKS_DIRECTORY "/%u", job->directory, rank);
}

bool job_is_in(const char *directory)
{
	return !access(format_text("%s/" JOB_DESCRIPTION_FILE, directory), F_OK);
}

static bool is_stored_name(const char *name)
{
	static const char *const names[] = {
		RUN_DESCRIPTION_FILE, RUN_CONTROL_FILE,	   RUN_COUNTERS_DIRECTORY,
		RUN_SCHEMA_FILE,      RUN_TRACE_DIRECTORY, RUN_STACKS_FILE,
		RUN_SAMPLES_FILE,     RUN_SWITCH_LOG_FILE, JOB_DESCRIPTION_FILE,
		JOB_RANKS_DIRECTORY,  JOB_NODES_DIRECTORY, JOB_SUMMARIES_DIRECTORY,
		JOB_REPORTED_MARK,    RUN_SENSORS_FILE,	   RUN_READINGS_FILE,
	};

	for (size_t i = 0; i < COUNT_OF(names); i++)
		if (!strcmp(name, names[i]))
			return true;
	return false;
}

static bool has_entry(const char *directory, const char *name)
{
	return !access(format_text("%s/%s", directory, name), F_OK);
}

/* One name is not enough, since a user's own report may well be called run.json or job.json. */
static bool holds_run_or_job(const char *directory)
{
	int of_run = has_entry(directory, RUN_DESCRIPTION_FILE) +
		     has_entry(directory, RUN_CONTROL_FILE) +
		     has_entry(directory, RUN_COUNTERS_DIRECTORY);

	return of_run > 1 ||
	       (job_is_in(directory) && (has_entry(directory, JOB_RANKS_DIRECTORY) ||
					 has_entry(directory, JOB_SUMMARIES_DIRECTORY)));
}

const char *stored_run_that_owns(const char *path)
{
	char *directory = keep_text(path);

	for (char *slash; (slash = strrchr(directory, '/'));) {
		*slash = '\0';
		if (is_stored_name(slash + 1) && holds_run_or_job(directory))
			return directory;
	}
	return NULL;
}

/* Unlike a rename, a link does not replace what another job has put there. */
const char *job_describe(const struct job *job)
{
	uint64_t unique = (uint64_t)getpid();

	(void)!getrandom(&unique, sizeof(unique), GRND_NONBLOCK);

	json_t *root = json_pack("{si ss ss si ss*}", "format", FORMAT_VERSION, "key", job->key,
				 "launcher", job->launcher, "size", (int)job->size, "traced_ranks",
				 job->traced);
	const char *text = json_description_text(root);
	const char *draft = job_path(
		job, format_text("." JOB_DESCRIPTION_FILE "-%llx", (unsigned long long)unique));
	bool is_there = file_create(draft, text, strlen(text)) &&
			(!link(draft, job_path(job, JOB_DESCRIPTION_FILE)) || errno == EEXIST);
	const char *problem = is_there ? NULL : strerror(errno);

	unlink(draft);
	return problem;
}

static const char *from_json(struct job *job, json_t *root)
{
	json_int_t size;

	if (json_unpack(root, "{ss ss sI s?s}", "key", &job->key, "launcher", &job->launcher,
			"size", &size, "traced_ranks", &job->traced) ||
	    size < 0 || size > MAX_RANKS ||
	    (job->traced && !rank_set_parse(&(struct rank_set){ 0 }, job->traced, 0)))
		return "a value is missing or of the wrong type";
	job->size = (uint32_t)size;
	job->key = keep_text(job->key);
	job->launcher = keep_text(job->launcher);
	job->traced = job->traced ? keep_text(job->traced) : NULL;
	return NULL;
}

const char *job_read(struct job *job, const char *directory)
{
	struct job read = { .directory = directory };
	const char *problem;
	json_t *root = json_read_description(job_path(&read, JOB_DESCRIPTION_FILE), &problem);

	*job = (struct job){ .directory = directory, .key = "", .launcher = "" };
	if (root)
		problem = from_json(&read, root);
	json_decref(root);
	if (!problem)
		*job = read;
	return problem;
}

/* Not "3.bak" or "03", nor a plain file, nor a number beyond the job's size. */
static bool is_rank_directory(const struct job *job, const struct dirent *entry, uint32_t *rank)
{
	const char *end = rank_read(entry->d_name, rank);
	struct stat status;

	if (!end || *end || (entry->d_name[0] == '0' && entry->d_name[1]) ||
	    (job->size && *rank >= job->size))
		return false;
	return entry->d_type == DT_DIR ||
	       (!stat(job_rank_directory(job, *rank), &status) && S_ISDIR(status.st_mode));
}

struct rank_set job_started_ranks(const struct job *job)
{
	DIR *directory = opendir(job_path(job, JOB_RANKS_DIRECTORY));
	struct rank_set started = { 0 };
	uint32_t rank;

	for (const struct dirent *entry; directory && (entry = readdir(directory));)
		if (is_rank_directory(job, entry, &rank))
			rank_set_add(&started, rank);
	if (directory)
		closedir(directory);
	return started;
}

struct rank_set job_expected_ranks(const struct job *job)
{
	struct rank_set expected = { 0 };
	uint32_t size = job->size;

	if (!size) {
		struct rank_set started = job_started_ranks(job);

		FOR_EACH_RANK (rank, &started)
			size = rank + 1;
	}
	rank_set_parse(&expected, job->traced ? job->traced : format_text("0-%u", MAX_RANKS - 1),
		       size);
	return expected;
}
