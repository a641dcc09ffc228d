/* Writes an SQLite database. After the first failure nothing more is done. It is in a module, with
 * its callers. */
#pragma once

#include "xprof/base/progress.h"
#include "xprof/model/tables/table.h"

/* An integer that is stored as NULL. */
#define SQL_NULL INT64_MIN

struct sql_value {
	enum { SQL_IS_INTEGER, SQL_IS_TEXT, SQL_IS_REAL } type;
	int64_t integer;
	const char *text; /* may be NULL; bytes that are not UTF-8 are escaped */
	double real;
};

#define SQL_INTEGER(value) ((struct sql_value){ SQL_IS_INTEGER, .integer = (int64_t)(value) })
#define SQL_TEXT(value) ((struct sql_value){ SQL_IS_TEXT, .text = (value) })
#define SQL_REAL(value) ((struct sql_value){ SQL_IS_REAL, .real = (value) })

/* The file must be empty. Its memory is in the arena that is never freed. */
struct database *database_create(const char *path);
bool database_has_failed(const struct database *database);
/* Returns NULL, or why it is not whole. */
const char *database_close(struct database *database);

/* Any number of statements, once all rows are stored. `progress` may be NULL. */
void database_execute(struct database *database, const char *sql, const struct progress *progress);

/* One statement, with a value for each question mark. It is compiled once for each address. */
#define DATABASE_RUN(database, sql, ...) \
	database_run(database, sql, (const struct sql_value[]){ __VA_ARGS__ })
void database_run(struct database *database, const char *sql, const struct sql_value *values);

/* For the large tables, which hold only integers: rows are stored many at a time. */
struct sql_rows *database_rows(struct database *database, const char *table, const char *columns);
#define SQL_ROWS_ADD(rows, ...) sql_rows_add(rows, (const int64_t[]){ __VA_ARGS__ })
void sql_rows_add(struct sql_rows *rows, const int64_t *values);

/* One SQL table for typed tables of several kinds: rank, process, section, level, name and unit,
 * and each of their columns that is not about a job's ranks. */
struct sql_tally *database_tally(struct database *database, const char *name,
				 const struct table_kind *const *kinds, size_t kind_count);
void sql_tally_add(struct sql_tally *tally, const struct table *table, uint32_t rank, uint32_t pid);
