#include "xprof/model/tables/merge.h"

#include <stdlib.h>
#include <string.h>

#include "xprof/base/files.h"

#define MAX_NOTES 40
/* As many as a word has bits. Each section has one, or one for each level. */
#define MAX_TABLES 64

struct merge merge_start(backend_list shown)
{
	return (struct merge){ .shown = shown,
			       .tables_of_hosts = { .value_size = 2 * sizeof(uint64_t) } };
}

static uint64_t greater(uint64_t a, uint64_t b)
{
	return a > b ? a : b;
}

void merge_host(struct merge *merge, const char *hostname)
{
	uint64_t *host =
		index_get(&merge->tables_of_hosts, &(struct index_key){ .text = hostname });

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

	sum->wall_ns = greater(sum->wall_ns, totals->wall_ns);
	sum->recorded_ns = greater(sum->recorded_ns, totals->recorded_ns);
	sum->exit_status = greater(sum->exit_status, totals->exit_status);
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

static void add_row(struct row *sum, const struct row *row)
{
	struct spread *spread = &sum->spread;

	if (!spread->ranks || row->spread.min < spread->min)
		spread->min = row->spread.min;
	if (!spread->ranks || row->spread.max > spread->max ||
	    (row->spread.max == spread->max && row->spread.max_rank < spread->max_rank)) {
		spread->max = row->spread.max;
		spread->max_rank = row->spread.max_rank;
	}
	spread->ranks += row->spread.ranks;
	statistics_merge(&sum->statistics, &row->statistics);
	sum->device_ns += row->device_ns;
	sum->process_device_ns += row->process_device_ns;
	sum->is_started |= row->is_started;
	for (int i = 0; i < DIRECTION_COUNT; i++)
		sum->by_direction[i] += row->by_direction[i];
}

static const char *titles_of_both(const struct merge *merge, const char *first, const char *second)
{
	const char *both = format_text(",%s,%s,", first, second);
	const char *titles = "";

	FOR_EACH (backend, merge->shown)
		if (strstr(both, format_text(",BACKEND_%s,", backend->title)))
			titles = format_text("%s%sBACKEND_%s", titles, titles[0] ? "," : "",
					     backend->title);
	return titles;
}

static struct merged_table *table_like(struct merge *merge, const struct table *like)
{
	FOR_EACH (each, merge->tables)
		if (each->table.section == like->section && each->table.level == like->level)
			return each;
	ARRAY_APPEND(merge->tables, (struct merged_table){ { .section = like->section,
							     .level = like->level,
							     .backends = keep_text(like->backends),
							     .total = { .name = "Total" } },
							   { .value_size = sizeof(size_t) } });
	return &merge->tables.items[merge->tables.count - 1];
}

void merge_table(struct merge *merge, const struct table *table)
{
	merge->table = table_like(merge, table);
	merge->next_row = 0;

	struct table *sum = &merge->table->table;
	uint64_t bit = 1ull << (merge->table - merge->tables.items) % MAX_TABLES;

	if (strcmp(sum->backends, table->backends) != 0)
		sum->backends = titles_of_both(merge, sum->backends, table->backends);
	sum->hosts += !(*merge->tables_of_host & bit);
	*merge->tables_of_host |= bit;
	sum->processes += table->processes;
	sum->threads += table->threads;
	sum->devices += table->devices;
	sum->subdevices += table->subdevices;
	sum->has_device_time |= table->has_device_time;
	add_row(&sum->total, &table->total);
}

static size_t place_of_row(struct merged_table *merged, const char *name)
{
	size_t *place = index_get(&merged->row_places, &(struct index_key){ .text = name });

	if (!*place || !merged->table.rows.items) {
		ARRAY_APPEND(merged->table.rows, (struct row){ .name = keep_text(name) });
		*place = merged->table.rows.count;
	}
	return *place - 1;
}

void merge_row(struct merge *merge, const struct row *row)
{
	struct table *table = &merge->table->table;
	size_t place = merge->next_row;

	if (place >= table->rows.count || strcmp(table->rows.items[place].name, row->name) != 0)
		place = place_of_row(merge->table, row->name);
	add_row(&table->rows.items[place], row);
	merge->next_row = place + 1;
}

void merge_error(struct merge *merge, struct error error)
{
	struct table *table = &merge->table->table;

	errors_add(&table->rows.items[merge->next_row - 1].errors, error);
	errors_add(&table->total.errors, error);
}

void merge_device_model(struct merge *merge, const struct device_model *model)
{
	FOR_EACH (sum, merge->device_models)
		if (!strcmp(sum->name, model->name)) {
			statistics_merge(&sum->busy, &model->busy);
			sum->busy_is_upper_bound |= model->busy_is_upper_bound;
			return;
		}
	ARRAY_APPEND(merge->device_models,
		     (struct device_model){ keep_text(model->name), model->busy,
					    model->busy_is_upper_bound });
}

struct rank_set *merge_note(struct merge *merge, const char *code, const char *line)
{
	FOR_EACH (note, merge->notes)
		if (!strcmp(note->line, line))
			return &note->ranks;
	if (merge->notes.count == MAX_NOTES) {
		merge->totals.dropped_notes++;
		return NULL;
	}
	ARRAY_APPEND(merge->notes,
		     (struct merged_note){ .code = keep_text(code), .line = keep_text(line) });
	return &merge->notes.items[merge->notes.count - 1].ranks;
}

static struct row of_one_rank(struct row row, uint32_t rank)
{
	row.spread = (struct spread){ 1, row.statistics.total, row.statistics.total, rank };
	return row;
}

static void merge_tables_of_rank(struct merge *merge, const struct tally *tally, uint32_t rank)
{
	FOR_EACH (each, tally->tables) {
		struct table table = *each;

		table.total = of_one_rank(table.total, rank);
		merge_table(merge, &table);
		FOR_EACH (row, table.rows) {
			struct row one = of_one_rank(*row, rank);

			merge_row(merge, &one);
			FOR_EACH (error, row->errors)
				merge_error(merge, *error);
		}
	}
}

static uint64_t hash_of_command(const struct description *description)
{
	uint64_t hash = 0;

	FOR_EACH (word, description->command)
		hash = hash * 31 + content_hash(*word, strlen(*word));
	return hash;
}

static uint64_t hash_of_settings(const struct description *description)
{
	const char *text = format_text("%d %d %s", description->mode, description->device_timing,
				       description->scope ? description->scope : "");

	return content_hash(text, strlen(text));
}

struct tally merge_rank(struct merge *merge, const struct run *run, const struct view *view)
{
	const struct description *description = &run->description;
	struct tally tally = tally_build(run, merge->shown, view);
	struct notes notes = notes_gather(run, &tally);

	if (description->exit_status && !description->signal)
		note(&notes, "exit-status",
		     format_text("the application exited with status %d",
				 description->exit_status));
	rank_set_add(&merge->ranks, description->rank);
	merge_host(merge, description->hostname);
	merge_totals(merge, &(struct job_totals){ .wall_ns = run->wall_ns,
						  .recorded_ns = run->recorded_ns,
						  .exit_status = (uint64_t)description->exit_status,
						  .processes = tally.processes,
						  .untimed_commands = tally.untimed_commands,
						  .lost_records = run->lost_records +
								  description->discarded_events,
						  .toggle_starts = run->toggle_starts,
						  .toggle_stops = run->toggle_stops,
						  .command = hash_of_command(description),
						  .settings = hash_of_settings(description),
						  .is_incomplete = !notes.complete });
	if (!view->extended)
		merge_tables_of_rank(merge, &tally, description->rank);
	FOR_EACH (device, run->devices) {
		uint64_t busy = (*device)->busy_ns;

		merge_device_model(merge, &(struct device_model){ (*device)->name,
								  { 1, 0, busy, busy, busy },
								  (*device)->busy_is_upper_bound });
	}
	FOR_EACH (each, notes.all) {
		struct rank_set *ranks = merge_note(merge, each->code, each->line);

		if (ranks)
			rank_set_add(ranks, description->rank);
	}
	return tally;
}

/* A rank that lacks a row has spent nothing on it. */
static void count_absent_ranks(struct row *row, uint64_t ranks)
{
	if (row->spread.ranks < ranks)
		row->spread.min = 0;
}

struct tally merge_tally(const struct merge *merge)
{
	struct tally tally = { .processes = merge->totals.processes,
			       .untimed_commands = merge->totals.untimed_commands };

	FOR_EACH (each, merge->tables) {
		struct table table = each->table;

		table.ranks = merge->ranks.count;
		count_absent_ranks(&table.total, table.ranks);
		FOR_EACH (row, table.rows)
			count_absent_ranks(row, table.ranks);
		table_sort_rows(&table);
		ARRAY_APPEND(tally.tables, table);
	}
	return tally;
}

/* Summaries come in no order. Notes of one rank keep theirs, which is that of their addresses. */
static int by_lowest_rank(const void *left, const void *right)
{
	const struct merged_note *a = *(const struct merged_note *const *)left;
	const struct merged_note *b = *(const struct merged_note *const *)right;
	int order = COMPARE(rank_set_next(&a->ranks, 0), rank_set_next(&b->ranks, 0));

	return order ? order : COMPARE(a, b);
}

void merge_give_notes(const struct merge *merge, struct notes *notes)
{
	const struct merged_note *sorted[MAX_NOTES];

	for (size_t i = 0; i < merge->notes.count; i++)
		sorted[i] = &merge->notes.items[i];
	qsort(sorted, merge->notes.count, sizeof(const struct merged_note *), by_lowest_rank);
	notes->complete &= !merge->totals.is_incomplete;
	for (size_t i = 0; i < merge->notes.count; i++) {
		const char *line = sorted[i]->line;
		const char *colon = strstr(line, ": ");
		int label = colon ? (int)(colon + 2 - line) : 0;

		ARRAY_APPEND(notes->all,
			     (struct note){
				     sorted[i]->code,
				     format_text("%.*s%s%s: %s", label, line,
						 sorted[i]->ranks.count > 1 ? "each of " : "",
						 rank_set_text(&sorted[i]->ranks), line + label) });
	}
	if (merge->totals.command == DIFFERENT_IN_RANKS)
		note(notes, "different-commands",
		     "the ranks did not all have the same command line");
	if (merge->totals.settings == DIFFERENT_IN_RANKS)
		note(notes, "different-options",
		     "the ranks were not all recorded with the same options, which may look like imbalance");
	if (merge->totals.dropped_notes)
		note(notes, "more-notes",
		     format_text(
			     "%s not shown; iprof -r on a directory under ranks/ gives a rank's own",
			     counted(merge->totals.dropped_notes, "more note is",
				     "more notes are")));
}
