#include "xprof/render/sqlite.h"

#include <sqlite3.h>
#include <string.h>

#include "xprof/base/escape.h"

/* What every SQLite allows in one statement. */
#define MAX_PARAMETERS 999
#define STEPS_BETWEEN_PROGRESS 100000

/* The file is a draft that nobody else knows, so it needs no lock and no journal. */
#define WITHOUT_LOCKS "unix-none"
#define SETTINGS                                                                         \
	"PRAGMA page_size = 16384; PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;" \
	"PRAGMA cache_size = -16384; PRAGMA temp_store = FILE; PRAGMA threads = 2; BEGIN"

struct sql_rows {
	struct database *database;
	sqlite3_stmt *one, *many;
	int width, capacity, count; /* in values */
	int64_t values[MAX_PARAMETERS];
};

struct database {
	sqlite3 *connection;
	const char *problem;
	struct index statements; /* by the address of their text */
	ARRAY(struct sql_rows *) tables;
};

static bool succeeded(struct database *database, int status)
{
	if (status == SQLITE_OK || status == SQLITE_DONE || database->problem)
		return !database->problem;

	USE_ARENA(NULL);
	int error = status == SQLITE_IOERR ? sqlite3_system_errno(database->connection) : 0;

	database->problem =
		keep_text(error ? strerror(error) : sqlite3_errmsg(database->connection));
	return false;
}

static sqlite3_stmt *compile(struct database *database, const char *sql)
{
	sqlite3_stmt *statement = NULL;

	if (!database->problem)
		succeeded(database,
			  sqlite3_prepare_v2(database->connection, sql, -1, &statement, NULL));
	return statement;
}

static void step(struct database *database, sqlite3_stmt *statement)
{
	succeeded(database, sqlite3_step(statement));
	sqlite3_reset(statement);
}

static void bind_integer(sqlite3_stmt *statement, int place, int64_t value)
{
	if (value == SQL_NULL)
		sqlite3_bind_null(statement, place + 1);
	else
		sqlite3_bind_int64(statement, place + 1, value);
}

static void bind_text(sqlite3_stmt *statement, int place, const char *text)
{
	char *valid = text ? malloc(4 * strlen(text) + 1) : NULL;

	if (text && !valid)
		out_of_memory();
	if (text)
		*escape_into(valid, text, NULL) = '\0';
	sqlite3_bind_text(statement, place + 1, valid, -1, free);
}

static void store(struct sql_rows *rows, sqlite3_stmt *statement, int first, int count)
{
	if (rows->database->problem)
		return;
	for (int i = 0; i < count; i++)
		bind_integer(statement, i, rows->values[first + i]);
	step(rows->database, statement);
}

void sql_rows_add(struct sql_rows *rows, const int64_t *values)
{
	memcpy(rows->values + rows->count, values, (size_t)rows->width * sizeof(*values));
	rows->count += rows->width;
	if (rows->count < rows->capacity)
		return;
	store(rows, rows->many, 0, rows->count);
	rows->count = 0;
}

static void store_all_rows(struct database *database)
{
	FOR_EACH (each, database->tables) {
		struct sql_rows *rows = *each;

		for (int first = 0; first < rows->count; first += rows->width)
			store(rows, rows->one, first, rows->width);
		rows->count = 0;
	}
}

/* "a, a, a" */
static const char *repeated(const char *text, size_t count)
{
	const char *list = NULL;

	while (count--)
		list = join_text(list, ",", text);
	return list;
}

struct sql_rows *database_rows(struct database *database, const char *table, const char *columns)
{
	USE_ARENA(NULL);
	struct sql_rows *rows = allocate(sizeof(*rows));
	size_t width = 1;

	for (const char *at = columns; *at; at++)
		width += *at == ',';

	const char *insert = format_text("INSERT INTO %s (%s) VALUES", table, columns);
	const char *row = format_text("(%s)", repeated("?", width));

	rows->database = database;
	rows->width = (int)width;
	rows->capacity = (int)(MAX_PARAMETERS / width * width);
	rows->one = compile(database, format_text("%s %s", insert, row));
	rows->many = compile(database,
			     format_text("%s %s", insert, repeated(row, MAX_PARAMETERS / width)));
	ARRAY_APPEND(database->tables, rows);
	return rows;
}

void database_run(struct database *database, const char *sql, const struct sql_value *values)
{
	sqlite3_stmt **statement = index_get_by_word(&database->statements, (uintptr_t)sql);

	if (!*statement)
		*statement = compile(database, sql);
	if (database->problem)
		return;
	for (int i = 0; i < sqlite3_bind_parameter_count(*statement); i++) {
		if (values[i].type == SQL_IS_INTEGER)
			bind_integer(*statement, i, values[i].integer);
		else if (values[i].type == SQL_IS_REAL)
			sqlite3_bind_double(*statement, i + 1, values[i].real);
		else
			bind_text(*statement, i, values[i].text);
	}
	step(database, *statement);
}

static int show_progress(void *progress)
{
	progress_show(progress);
	return 0;
}

void database_execute(struct database *database, const char *sql, const struct progress *progress)
{
	store_all_rows(database);
	if (database->problem)
		return;
	sqlite3_progress_handler(database->connection, STEPS_BETWEEN_PROGRESS,
				 progress ? show_progress : NULL, (void *)progress);
	succeeded(database, sqlite3_exec(database->connection, sql, NULL, NULL, NULL));
	sqlite3_progress_handler(database->connection, 0, NULL, NULL);
}

struct database *database_create(const char *path)
{
	USE_ARENA(NULL);
	struct database *database = allocate(sizeof(*database));

	database->statements =
		(struct index){ .value_size = sizeof(sqlite3_stmt *), .is_lasting = true };
	succeeded(database,
		  sqlite3_open_v2(path, &database->connection,
				  SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, WITHOUT_LOCKS));
	database_execute(database, SETTINGS, NULL);
	return database;
}

bool database_has_failed(const struct database *database)
{
	return database->problem;
}

const char *database_close(struct database *database)
{
	database_execute(database, "COMMIT", NULL);
	for (sqlite3_stmt *statement;
	     database->connection && (statement = sqlite3_next_stmt(database->connection, NULL));)
		sqlite3_finalize(statement);
	sqlite3_close(database->connection);
	return database->problem;
}
