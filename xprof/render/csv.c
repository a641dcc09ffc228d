#include "xprof/render/csv.h"

#include <inttypes.h>
#include <string.h>

#include "xprof/base/escape.h"

/* What a field holds in one table's lines: a column, the row's name, or else one text for all. */
struct source {
	const struct csv_field *field;
	const struct column *column;
	bool is_name;
	const char *text;
};

typedef ARRAY(struct source) source_list;

static void print_text(const char *text, FILE *stream)
{
	text = escape_controls(text, "");

	bool quoted = strpbrk(text, ",\"");

	if (quoted)
		fputc('"', stream);
	/* A spreadsheet would take it for a formula. */
	if (text[0] && strchr("=+-@", text[0]))
		fputc('\'', stream);
	for (; *text; text++) {
		if (*text == '"')
			fputc('"', stream);
		fputc(*text, stream);
	}
	if (quoted)
		fputc('"', stream);
}

static const char *name_of(const struct column *column)
{
	return column->csv_name ? column->csv_name : column->name;
}

static const char *about_thread(const struct table *table, const char *field)
{
	const struct process *process = table->thread->process;

	if (!strcmp(field, "rank"))
		return format_text("%u", process->rank);
	if (!strcmp(field, "hostname"))
		return process->hostname;
	if (!strcmp(field, "process"))
		return format_text("%u", process->pid);
	if (!strcmp(field, "thread"))
		return format_text("%u", table->thread->tid);
	if (!strcmp(field, "device") && table->device)
		return format_text("%#" PRIx64, table->device->handle);
	if (!strcmp(field, "subdevice") && table->device)
		return format_text("%#" PRIx64, table->device->subdevice_handle);
	return NULL;
}

static const char *about_table(const struct table *table, const char *section, const char *field)
{
	if (!strcmp(field, "section"))
		return section;
	if (!strcmp(field, "level") && table->kind->has_levels)
		return format_text("%d", table->level);
	if (!strcmp(field, "unit"))
		return table->kind->unit == UNIT_BYTES ? "bytes" : "ns";
	if (!strcmp(field, "rank") && table->rank)
		return format_text("%u", table->rank->rank);
	return table->thread ? about_thread(table, field) : NULL;
}

/* For the lines of a column that has its own, or with NULL for the table's usual lines. */
static source_list sources_of(const struct table *table, const struct column *own,
			      csv_field_list fields)
{
	const struct table_kind *kind = table->kind;
	const char *section = own ? own->csv_section : kind->csv_name ? kind->csv_name : kind->name;
	source_list sources = { 0 };

	FOR_EACH (field, fields) {
		const char *text = about_table(table, section, field->name);
		struct source source = { field, NULL, !strcmp(field->name, "name"),
					 text ? text : field->absent };

		FOR_EACH (column, kind->columns)
			if ((own ? *column == own || column == kind->columns.items
				 : !(*column)->csv_section) &&
			    (*column)->name && (*column)->unit != UNIT_ERRORS &&
			    !strcmp(name_of(*column), field->name))
				source.column = *column;
		ARRAY_APPEND(sources, source);
	}
	return sources;
}

static void print_line(source_list sources, const struct table *table, const struct row *row,
		       FILE *stream)
{
	FOR_EACH (source, sources)
		if (source->field->skips_zero && source->column &&
		    !column_value(source->column, table, row))
			return;
	FOR_EACH (source, sources) {
		const struct column *column = source->column;

		if (source->is_name && row->stack)
			print_text(format_text("%s;%s", stack_text(row->stack, ";"), row->name),
				   stream);
		else if (source->is_name)
			print_text(row->name, stream);
		else if (!column || !column_applies(column, table, row))
			print_text(source->text, stream);
		else if (column->unit == UNIT_TEXT)
			print_text(column_text(column, row) ?: "", stream);
		else
			fprintf(stream, "%" PRIu64, column_integer(column, table, row));
		fputc(source + 1 < sources.items + sources.count ? ',' : '\n', stream);
	}
}

static void print_table(const struct table *table, csv_field_list fields, FILE *stream)
{
	ARRAY(source_list) lines = { 0 }; /* of each row */

	ARRAY_APPEND(lines, sources_of(table, NULL, fields));
	FOR_EACH (column, table->kind->columns)
		if ((*column)->csv_section && column_applies(*column, table, &table->total))
			ARRAY_APPEND(lines, sources_of(table, *column, fields));
	FOR_EACH (row, table->rows)
		FOR_EACH (line, lines)
			print_line(*line, table, row, stream);
	FOR_EACH (line, lines)
		if (!table->kind->lacks_total)
			print_line(*line, table, &table->total, stream);
}

void csv_print(table_list tables, csv_field_list fields, FILE *stream)
{
	FOR_EACH (field, fields)
		fprintf(stream, "%s%s", field == fields.items ? "" : ",", field->name);
	fputc('\n', stream);
	FOR_EACH (table, tables)
		print_table(table, fields, stream);
}

csv_field_list csv_fields_of(const struct table_kind *kind)
{
	csv_field_list fields = { 0 };

	ARRAY_APPEND(fields, (struct csv_field){ "name", .absent = "" });
	FOR_EACH (column, kind->columns)
		if ((*column)->name)
			ARRAY_APPEND(fields, (struct csv_field){ name_of(*column), .absent = "" });
	return fields;
}
