/* A run's totals as plain numbers, which is all that a saved tally has too. Runs are compared, and
 * held against limits, in this form. It keeps no pointer into the job. */
#pragma once

#include "xprof/model/job/job_data.h"

#define NO_FIGURE UINT64_MAX

struct snapshot_row {
	const char *name;
	uint64_t *figures; /* one for each column of the kind */
};

struct snapshot_table {
	const struct table_kind *kind;
	int level;
	const char *backends; /* NULL if they are not known */
	ARRAY(struct snapshot_row) rows;
	struct snapshot_row total;
	struct index places; /* of the rows, from 1 */
};

enum fact {
	FACT_WALL_TIME,
	FACT_RECORDED_TIME,
	FACT_PROCESSES,
	FACT_UNTIMED_COMMANDS,
	FACT_PEAK_MEMORY,
	FACT_ALLOCATIONS,
	FACT_NOT_FREED,
	FACT_COUNT
};

/* Where the tally's JSON has each. */
extern const struct fact_key {
	const char *object, *name;
} fact_keys[FACT_COUNT];

/* What two runs should have in common. */
enum setting {
	SETTING_COMMAND,
	SETTING_SCOPE,
	SETTING_MODE,
	SETTING_TIMING,
	SETTING_BACKENDS,
	SETTING_COUNT
};

struct snapshot {
	const char *name; /* its directory or file */
	ARRAY(struct snapshot_table *) tables;
	uint64_t facts[FACT_COUNT];
	const char *settings[SETTING_COUNT]; /* all NULL if they are not known */
	uint64_t ranks;
	uint64_t exit_status;
	bool is_complete;
	bool is_saved_tally;
};

/* After job_data_end(). The tables of an extended tally are added up. */
const struct snapshot *snapshot_of(const struct job_data *job);
/* Of what -j printed. NULL, with a problem, if the file is no such tally. */
const struct snapshot *snapshot_read(const char *path, const char **problem);
/* With kernels by name alone, as without -k. */
const struct snapshot *snapshot_without_shapes(const struct snapshot *snapshot);
bool snapshot_has_shapes(const struct snapshot *snapshot);

/* These return NULL if there is none, also when they are given NULL. */
struct snapshot_table *snapshot_find_table(const struct snapshot *snapshot,
					   const struct table_kind *kind, int level);
const struct snapshot_row *snapshot_find_row(const struct snapshot_table *table, const char *name);
/* By the column's name in JSON. NO_FIGURE if there is none, or no row. */
uint64_t snapshot_figure(const struct table_kind *kind, const struct snapshot_row *row,
			 const char *name);
bool column_is_figure(const struct column *column);

/* For making one. A row is added to one of its name, with the figures that can be added up. */
struct snapshot *snapshot_start(const char *name);
struct snapshot_table *snapshot_table(struct snapshot *snapshot, const struct table_kind *kind,
				      int level);
void snapshot_add_row(struct snapshot_table *table, const char *name, const uint64_t *figures);
void snapshot_add_total(struct snapshot_table *table, const uint64_t *figures);
