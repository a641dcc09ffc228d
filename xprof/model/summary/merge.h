/* The tallies and notes of ranks, added up.
 * Unless it is extended, its size follows the number of different rows, and not of ranks. */
#pragma once

#include "xprof/model/notes/notes.h"
#include "xprof/model/tables/tally.h"

#define DIFFERENT_IN_RANKS UINT64_MAX

/* Summaries store these in this order. */
struct job_totals {
	uint64_t wall_ns, exit_status; /* the greatest */
	uint64_t processes, untimed_commands, lost_records, toggle_starts, toggle_stops;
	uint64_t is_incomplete;
	uint64_t dropped_notes;
	uint64_t command, settings; /* a hash, or DIFFERENT_IN_RANKS */
	uint64_t recorded_ns;	    /* the greatest */
	uint64_t hashing_ns;	    /* likewise */
};

/* The members from `ranks` to `notes` are the result. */
struct merge {
	backend_list shown;
	struct rank_set ranks;
	uint64_t hosts;
	struct job_totals totals;
	table_list tables;
	struct notes notes;

	table_list threads_tables; /* of an extended tally, which are not added up */
	struct index tables_of_hosts;
	uint64_t *tables_of_host; /* a bit for each that has counted the current host */
};

struct merge merge_start(backend_list shown);

/* What follows is from this host. Texts are copied if they are kept. */
void merge_host(struct merge *merge, const char *hostname);
void merge_totals(struct merge *merge, const struct job_totals *totals);
/* With its total and its rows. Returns the sum, which is valid until the next table is merged. */
struct table *merge_table(struct merge *merge, const struct table *table);
/* Returns the ranks that have the note, for the caller to add to; NULL if there are too many. */
struct rank_set *merge_note(struct merge *merge, const struct note *note);
void merge_notes_of_rank(struct merge *merge, const struct notes *notes, uint32_t rank);
/* All of the above for one rank, whose measures are read. */
void merge_rank(struct merge *merge, const struct run *run, const struct view *view);

/* The tables that have a title, in their order. Nothing may be merged afterwards. */
struct tally merge_tally(const struct merge *merge);
/* One that has none. */
struct table merge_table_of(const struct merge *merge, const struct table_kind *kind);
/* Adds the notes, each with its ranks. */
void merge_give_notes(const struct merge *merge, struct notes *notes);
