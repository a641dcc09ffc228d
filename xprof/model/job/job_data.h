/*
 * What reports are made of: a job of 1 to N ranks. A single run is a job of one.
 *
 * Ranks are read one at a time, added to the totals and freed, so memory follows the number of
 * different rows and not of ranks. Those that a node's summary covers are not opened at all.
 */
#pragma once

#include "xprof/model/summary/merge.h"
#include "xprof/model/tables/sensors.h"
#include "xprof/store/job/job.h"

struct job_reading {
	backend_list shown;
	const struct view *view;
	const struct scope *filter; /* of device work and ranges, or NULL */
	struct window_request window;
	bool needs_trace;
	bool opens_each_rank; /* even those that a summary covers */
};

struct job_data {
	/* A single run itself. For ranks, a run with the description of the lowest that has one,
	 * which gains the stacks, callers, device time and damage of all. */
	struct run *whole;
	bool is_single;
	struct job stored; /* unless it is single */

	/* From job_data_begin() on. */
	struct job_reading reading;
	uint64_t start_ns; /* the time of day at which the first rank's trace starts */

	/* From job_data_end() on. */
	struct tally tally;
	struct table memory; /* see tables/memory.h */
	struct table labelled_memory;
	struct sensor_tables sampled;
	struct notes notes;
	struct merge merge; /* unless it is single */
	struct rank_set missing;

	struct rank_set expected, unread, unended;
	uint32_t next_rank;
	struct index places; /* of the whole's callers and measures */
	ARRAY(struct run *) kept;
};

/* Of a run's directory or a job's. NULL, with a problem, if it is neither. */
struct job_data *job_data_open(const char *directory, const char **problem);
/* The job takes over the run. */
struct job_data *job_data_of_run(struct run *run);
void job_data_free(struct job_data *job);
bool job_data_has_trace(const struct job_data *job);

/* Returns NULL, or why a single run's trace cannot be opened. For a rank, that is only damage. */
const char *job_data_begin(struct job_data *job, const struct job_reading *reading);
/* The next that must be read itself, with only its description; or NULL. */
struct run *job_data_next_rank(struct job_data *job);
/* Once it is measured. This may free it. */
void job_data_add_rank(struct job_data *job, struct run *run);
void job_data_end(struct job_data *job);
