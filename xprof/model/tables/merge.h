/* The tallies of ranks, added up.
 * Its size follows the number of different rows, and not of ranks. */
#pragma once

#include "xprof/reports/tally/report.h"

#define DIFFERENT_IN_RANKS UINT64_MAX

struct job_totals {
	uint64_t wall_ns, exit_status; /* the greatest */
	uint64_t processes, untimed_commands, lost_records, toggle_starts, toggle_stops;
	uint64_t is_incomplete;
	uint64_t dropped_notes;
	uint64_t command, settings; /* a hash, or DIFFERENT_IN_RANKS */
	uint64_t recorded_ns;	    /* the greatest */
};

struct merged_note {
	const char *code;
	const char *line;
	struct rank_set ranks;
};

struct merged_table {
	struct table table;
	struct index row_places;
};

/* The members from `ranks` to `notes` are the result. */
struct merge {
	backend_list shown;
	struct rank_set ranks;
	uint64_t hosts;
	struct job_totals totals;
	ARRAY(struct merged_table) tables;
	device_model_list device_models;
	ARRAY(struct merged_note) notes;

	struct index tables_of_hosts;
	uint64_t *tables_of_host; /* a bit for each that has counted it */
	struct merged_table *table;
	size_t next_row; /* rows often come in one order */
};

struct merge merge_start(backend_list shown);

/* What follows is from this host. Texts are copied if they are kept. */
void merge_host(struct merge *merge, const char *hostname);
void merge_totals(struct merge *merge, const struct job_totals *totals);
/* With its total, but not its rows, which follow. */
void merge_table(struct merge *merge, const struct table *table);
void merge_row(struct merge *merge, const struct row *row);
/* To the row that was merged last, and to its table's total. */
void merge_error(struct merge *merge, struct error error);
void merge_device_model(struct merge *merge, const struct device_model *model);
/* Returns the ranks that have the note, for the caller to add to;
 * NULL if there are too many notes. */
struct rank_set *merge_note(struct merge *merge, const char *code, const char *line);

/* All of the above for one rank, whose measures are read. Returns its own tally. */
struct tally merge_rank(struct merge *merge, const struct run *run, const struct view *view);

struct tally merge_tally(const struct merge *merge);
/* Adds the notes, each with its ranks. */
void merge_give_notes(const struct merge *merge, struct notes *notes);
