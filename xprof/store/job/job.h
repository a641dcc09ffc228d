/* A job's directory: job.json, and a run for each rank. */
#pragma once

#include "xprof/base/rank_set.h"

#define JOB_DESCRIPTION_FILE "job.json"
#define JOB_RANKS_DIRECTORY "ranks"
#define JOB_NODES_DIRECTORY "nodes"
#define JOB_SUMMARIES_DIRECTORY "summaries"
#define JOB_REPORTED_MARK "reported"

struct job {
	const char *directory;
	const char *key; /* tells it from other jobs */
	const char *launcher;
	uint32_t size;	    /* 0 if it is not known */
	const char *traced; /* the list of --traced-ranks, or NULL for all */
};

/* Both return NULL, or what went wrong. The first leaves alone a file that is there. */
const char *job_describe(const struct job *job);
const char *job_read(struct job *job, const char *directory);

bool job_is_in(const char *directory);
/* The directory of the run or job that has, or may come to have, a file of this absolute path; or
 * NULL. Files of other names may be kept in a run. */
const char *stored_run_that_owns(const char *path);
const char *job_path(const struct job *job, const char *name);
const char *job_rank_directory(const struct job *job, uint32_t rank);

struct rank_set job_started_ranks(const struct job *job);
/* Those that should have a run. If the size is unknown, that is up to the highest that has one. */
struct rank_set job_expected_ranks(const struct job *job);
