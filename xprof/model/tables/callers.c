#include "xprof/model/tables/callers.h"

#include <string.h>

#include "xprof/base/display.h"
#include "xprof/model/tables/places.h"
#include "xprof/model/tables/tally.h"

#define NAMES_SHOWN 5
#define CALLERS_SHOWN 5

/* For allocations, bytes take the place of nanoseconds. */
enum { CALLS, NS, NS_OF_NAME, NOT_FREED, CELLS };

/* The rows of a name stay together. */
static int by_falling_time(const void *left, const void *right)
{
	const struct row *a = left;
	const struct row *b = right;
	int by_name =
		COMPARE(b->cells[NS_OF_NAME], a->cells[NS_OF_NAME]) ?: strcmp(a->name, b->name);

	return by_name ?: COMPARE(b->cells[NS], a->cells[NS]) ?: COMPARE(a->stack->id, b->stack->id);
}

/* `known` has the cells of each key's row. The first stack of a key stands for all. */
static void add_by_key(struct table *table, struct index *known, const struct index_key *key,
		       const struct row *added)
{
	uint64_t **cells = index_get(known, key);

	if (!*cells) {
		struct row *row = table_append(table, added->name);

		row->stack = added->stack;
		row->texts = added->texts;
		*cells = row->cells;
	}
	cells_merge(table->kind, *cells, added->cells);
}

/* The rows of the name that `first` has. Stacks that differ only in hidden frames become one. */
static struct table short_stacks_of(const struct table *table, const struct row **first,
				    long max_name_size)
{
	struct table merged = table_start(table->kind);
	struct index known = { .value_size = sizeof(uint64_t *) };
	struct caller_tree tree = { 0 };
	const struct row *end = *first;

	while (end < table->rows.items + table->rows.count && !strcmp(end->name, (*first)->name))
		caller_tree_add(&tree, end++->stack);
	for (; *first < end; ++*first) {
		struct row row = **first;
		const char **text = allocate(sizeof(*text));

		*text = caller_tree_text(&tree, row.stack, max_name_size);
		row.texts = text;
		add_by_key(&merged, &known, TEXT_KEY(*text), &row);
	}
	table_sort(&merged);
	return merged;
}

static void add_costliest(struct table *few, const struct table *callers, long max_name_size)
{
	size_t count = callers->rows.count;

	for (size_t i = 0; i < count && i <= CALLERS_SHOWN; i++) {
		const struct row *caller = &callers->rows.items[i];
		struct row *row =
			table_append(few, i ? "" : display_name(caller->name, max_name_size));
		size_t merged = i < CALLERS_SHOWN ? 1 : count - i;
		const char **text = allocate(sizeof(*text));

		*text = merged > 1 ? format_text("(%zu more)", merged) : caller->texts[0];
		row->texts = text;
		while (merged--)
			row_merge(few->kind, row, caller++);
	}
}

static struct table costliest_few(const struct table *table, long max_name_size)
{
	struct table few = table_start(table->kind);
	const struct row *next = table->rows.items;

	for (int names = 0; names < NAMES_SHOWN && next < table->rows.items + table->rows.count;
	     names++) {
		struct table callers = short_stacks_of(table, &next, max_name_size);

		add_costliest(&few, &callers, max_name_size);
	}
	return few;
}

static uint64_t time_of_name(UNUSED const struct table *table, const struct row *row)
{
	return row->cells[NS_OF_NAME];
}

COLUMN(calls, "call", "Calls", UNIT_COUNT, MERGE_SUM, CALLS, .csv_name = "calls");
COLUMN(own_time, "time", "Time", UNIT_NS, MERGE_SUM, NS, .csv_name = "total");
COLUMN(name_time, NULL, NULL, UNIT_NS, MERGE_MAX, NS_OF_NAME);
COLUMN(share, NULL, "Time(%)", UNIT_SHARE, MERGE_NONE, NS, .divisor = time_of_name);
COLUMN(caller_text, NULL, "Caller", UNIT_TEXT, MERGE_NONE, 0);

COLUMN(own_bytes, "bytes", "Allocated", UNIT_BYTES, MERGE_SUM, NS, .csv_name = "total");
COLUMN(not_freed, "not_freed", "Never freed", UNIT_BYTES, MERGE_SUM, NOT_FREED);

#define CALLERS_OF(section, what)                                                              \
	{                                                                                      \
		.name = (section), .title = "Callers of the costliest " what, .unit = UNIT_NS, \
		.cell_count = CELLS, .columns = COLUMNS(&calls, &own_time, &name_time),        \
		.text_columns = COLUMNS(&own_time, &share, &calls, &caller_text),              \
		.json_group = "callers", .csv_name = section "_callers", .is_by_stack = true,  \
		.lacks_total = true, .order = by_falling_time, .abridge = costliest_few,       \
	}

static const struct table_kind kinds[] = {
	[SECTION_HOST] = CALLERS_OF("host", "submissions and waits"),
	[SECTION_DEVICE] = CALLERS_OF("device", "device work"),
	[SECTION_TRAFFIC] = { .name = "memory",
			      .title = "Callers of the largest allocations",
			      .unit = UNIT_BYTES,
			      .cell_count = CELLS,
			      .columns = COLUMNS(&calls, &own_bytes, &name_time, &not_freed),
			      .text_columns = COLUMNS(&own_bytes, &not_freed, &calls, &caller_text),
			      .json_group = "callers",
			      .csv_name = "memory_callers",
			      .is_by_stack = true,
			      .lacks_total = true,
			      .order = by_falling_time,
			      .abridge = costliest_few },
};

static struct table callers_table(const struct run *run, backend_list shown, enum section section)
{
	struct table table = table_start(&kinds[section]);
	struct index known = { .value_size = sizeof(uint64_t *) };
	struct table names = table_start(table.kind);

	FOR_EACH (caller, run->callers) {
		if (caller->section != section || !caller->calls ||
		    !backends_find(shown, caller->backend))
			continue;

		struct row row = { .name = tally_row_name(caller->name),
				   .cells = (uint64_t[CELLS]){ caller->calls, caller->total, 0,
							       caller->not_freed },
				   .stack = stacks_find(run->stacks, caller->stack) };

		add_by_key(&table, &known, INDEX_KEY(row.name, caller->stack), &row);
		table_add(&names, row.name, row.cells);
	}
	FOR_EACH (row, table.rows)
		row->cells[NS_OF_NAME] = table_row(&names, row->name)->cells[NS];
	table_sort(&table);
	return table;
}

void callers_add_tables(table_list *tables, const struct run *run, backend_list shown)
{
	for (enum section section = 0; section < COUNT_OF(kinds); section++) {
		struct table table = callers_table(run, shown, section);

		if (table.rows.count)
			ARRAY_APPEND(*tables, table);
	}
}
