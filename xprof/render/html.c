#include "xprof/render/html.h"

#include <inttypes.h>
#include <string.h>

#include "xprof/base/display.h"
#include "xprof/model/tables/statistics.h"
#include "xprof/render/markup.h"
#include "xprof/render/text.h"

static const char *unit_name(enum unit unit)
{
	switch (unit) {
	case UNIT_NS:
		return "ns";
	case UNIT_BYTES:
		return "bytes";
	case UNIT_BYTES_PER_SECOND:
		return "rate";
	case UNIT_SHARE:
		return "share";
	case UNIT_TEXT:
		return "text";
	default:
		return "count";
	}
}

/* A table of calls is named by its backends alone, each as "BACKEND_" and its title. */
static const char *title_of(const struct table *table)
{
	const char *title = table->kind->title;
	const char *gap = strstr(title, "{}");
	const char *backends = NULL;

	if (!gap)
		return title;
	for (char *rest = keep_text(table->backends), *each; (each = strsep(&rest, ","));)
		backends =
			join_text(backends, ", ", strchr(each, '_') ? strchr(each, '_') + 1 : each);
	return format_text("%.*s%s%s", (int)(gap - title), title, backends,
			   strcmp(title, "{}") ? gap + 2 : " calls");
}

static const char *origin_of(const struct table *table)
{
	const struct thread *thread = table->thread;
	const char *text = "";

	if (thread && table->ranks)
		text = format_text("rank %u", thread->process->rank);
	if (thread)
		text = join_text(text, ", ",
				 format_text("process %u, thread %s", thread->process->pid,
					     table->thread_name
						     ?: thread->tid ? format_text("%u", thread->tid)
								    : "(others)"));
	else if (table->threads > 1)
		text = display_count(table->threads, "thread", "threads");
	if (table->device)
		text = join_text(text, ", ", table->device->name);
	FOR_EACH (fact, table->facts)
		if (fact->suffix)
			text = join_text(text, ", ",
					 format_text("%" PRIu64 " %s", fact->value, fact->suffix));
	return text;
}

static json_t *cell_to_json(const struct column *column, const struct table *table,
			    const struct row *row, long name_size)
{
	enum unit unit = column_unit(column, table);

	if (!column_applies(column, table, row) ||
	    (column->is_blank_in_total && row == &table->total))
		return json_null();
	if (unit == UNIT_TEXT)
		return markup_string(column_text(column, row) ?: "", name_size);
	if (column->has_value && !column->has_value(row->cells))
		return json_null();

	uint64_t value = column_value(column, table, row);
	uint64_t divisor = column->divisor	? column->divisor(table, row)
			   : unit == UNIT_SHARE ? column_value(column, table, &table->total)
						: 1;

	if (divisor == 1)
		return markup_number(value);
	return divisor ? json_real((double)value / (double)divisor) : json_null();
}

static json_t *row_to_json(const struct table *table, column_list columns, const struct row *row,
			   long name_size)
{
	json_t *object =
		json_pack("{so s[]}", "name", markup_string(row->name, name_size), "cells");
	const char *remark =
		table->kind->remark ? table->kind->remark(table, row, name_size) : NULL;

	FOR_EACH (column, columns)
		json_array_append_new(json_object_get(object, "cells"),
				      cell_to_json(*column, table, row, name_size));
	if (remark)
		json_object_set_new(object, "remark", markup_string(remark, 4 * name_size));
	if (row->distribution.bins.count && row_has_distribution(row))
		FOR_EACH (bin, row->distribution.bins)
			json_array_append_new(json_member(object, "bins", json_array),
					      json_pack("[oo]", markup_number(bin->value),
							markup_number(bin->count)));
	return object;
}

json_t *html_table(const struct table *table, size_t max_rows, long name_size)
{
	struct table shown = *table;

	shown.shows_statistics = true;

	column_list columns = text_columns(&shown);
	size_t count = shown.rows.count < max_rows ? shown.rows.count : max_rows;
	json_t *object = json_pack(
		"{so so s[] s[]}", "title", markup_string(title_of(table), name_size), "detail",
		markup_string(origin_of(table), 4 * name_size), "columns", "rows");

	FOR_EACH (column, columns)
		json_array_append_new(json_object_get(object, "columns"),
				      json_pack("{ss ss}", "title", (*column)->title, "unit",
						unit_name(column_unit(*column, table))));
	for (size_t i = 0; i < count; i++)
		json_array_append_new(
			json_object_get(object, "rows"),
			row_to_json(&shown, columns, &shown.rows.items[i], name_size));
	if (!table->kind->lacks_total)
		json_object_set_new(object, "total",
				    row_to_json(&shown, columns, &shown.total, name_size));
	json_set_number(object, "rowsLeftOut", shown.rows.count - count);
	return object;
}
