#include "xprof/render/text.h"

#include <inttypes.h>
#include <string.h>

#include "xprof/base/display.h"

#define SEPARATOR " | "

/* Line after line. A NULL cell is left blank, separator included. */
typedef ARRAY(const char *) cell_list;

static void print_origin(const struct table *table, FILE *stream)
{
	if (table->rank)
		fprintf(stream, "Rank: %u | ", table->rank->rank);
	if (table->thread && table->ranks)
		fprintf(stream, "Rank: %u | ", table->thread->process->rank);
	if (table->thread)
		fprintf(stream, "Hostname: %s | Process: %u | Thread: %s | ",
			display_name(table->thread->process->hostname, -1),
			table->thread->process->pid,
			table->thread->tid ? format_text("%u", table->thread->tid)
					   : format_text("%" PRIu64 " others", table->threads));
	else if (table->hosts)
		fprintf(stream,
			"%" PRIu64 " Hostnames | %" PRIu64 " Processes | %" PRIu64 " Threads | ",
			table->hosts, table->processes, table->threads);

	if (table->device)
		fprintf(stream, "Device pointer: %#" PRIx64 " | Subdevice pointer: %#" PRIx64 " | ",
			table->device->handle, table->device->subdevice_handle);
	else if (table->devices)
		fprintf(stream, "%" PRIu64 " Devices | %" PRIu64 " Subdevices | ", table->devices,
			table->subdevices);
	if (table->thread_name)
		fprintf(stream, "Thread name: %s | ", display_name(table->thread_name, -1));
}

static void print_heading(const struct table *table, FILE *stream)
{
	const char *title = table->kind->title;
	const char *gap = strstr(title, "{}");

	if (gap)
		title = format_text("%.*s%s%s", (int)(gap - title), title,
				    display_name(table->backends, -1), gap + strlen("{}"));
	fprintf(stream, "%s" SEPARATOR, title);
	print_origin(table, stream);
	FOR_EACH (fact, table->facts)
		if (fact->suffix)
			fprintf(stream, "%" PRIu64 " %s" SEPARATOR, fact->value, fact->suffix);
	fputs("\n\n", stream);
}

static bool is_shown(const struct column *column, const struct table *table)
{
	if (column->is_statistic)
		return table->shows_statistics;
	return column->title && column_applies(column, table, &table->total) &&
	       (!column->omits_zero || column_value(column, table, &table->total));
}

column_list text_columns(const struct table *table)
{
	const struct table_kind *kind = table->kind;
	struct columns all = kind->text_columns.count ? kind->text_columns : kind->columns;
	column_list shown = { 0 };

	FOR_EACH (column, all)
		if (is_shown(*column, table))
			ARRAY_APPEND(shown, *column);
	return shown;
}

static const char *cell_text(const struct column *column, const struct table *table,
			     const struct row *row)
{
	enum unit unit = column_unit(column, table);
	uint64_t divisor = 1;

	if (column->is_blank_in_total && row == &table->total)
		return NULL;
	if (!column_applies(column, table, row))
		return column->is_statistic ? "" : NULL;
	if (unit == UNIT_TEXT)
		return display_name(column_text(column, row) ?: "", -1);
	if (column->has_value && !column->has_value(row->cells))
		return "";
	if (column->divisor)
		divisor = column->divisor(table, row);
	else if (unit == UNIT_SHARE)
		divisor = column_value(column, table, &table->total);
	return unit_display(unit, column_value(column, table, row), divisor);
}

static void add_line(cell_list *cells, column_list columns, const struct table *table,
		     const struct row *row, const char *shown_name)
{
	ARRAY_APPEND(*cells, shown_name);
	FOR_EACH (column, columns)
		ARRAY_APPEND(*cells, cell_text(*column, table, row));
}

static void print_aligned(const char *const *line, const size_t *widths, size_t count, FILE *stream)
{
	size_t padding = 0;

	for (size_t i = 0; i < count; i++) {
		if (!line[i]) {
			padding += widths[i] + strlen(SEPARATOR);
			continue;
		}
		padding += widths[i] - display_width(line[i]);
		fprintf(stream, "%*s%s" SEPARATOR, (int)padding, "", line[i]);
		padding = 0;
	}
}

/* Cells are aligned to the right, except for text in the last column. */
static void print_grid(cell_list cells, column_list columns, FILE *stream)
{
	size_t count = 1 + columns.count;
	bool ends_with_text = columns.count && columns.items[columns.count - 1]->unit == UNIT_TEXT;
	size_t *widths = allocate(count * sizeof(*widths));

	for (size_t i = 0; i < cells.count; i++) {
		size_t width = cells.items[i] ? display_width(cells.items[i]) : 0;

		if (width > widths[i % count])
			widths[i % count] = width;
	}
	for (const char **line = cells.items; line < cells.items + cells.count; line += count) {
		print_aligned(line, widths, count - ends_with_text, stream);
		fprintf(stream, "%s\n", ends_with_text && line[count - 1] ? line[count - 1] : "");
	}
	fputc('\n', stream);
}

static void print_remarks(const struct table *table, long max_name_size, FILE *stream)
{
	bool has_any = false;

	for (size_t i = 0; i <= table->rows.count; i++) {
		const struct row *row =
			i < table->rows.count ? &table->rows.items[i] : &table->total;
		const char *remark = table->kind->remark(table, row, max_name_size);

		if (remark)
			fprintf(stream, "%s\n", remark);
		has_any |= remark != NULL;
	}
	if (has_any)
		fputc('\n', stream);
}

static void print_whole(const struct table *table, long max_name_size, FILE *stream)
{
	column_list columns = text_columns(table);
	cell_list cells = { 0 };

	ARRAY_APPEND(cells, "Name");
	FOR_EACH (column, columns)
		ARRAY_APPEND(cells, (*column)->title);
	FOR_EACH (row, table->rows)
		add_line(&cells, columns, table, row, display_name(row->name, max_name_size));
	if (!table->kind->lacks_total)
		add_line(&cells, columns, table, &table->total, table->total.name);
	print_heading(table, stream);
	print_grid(cells, columns, stream);
	if (table->kind->remark)
		print_remarks(table, max_name_size, stream);
}

void text_print_table(const struct table *table, long max_name_size, FILE *stream)
{
	if (table->rows.count && table->kind->abridge) {
		struct table abridged = table->kind->abridge(table, max_name_size);

		print_whole(&abridged, -1, stream);
	} else if (table->rows.count) {
		print_whole(table, max_name_size, stream);
	}
}
