#include "xprof/model/tables/selection.h"

#include <string.h>

#include "xprof/model/tables/kinds.h"

static int by_falling(unsigned cell, const struct row *a, const struct row *b)
{
	return COMPARE(b->cells[cell], a->cells[cell])
		       ?: COMPARE(b->cells[CELL_TOTAL], a->cells[CELL_TOTAL]) ?: rows_by_name(a, b);
}

static int by_calls(const void *left, const void *right)
{
	return by_falling(CELL_CALLS, left, right);
}

static int by_max(const void *left, const void *right)
{
	return by_falling(CELL_MAX, left, right);
}

static void keep_top(struct table *selected, size_t top)
{
	size_t count = selected->rows.count;
	struct row *others = table_append(selected, format_text("(%zu others)", count - top));

	for (size_t i = top; i < count; i++)
		row_merge(selected->kind, others, &selected->rows.items[i]);
	/* Its ranks' totals are not known, since each row keeps only their least and greatest. */
	others->cells[CELL_RANKS] = 0;
	selected->rows.items[top] = *others;
	selected->rows.count = top + 1;
}

struct table table_selected(const struct table *table, const struct view *view)
{
	static int (*const orders[])(const void *, const void *) = {
		[SORT_BY_CALLS] = by_calls, [SORT_BY_MAX] = by_max, [SORT_BY_NAME] = rows_by_name
	};
	struct table selected = *table;

	selected.shows_statistics = view->statistics;
	if (!kind_is_of_measures(table->kind) || (!view->top && view->sort == SORT_BY_TIME))
		return selected;
	selected.rows.count = 0;
	FOR_EACH (row, table->rows)
		ARRAY_APPEND(selected.rows, *row);
	if (orders[view->sort])
		ARRAY_SORT(selected.rows, orders[view->sort]);
	if (view->top && selected.rows.count > view->top)
		keep_top(&selected, view->top);
	return selected;
}
