#include "xprof/model/tables/labelled_memory.h"

#include <string.h>

#include "xprof/base/display.h"
#include "xprof/model/tables/tally.h"

#define LABELS_SHOWN 20

enum { ALLOCATIONS, BYTES, PEAK, CELLS };

static int by_falling_peak(const void *left, const void *right)
{
	const struct row *a = left;
	const struct row *b = right;

	return COMPARE(b->cells[PEAK], a->cells[PEAK]) ?: strcmp(a->name, b->name);
}

static struct table largest_few(const struct table *table, long max_name_size)
{
	struct table few = table_start(table->kind);

	for (size_t i = 0; i < table->rows.count; i++) {
		const struct row *row = &table->rows.items[i];

		if (i < LABELS_SHOWN)
			table_append(&few, display_name(row->name, max_name_size));
		else if (i == LABELS_SHOWN)
			table_append(&few, format_text("(%zu more)", table->rows.count - i));
		row_merge(few.kind, &few.rows.items[few.rows.count - 1], row);
	}
	return few;
}

COLUMN(allocations, "call", "Calls", UNIT_COUNT, MERGE_SUM, ALLOCATIONS, .csv_name = "calls");
COLUMN(bytes, "bytes", "Allocated", UNIT_BYTES, MERGE_SUM, BYTES, .csv_name = "total");
/* That of one process. */
COLUMN(peak, "peak", "Peak", UNIT_BYTES, MERGE_MAX, PEAK, .csv_name = "max");

const struct table_kind labelled_memory_kind = {
	.name = "allocations",
	.title = "Allocations by label",
	.unit = UNIT_BYTES,
	.cell_count = CELLS,
	.columns = COLUMNS(&allocations, &bytes, &peak),
	.text_columns = COLUMNS(&peak, &bytes, &allocations),
	.number = 115,
	.lacks_total = true,
	.order = by_falling_peak,
	.abridge = largest_few,
};

struct table labelled_memory_table(const struct run *run, backend_list shown)
{
	struct table table = table_start(&labelled_memory_kind);

	FOR_EACH (each, run->labelled_memory)
		if (each->allocations && backends_shown(shown, each->backend))
			table_add(&table, tally_row_name(each->name),
				  (uint64_t[CELLS]){ each->allocations, each->bytes, each->peak });
	table_sort(&table);
	return table;
}
