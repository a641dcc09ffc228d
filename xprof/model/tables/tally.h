/* A run's measures, merged into the tables that every form of the report shows. */
#pragma once

#include "xprof/model/tables/view.h"
#include "xprof/store/run/run.h"

#define COMPARE(left, right) (((left) > (right)) - ((left) < (right)))

/* Of a row's total, over a job's ranks. */
struct spread {
	uint64_t ranks; /* that have the row */
	uint64_t min, max, max_rank;
};

struct row {
	const char *name;
	struct statistics statistics;
	uint64_t by_direction[DIRECTION_COUNT]; /* the total, split */
	uint64_t device_ns;			/* of a range */
	uint64_t process_device_ns; /* of a range that is started: with other threads' work */
	bool is_started;
	error_list errors;
	struct spread spread;
};

struct table {
	enum section section;
	int level;	      /* 0 in a section that all backends share */
	const char *backends; /* "BACKEND_OPENCL" */
	/* Whose table it is, in an extended tally; else NULL. */
	const struct thread *thread;
	const char *thread_name; /* NULL if it has none */
	const struct device *device;
	uint64_t ranks; /* how many it is for; 0 outside a job */
	uint64_t hosts, processes, threads, devices, subdevices;
	ARRAY(struct row) rows; /* the largest total first */
	struct row total;
	bool has_device_time; /* for its ranges */
};

struct tally {
	ARRAY(struct table) tables;
	uint64_t processes;
	uint64_t untimed_commands;
};

struct tally tally_build(const struct run *run, backend_list shown, const struct view *view);

void table_sort_rows(struct table *table);

static inline bool table_has_spread(const struct table *table)
{
	return table->ranks && !table->thread && table->section != SECTION_MARKS;
}

/* "Total" is a table's own row, so a real name like it gains an underscore. */
const char *tally_row_name(const char *name);

static inline bool section_has_levels(enum section section)
{
	return section == SECTION_HOST || section == SECTION_TRAFFIC;
}

extern const char *const section_names[SECTION_COUNT];
extern const char *const direction_names[DIRECTION_COUNT];
