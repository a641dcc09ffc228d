#include "xprof/model/compare/diff.h"

#include <inttypes.h>
#include <string.h>

#include "xprof/base/display.h"
#include "xprof/model/compare/metrics.h"
#include "xprof/model/compare/noise.h"

/* They differ by at most one in so many. */
#define SIMILAR_COUNTS 10

enum {
	TEXT_BASE,
	TEXT_RUN,
	TEXT_CHANGE,
	TEXT_PERCENT,
	TEXT_BASE_CALLS,
	TEXT_CALLS,
	TEXT_REMARK,
	TEXT_VERDICT,
	TEXTS
};

static const struct {
	const char *name, *remark;
} verdicts[] = {
	[VERDICT_CHANGED] = { "changed", "" },
	[VERDICT_SAME] = { "same", "" },
	[VERDICT_NEW] = { "new", "new" },
	[VERDICT_GONE] = { "gone", "gone" },
	[VERDICT_NOISE] = { "noise", "within noise" },
	[VERDICT_ONE_CALL] = { "one-call", "one call" },
};

static uint64_t distance(uint64_t a, uint64_t b)
{
	return a > b ? a - b : b - a;
}

static uint64_t change_in(const struct row *row, unsigned base_cell, unsigned cell)
{
	return distance(row->cells[base_cell], row->cells[cell]);
}

static int compare_calls(const struct row *a, const struct row *b)
{
	return COMPARE(change_in(b, DIFF_BASE_CALLS, DIFF_CALLS),
		       change_in(a, DIFF_BASE_CALLS, DIFF_CALLS));
}

static int by_falling_change(const void *a, const void *b)
{
	return COMPARE(change_in(b, DIFF_BASE_TOTAL, DIFF_TOTAL),
		       change_in(a, DIFF_BASE_TOTAL, DIFF_TOTAL))
		       ?: compare_calls(a, b) ?: rows_by_name(a, b);
}

static int by_change_of_calls(const void *a, const void *b)
{
	return compare_calls(a, b) ?: by_falling_change(a, b);
}

static int by_change_of_max(const void *left, const void *right)
{
	const struct row *a = left;
	const struct row *b = right;

	return COMPARE(b->cells[DIFF_CHANGE_OF_MAX], a->cells[DIFF_CHANGE_OF_MAX])
		       ?: by_falling_change(a, b);
}

static struct table without_unchanged(const struct table *table, long max_name_size)
{
	struct table shorter = *table;

	shorter.rows = (__typeof__(shorter.rows)){ 0 };
	FOR_EACH (each, table->rows) {
		struct row row = *each;

		if (row.cells[DIFF_VERDICT] == VERDICT_SAME)
			continue;
		row.name = display_name(row.name, max_name_size);
		ARRAY_APPEND(shorter.rows, row);
	}

	size_t unchanged = table->rows.count - shorter.rows.count;

	if (unchanged)
		table_append(&shorter, format_text("(%zu unchanged)", unchanged));
	return shorter;
}

COLUMN(base_calls, "base_calls", NULL, UNIT_COUNT, MERGE_NONE, DIFF_BASE_CALLS);
COLUMN(calls, "calls", NULL, UNIT_COUNT, MERGE_NONE, DIFF_CALLS);
COLUMN(base_total, "base_total", NULL, UNIT_OF_TABLE, MERGE_NONE, DIFF_BASE_TOTAL);
COLUMN(total, "total", NULL, UNIT_OF_TABLE, MERGE_NONE, DIFF_TOTAL);
COLUMN(verdict_name, "change", NULL, UNIT_TEXT, MERGE_NONE, TEXT_VERDICT);

#define SHOWN(variable, title, text) COLUMN(variable, NULL, title, UNIT_TEXT, MERGE_NONE, text)

SHOWN(shown_base, "Base", TEXT_BASE);
SHOWN(shown_run, "This", TEXT_RUN);
SHOWN(shown_change, "Change", TEXT_CHANGE);
SHOWN(shown_percent, "Change(%)", TEXT_PERCENT);
SHOWN(shown_base_calls, "Base calls", TEXT_BASE_CALLS);
SHOWN(shown_calls, "Calls", TEXT_CALLS);
SHOWN(remark, "Remark", TEXT_REMARK);

#define CHANGE &shown_base, &shown_run, &shown_change, &shown_percent

static const struct table_kind whole_kind = {
	.name = "whole",
	.title = "Whole run",
	.cell_count = DIFF_CELLS,
	.columns = COLUMNS(&base_total, &total, &verdict_name),
	.text_columns = COLUMNS(CHANGE, &remark),
	.lacks_total = true,
};

/* It takes its name, title and unit from the table that is compared. */
static const struct table_kind section_kind = {
	.cell_count = DIFF_CELLS,
	.columns = COLUMNS(&base_calls, &calls, &base_total, &total, &verdict_name),
	.text_columns = COLUMNS(CHANGE, &shown_base_calls, &shown_calls, &remark),
	.order = by_falling_change,
	.abridge = without_unchanged,
};

static const struct columns counts_only = COLUMNS(&shown_base_calls, &shown_calls, &remark);

static const char *shown(enum unit unit, uint64_t value)
{
	return value == NO_FIGURE ? "" : unit_display(unit, value, 1);
}

static uint64_t or_zero(uint64_t value)
{
	return value == NO_FIGURE ? 0 : value;
}

/* Returns the row's texts. */
static const char **set_change(struct row *row, enum unit unit, uint64_t before, uint64_t after,
			       enum verdict verdict)
{
	const char **texts = allocate(TEXTS * sizeof(*texts));
	uint64_t change = distance(or_zero(before), or_zero(after));
	const char *sign = or_zero(after) > or_zero(before) ? "+" : "-";

	row->cells[DIFF_BASE_TOTAL] = or_zero(before);
	row->cells[DIFF_TOTAL] = or_zero(after);
	row->cells[DIFF_VERDICT] = verdict;
	row->texts = texts;
	texts[TEXT_BASE] = shown(unit, before);
	texts[TEXT_RUN] = shown(unit, after);
	texts[TEXT_CHANGE] = change ? format_text("%s%s", sign, shown(unit, change)) : "0";
	texts[TEXT_PERCENT] =
		change && or_zero(before) && after != NO_FIGURE
			? format_text("%s%s", sign, display_share((double)change, (double)before))
			: "";
	texts[TEXT_REMARK] = verdicts[verdict].remark;
	texts[TEXT_VERDICT] = verdicts[verdict].name;
	return texts;
}

static enum verdict verdict_on(uint64_t before, uint64_t after)
{
	if (before == after)
		return VERDICT_SAME;
	return before == NO_FIGURE  ? VERDICT_NEW
	       : after == NO_FIGURE ? VERDICT_GONE
				    : VERDICT_CHANGED;
}

/* A row whose count has changed has changed, whatever its time did. */
static void compare_rows(struct row *row, const struct table_kind *kind,
			 const struct snapshot_row *base, const struct snapshot_row *run,
			 double variance)
{
	uint64_t counts[] = { snapshot_figure(kind, base, "call"),
			      snapshot_figure(kind, run, "call") };
	uint64_t totals[] = { snapshot_figure(kind, base, "time"),
			      snapshot_figure(kind, run, "time") };
	uint64_t failed[] = { or_zero(snapshot_figure(kind, base, "error")),
			      or_zero(snapshot_figure(kind, run, "error")) };
	enum verdict verdict = verdict_on(counts[0], counts[1]);

	if (verdict == VERDICT_SAME && failed[0] != failed[1])
		verdict = VERDICT_CHANGED;
	else if (verdict == VERDICT_SAME && totals[0] != totals[1])
		verdict = kind->unit != UNIT_NS				   ? VERDICT_CHANGED
			  : counts[0] - failed[0] == 1			   ? VERDICT_ONE_CALL
			  : noise_explains(variance, totals[0], totals[1]) ? VERDICT_NOISE
									   : VERDICT_CHANGED;

	const char **texts = set_change(row, kind->unit, totals[0], totals[1], verdict);

	row->cells[DIFF_BASE_CALLS] = or_zero(counts[0]);
	row->cells[DIFF_CALLS] = or_zero(counts[1]);
	row->cells[DIFF_CHANGE_OF_MAX] = distance(or_zero(snapshot_figure(kind, base, "max")),
						  or_zero(snapshot_figure(kind, run, "max")));
	texts[TEXT_BASE_CALLS] = shown(UNIT_COUNT, counts[0]);
	texts[TEXT_CALLS] = shown(UNIT_COUNT, counts[1]);
	if (verdict == VERDICT_CHANGED && kind->unit == UNIT_NS && variance > 0 &&
	    distance(counts[0], counts[1]) <= counts[0] / SIMILAR_COUNTS &&
	    noise_explains(variance, totals[0], totals[1]))
		texts[TEXT_REMARK] = "time within noise";
	if (failed[0] != failed[1] && verdict == VERDICT_CHANGED)
		texts[TEXT_REMARK] = format_text("%" PRIu64 " failed, %" PRIu64 " in the base",
						 failed[1], failed[0]);
}

static struct table keep_top(const struct table *table, size_t top)
{
	struct table shorter = *table;
	uint64_t rest[DIFF_CELLS] = { 0 };
	size_t changed = 0;

	shorter.rows = (__typeof__(shorter.rows)){ 0 };
	FOR_EACH (row, table->rows) {
		if (row->cells[DIFF_VERDICT] == VERDICT_SAME || ++changed <= top)
			ARRAY_APPEND(shorter.rows, *row);
		else
			for (size_t i = 0; i < DIFF_VERDICT; i++)
				rest[i] += row->cells[i];
	}
	if (changed <= top)
		return shorter;

	struct row *others = table_append(
		&shorter, format_text("(%s)", display_count(changed - top, "other", "others")));
	const char **texts = set_change(others, table->kind->unit, rest[DIFF_BASE_TOTAL],
					rest[DIFF_TOTAL], VERDICT_CHANGED);

	texts[TEXT_BASE_CALLS] = shown(UNIT_COUNT, rest[DIFF_BASE_CALLS]);
	texts[TEXT_CALLS] = shown(UNIT_COUNT, rest[DIFF_CALLS]);
	return shorter;
}

struct table diff_selected(const struct table *table, const struct view *view)
{
	static int (*const orders[])(const void *, const void *) = {
		[SORT_BY_TIME] = by_falling_change,
		[SORT_BY_CALLS] = by_change_of_calls,
		[SORT_BY_MAX] = by_change_of_max,
		[SORT_BY_NAME] = rows_by_name,
	};
	struct table sorted = *table;

	if (table->kind == &whole_kind)
		return sorted;
	sorted.rows = (__typeof__(sorted.rows)){ 0 };
	FOR_EACH (row, table->rows)
		ARRAY_APPEND(sorted.rows, *row);
	ARRAY_SORT(sorted.rows, orders[view->sort]);
	return view->top ? keep_top(&sorted, view->top) : sorted;
}

static struct table start_table(const struct table_pair *pair)
{
	struct table_kind *kind = memcpy(allocate(sizeof(*kind)), &section_kind, sizeof(*kind));
	const struct snapshot_table *either = pair->run ? pair->run : pair->base;
	struct table table = table_start(kind);

	kind->name = pair->kind->name;
	kind->title = pair->kind->title;
	kind->unit = pair->kind->unit;
	kind->has_levels = pair->kind->has_levels;
	if (snapshot_figure(pair->kind, &either->total, "time") == NO_FIGURE)
		kind->text_columns = counts_only;
	table.level = pair->level;
	table.backends = either->backends ?: format_text("Backends of level %d", pair->level);
	return table;
}

/* Adds to the variance of the section's time. */
static struct table compare_tables(const struct table_pair *pair, double *section_variance)
{
	struct table table = start_table(pair);
	double sum = 0;

	for (size_t i = 0; pair->run && i < pair->run->rows.count; i++) {
		const struct snapshot_row *row = &pair->run->rows.items[i];
		const struct snapshot_row *base = snapshot_find_row(pair->base, row->name);
		double variance = noise_variance(pair->kind, base, row);

		compare_rows(table_append(&table, row->name), pair->kind, base, row, variance);
		sum += variance;
	}
	for (size_t i = 0; pair->base && i < pair->base->rows.count; i++) {
		const struct snapshot_row *base = &pair->base->rows.items[i];

		if (!snapshot_find_row(pair->run, base->name))
			compare_rows(table_append(&table, base->name), pair->kind, base, NULL, 0);
	}
	compare_rows(&table.total, pair->kind, pair->base ? &pair->base->total : NULL,
		     pair->run ? &pair->run->total : NULL, sum);
	table_sort(&table);
	*section_variance += sum;
	return table;
}

static void compare_wholes(struct table *table, const struct diff *diff, const double *variances)
{
	for (const struct metric *metric = metrics; metric < metrics + metric_count; metric++) {
		uint64_t before = metric_measure(metric, NULL, diff->base).value;
		uint64_t after = metric_measure(metric, NULL, diff->run).value;
		enum verdict verdict = verdict_on(before, after);

		/* A fact that one run lacks was not measured there, which is no change. */
		if (metric->column ? before == NO_FIGURE && after == NO_FIGURE
				   : before == NO_FIGURE || after == NO_FIGURE)
			continue;
		if (verdict == VERDICT_CHANGED && metric->column && metric->unit == UNIT_NS &&
		    noise_explains(variances[metric->section], before, after))
			verdict = VERDICT_NOISE;
		set_change(table_append(table, metric->title), metric->unit, before, after,
			   verdict);
	}
}

static int in_tally_order(const void *left, const void *right)
{
	const struct table_pair *a = left;
	const struct table_pair *b = right;

	return COMPARE(a->kind->number, b->kind->number) ?: COMPARE(b->level, a->level);
}

static void pair_tables(struct diff *diff)
{
	FOR_EACH (each, diff->run->tables)
		ARRAY_APPEND(diff->pairs,
			     (struct table_pair){
				     (*each)->kind, (*each)->level,
				     snapshot_find_table(diff->base, (*each)->kind, (*each)->level),
				     *each });
	FOR_EACH (each, diff->base->tables)
		if (!snapshot_find_table(diff->run, (*each)->kind, (*each)->level))
			ARRAY_APPEND(
				diff->pairs,
				(struct table_pair){ (*each)->kind, (*each)->level, *each, NULL });
	ARRAY_SORT(diff->pairs, in_tally_order);
}

struct diff diff_make(const struct snapshot *base, const struct snapshot *run)
{
	bool both_have_shapes = snapshot_has_shapes(base) && snapshot_has_shapes(run);
	struct diff diff = { .base = both_have_shapes ? base : snapshot_without_shapes(base),
			     .run = both_have_shapes ? run : snapshot_without_shapes(run),
			     .notes = diff_notes(base, run) };
	double variances[SECTION_COUNT] = { 0 };

	pair_tables(&diff);
	ARRAY_APPEND(diff.tables, table_start(&whole_kind));
	FOR_EACH (pair, diff.pairs)
		ARRAY_APPEND(diff.tables, compare_tables(pair, &variances[pair->kind->number]));
	compare_wholes(diff.tables.items, &diff, variances);
	return diff;
}
