/* Typed tables as one SQL table. Columns have their names in CSV. */
#include <string.h>

#include "xprof/render/sqlite.h"

enum { RANK, PROCESS, SECTION, LEVEL, NAME, UNIT, FIRST_OWN_COLUMN };

struct sql_tally {
	struct database *database;
	ARRAY(const char *) names;
	const char *insert;
};

/* NULL for a column that is left out. */
static const char *name_of(const struct column *column)
{
	if (column->unit == UNIT_ERRORS ||
	    (column->json_group && !strcmp(column->json_group, "ranks")))
		return NULL;
	return column->csv_name && !column->csv_section ? column->csv_name : column->name;
}

static size_t place_of(const struct sql_tally *tally, const char *name)
{
	size_t place = 0;

	while (place < tally->names.count && strcmp(tally->names.items[place], name) != 0)
		place++;
	return place;
}

struct sql_tally *database_tally(struct database *database, const char *name,
				 const struct table_kind *const *kinds, size_t kind_count)
{
	USE_ARENA(NULL);
	struct sql_tally *tally = allocate(sizeof(*tally));
	const char *columns =
		"rank INTEGER, process INTEGER, section TEXT, level INTEGER, name TEXT, unit TEXT";
	const char *parameters = "?, ?, ?, ?, ?, ?";

	for (size_t i = 0; i < kind_count; i++)
		FOR_EACH (column, kinds[i]->columns) {
			const char *own = name_of(*column);

			if (!own || place_of(tally, own) < tally->names.count)
				continue;
			ARRAY_APPEND(tally->names, own);
			columns = format_text("%s, \"%s\" %s", columns, own,
					      (*column)->unit == UNIT_TEXT ? "TEXT" : "INTEGER");
			parameters = join_text(parameters, ", ", "?");
		}
	tally->database = database;
	tally->insert = format_text("INSERT INTO %s VALUES (%s)", name, parameters);
	database_execute(database, format_text("CREATE TABLE %s (%s)", name, columns), NULL);
	return tally;
}

static struct sql_value value_of(const struct column *column, const struct table *table,
				 const struct row *row)
{
	if (!column_applies(column, table, row) ||
	    (column->has_value && !column->has_value(row->cells)))
		return SQL_INTEGER(SQL_NULL);
	return column->unit == UNIT_TEXT ? SQL_TEXT(column_text(column, row))
					 : SQL_INTEGER(column_integer(column, table, row));
}

void sql_tally_add(struct sql_tally *tally, const struct table *table, uint32_t rank, uint32_t pid)
{
	const struct table_kind *kind = table->kind;
	struct sql_value *values =
		allocate((FIRST_OWN_COLUMN + tally->names.count) * sizeof(*values));

	values[RANK] = SQL_INTEGER(rank);
	values[PROCESS] = SQL_INTEGER(pid);
	values[SECTION] = SQL_TEXT(kind->name);
	values[LEVEL] = SQL_INTEGER(kind->has_levels ? table->level : SQL_NULL);
	values[UNIT] = SQL_TEXT(kind->unit == UNIT_BYTES ? "bytes" : "ns");
	for (size_t i = 0; i < tally->names.count; i++)
		values[FIRST_OWN_COLUMN + i] = SQL_INTEGER(SQL_NULL);
	FOR_EACH (row, table->rows) {
		values[NAME] = SQL_TEXT(row->name);
		FOR_EACH (column, kind->columns)
			if (name_of(*column))
				values[FIRST_OWN_COLUMN + place_of(tally, name_of(*column))] =
					value_of(*column, table, row);
		database_run(tally->database, tally->insert, values);
	}
}
