#include "xprof/model/tables/table.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "xprof/base/display.h"

static struct row empty_row(const struct table_kind *kind, const char *name)
{
	return (struct row){ .name = name, .cells = allocate(kind->cell_count * sizeof(uint64_t)) };
}

struct table table_start(const struct table_kind *kind)
{
	return (struct table){ .kind = kind,
			       .total = empty_row(kind, "Total"),
			       .backends = "",
			       .row_places = { .value_size = sizeof(size_t) } };
}

struct row *table_append(struct table *table, const char *name)
{
	ARRAY_APPEND(table->rows, empty_row(table->kind, name));
	return &table->rows.items[table->rows.count - 1];
}

struct row *table_row(struct table *table, const char *name)
{
	size_t next = table->next_row;

	if (next < table->rows.count && !strcmp(table->rows.items[next].name, name))
		return &table->rows.items[table->next_row++];

	/* Counted from 1, so that a new name has 0. */
	size_t *place = index_get(&table->row_places, TEXT_KEY(name));

	if (!*place || !table->rows.items) {
		table_append(table, keep_text(name));
		*place = table->rows.count;
	}
	table->next_row = *place;
	return &table->rows.items[*place - 1];
}

void table_add(struct table *table, const char *name, const uint64_t *cells)
{
	cells_merge(table->kind, table_row(table, name)->cells, cells);
	cells_merge(table->kind, table->total.cells, cells);
}

int rows_by_name(const void *left, const void *right)
{
	return strcmp(((const struct row *)left)->name, ((const struct row *)right)->name);
}

void table_sort(struct table *table)
{
	if (table->kind->order)
		ARRAY_SORT(table->rows, table->kind->order);
}

static bool has_value(const struct table_kind *kind, const struct column *column,
		      const uint64_t *cells)
{
	return column->has_value ? column->has_value(cells) : cells[kind->columns.items[0]->cell];
}

/* For the rules that choose one of two cells. */
static bool is_preferred(const struct column *column, const uint64_t *cells, const uint64_t *sum)
{
	unsigned cell = column->cell;

	if (column->rule == MERGE_RANK_OF_MAX && cells[cell - 1] != sum[cell - 1])
		return cells[cell - 1] > sum[cell - 1];
	return column->rule == MERGE_MAX ? cells[cell] > sum[cell] : cells[cell] < sum[cell];
}

void cells_merge(const struct table_kind *kind, uint64_t *sum, const uint64_t *cells)
{
	for (size_t i = kind->columns.count; i-- > 0;) {
		const struct column *column = kind->columns.items[i];

		if (column->rule == MERGE_SUM)
			sum[column->cell] += cells[column->cell];
		else if (column->rule == MERGE_REAL_SUM)
			sum[column->cell] = cell_of_real(real_of_cell(sum[column->cell]) +
							 real_of_cell(cells[column->cell]));
		else if (column->rule != MERGE_NONE &&
			 (is_preferred(column, cells, sum) || !has_value(kind, column, sum)) &&
			 has_value(kind, column, cells))
			sum[column->cell] = cells[column->cell];
	}
}

void row_merge(const struct table_kind *kind, struct row *sum, const struct row *row)
{
	cells_merge(kind, sum->cells, row->cells);
	FOR_EACH (error, row->errors)
		errors_add(&sum->errors, *error);
	distribution_merge(&sum->distribution, &row->distribution);
}

enum unit column_unit(const struct column *column, const struct table *table)
{
	return column->unit == UNIT_OF_TABLE ? table->kind->unit : column->unit;
}

bool column_applies(const struct column *column, const struct table *table, const struct row *row)
{
	return !column->applies || column->applies(table, row);
}

uint64_t column_value(const struct column *column, const struct table *table, const struct row *row)
{
	return column->derive ? column->derive(table, row) : row->cells[column->cell];
}

uint64_t column_integer(const struct column *column, const struct table *table,
			const struct row *row)
{
	uint64_t divisor = column->divisor ? column->divisor(table, row) : 1;

	return divisor ? column_value(column, table, row) / divisor : 0;
}

const char *column_text(const struct column *column, const struct row *row)
{
	if (column->derive_text)
		return column->derive_text(row);
	return row->texts ? row->texts[column->cell] : NULL;
}

const char *unit_display(enum unit unit, uint64_t value, uint64_t divisor)
{
	if (unit == UNIT_SHARE)
		return display_share((double)value, (double)divisor);
	if (!divisor)
		return "";
	if (unit == UNIT_NS)
		return display_time((double)value / (double)divisor);
	if (unit == UNIT_BYTES)
		return display_bytes((double)value / (double)divisor);
	if (unit == UNIT_BYTES_PER_SECOND)
		return format_text("%s/s", display_bytes((double)value / (double)divisor));
	return format_text("%" PRIu64, value / divisor);
}
