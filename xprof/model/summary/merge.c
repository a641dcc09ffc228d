#include "xprof/model/summary/merge.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "xprof/model/tables/kinds.h"

#define MAX_NOTES 40
/* As many as a word has bits. Each kind has one, or one for each level. */
#define MAX_TABLES 64

struct merge merge_start(backend_list shown)
{
	return (struct merge){ .shown = shown,
			       .tables_of_hosts = { .value_size = 2 * sizeof(uint64_t) } };
}

void merge_host(struct merge *merge, const char *hostname)
{
	uint64_t *host = index_get(&merge->tables_of_hosts, TEXT_KEY(hostname));

	merge->hosts += !host[0];
	host[0] = true;
	merge->tables_of_host = &host[1];
}

static uint64_t common(uint64_t so_far, uint64_t hash)
{
	return !so_far || so_far == hash ? hash : DIFFERENT_IN_RANKS;
}

void merge_totals(struct merge *merge, const struct job_totals *totals)
{
	struct job_totals *sum = &merge->totals;

	sum->wall_ns = MAX(sum->wall_ns, totals->wall_ns);
	sum->recorded_ns = MAX(sum->recorded_ns, totals->recorded_ns);
	sum->hashing_ns = MAX(sum->hashing_ns, totals->hashing_ns);
	sum->exit_status = MAX(sum->exit_status, totals->exit_status);
	sum->processes += totals->processes;
	sum->untimed_commands += totals->untimed_commands;
	sum->lost_records += totals->lost_records;
	sum->toggle_starts += totals->toggle_starts;
	sum->toggle_stops += totals->toggle_stops;
	sum->is_incomplete |= totals->is_incomplete;
	sum->dropped_notes += totals->dropped_notes;
	sum->command = common(sum->command, totals->command);
	sum->settings = common(sum->settings, totals->settings);
}

static const char *titles_of_both(const struct merge *merge, const char *first, const char *second)
{
	const char *both = format_text(",%s,%s,", first, second);
	const char *titles = "";

	FOR_EACH (backend, merge->shown)
		if (strstr(both, format_text(",BACKEND_%s,", backend->title)))
			titles = join_text(titles, ",", format_text("BACKEND_%s", backend->title));
	return titles;
}

static struct table *table_like(struct merge *merge, const struct table *like)
{
	FOR_EACH (each, merge->tables)
		if (each->kind == like->kind && each->level == like->level)
			return each;

	struct table table = table_start(like->kind);

	table.level = like->level;
	table.backends = keep_text(like->backends);
	ARRAY_APPEND(merge->tables, table);
	return &merge->tables.items[merge->tables.count - 1];
}

struct table *merge_table(struct merge *merge, const struct table *table)
{
	struct table *sum = table_like(merge, table);
	uint64_t bit = 1ull << (sum - merge->tables.items) % MAX_TABLES;

	if (strcmp(sum->backends, table->backends) != 0)
		sum->backends = titles_of_both(merge, sum->backends, table->backends);
	sum->hosts += !(*merge->tables_of_host & bit);
	*merge->tables_of_host |= bit;
	sum->processes += table->processes;
	sum->threads += table->threads;
	sum->devices += table->devices;
	sum->subdevices += table->subdevices;
	sum->has_optional_columns |= table->has_optional_columns;
	sum->next_row = 0;
	row_merge(sum->kind, &sum->total, &table->total);
	FOR_EACH (row, table->rows)
		row_merge(sum->kind, table_row(sum, row->name), row);
	return sum;
}

struct rank_set *merge_note(struct merge *merge, const struct note *note)
{
	struct rank_set *ranks = notes_merge(&merge->notes, note, MAX_NOTES);

	merge->totals.dropped_notes += !ranks;
	return ranks;
}

void merge_notes_of_rank(struct merge *merge, const struct notes *notes, uint32_t rank)
{
	FOR_EACH (each, notes->all) {
		struct rank_set *ranks = merge_note(merge, each);

		if (ranks)
			rank_set_add(ranks, rank);
	}
}

/* Tables that tie keep their order, which is by rank. */
static int by_kind_and_level(const void *left, const void *right)
{
	const struct table *a = *(const struct table *const *)left;
	const struct table *b = *(const struct table *const *)right;

	return COMPARE(a->kind->number, b->kind->number) ?: COMPARE(b->level, a->level) ?: COMPARE(a, b);
}

struct tally merge_tally(const struct merge *merge)
{
	struct tally tally = { .processes = merge->totals.processes,
			       .untimed_commands = merge->totals.untimed_commands };
	table_list all = merge->threads_tables.count ? merge->threads_tables : merge->tables;
	ARRAY(const struct table *) sorted = { 0 };

	FOR_EACH (table, all)
		if (kind_is_of_measures(table->kind))
			ARRAY_APPEND(sorted, table);
	ARRAY_SORT(sorted, by_kind_and_level);
	FOR_EACH (each, sorted) {
		struct table table = **each;

		table.ranks = merge->ranks.count;
		table_sort(&table);
		ARRAY_APPEND(tally.tables, table);
	}
	return tally;
}

struct table merge_table_of(const struct merge *merge, const struct table_kind *kind)
{
	FOR_EACH (table, merge->tables)
		if (table->kind == kind)
			return *table;
	return table_start(kind);
}

void merge_give_notes(const struct merge *merge, struct notes *notes)
{
	notes_add_by_rank(notes, &merge->notes);
	notes->complete &= !merge->totals.is_incomplete;
	if (merge->totals.command == DIFFERENT_IN_RANKS)
		note(notes, NOTE_DIFFERENT_COMMANDS);
	if (merge->totals.settings == DIFFERENT_IN_RANKS)
		note(notes, NOTE_DIFFERENT_OPTIONS);
	if (merge->totals.dropped_notes)
		note(notes, NOTE_MORE_NOTES, NUMBER(merge->totals.dropped_notes));
}
