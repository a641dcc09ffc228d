/* The database's layout, which docs/sql.md describes. The large tables hold only integers, and a
 * view of each gives the names. */
#include "xprof/model/tables/kinds.h"
#include "xprof/reports/export/state.h"

/* Looked up only if a query uses the column. */
#define NAME_OF(id) "(SELECT text FROM names WHERE id = " id ")"
#define RANGE_NAME(id) NAME_OF("(SELECT name FROM range_rows WHERE id = " id ")")
#define RANGE_OF_CALL "(SELECT range FROM call_rows WHERE id = r.call)"
#define DIRECTION \
	"CASE r.direction WHEN 0 THEN 'other' WHEN 1 THEN 'h2d' WHEN 2 THEN 'd2h' WHEN 3 THEN 'd2d' END AS direction"
#define PLACE "t.rank, t.process, t.thread"
#define WITH_THREAD " r JOIN threads t ON t.id = r.thread"
#define WITH_NAME " JOIN names n ON n.id = r.name"
#define BACKEND NAME_OF("r.backend") " AS backend"
#define SHAPE "global_x, global_y, global_z, local_x, local_y, local_z"

static const char *const small_tables =
	"CREATE TABLE names (id INTEGER PRIMARY KEY, text TEXT);"
	"CREATE TABLE threads (id INTEGER PRIMARY KEY, rank INTEGER, process INTEGER, thread INTEGER,"
	" name TEXT, program TEXT, host TEXT);"
	"CREATE TABLE functions (id INTEGER PRIMARY KEY, backend TEXT, name TEXT, role TEXT);"
	"CREATE TABLE queues (id INTEGER PRIMARY KEY, device TEXT, device_handle INTEGER, queue INTEGER,"
	" name TEXT);"
	"CREATE TABLE counters (rank INTEGER, process INTEGER, thread INTEGER, source TEXT, name TEXT,"
	" unit TEXT, time INTEGER, value REAL, device TEXT, duration INTEGER, amount REAL);"
	"CREATE TABLE counter_totals (rank INTEGER, process INTEGER, source TEXT, device TEXT, name TEXT,"
	" unit TEXT, min REAL, mean REAL, max REAL, total REAL);"
	"CREATE TABLE stacks (rank INTEGER, process INTEGER, id INTEGER, depth INTEGER, function TEXT,"
	" library TEXT, file TEXT, line INTEGER, inlined INTEGER, PRIMARY KEY (id, depth));"
	"CREATE TABLE notes (rank INTEGER, process INTEGER, code TEXT, text TEXT)";

static const char *const views[] = {
	"calls AS SELECT r.id, " PLACE ", f.backend, f.name, f.role, r.start, r.duration,"
	" r.error IS NOT NULL AS failed, " NAME_OF("r.error") " AS error, " RANGE_NAME(
		"r.range") " AS range, r.range AS range_id, r.stack FROM call_rows" WITH_THREAD
			   " JOIN functions f ON f.id = r.function",

	"commands AS SELECT r.id, " PLACE ", r.call, " BACKEND
	", q.device, q.device_handle, q.queue,"
	" q.name AS queue_name, " NAME_OF(
		"r.kind") " AS kind, n.text AS name, t.program, r.submit, r.start,"
			  " r.duration, r.bytes, " DIRECTION ", " SHAPE ", " RANGE_NAME(
				  RANGE_OF_CALL) " AS range, " RANGE_OF_CALL
						 " AS range_id, r.stack FROM command_rows" WITH_THREAD
							 WITH_NAME
						 " JOIN queues q ON q.id = r.queue",

	"traffic AS SELECT " PLACE ", " BACKEND ", n.text AS name, r.time, r.bytes, " DIRECTION
	" FROM traffic_rows" WITH_THREAD WITH_NAME,

	"ranges AS SELECT r.id, " PLACE ", " BACKEND
	", n.text AS name, r.start, r.duration, r.parent"
	" FROM range_rows" WITH_THREAD WITH_NAME,

	"marks AS SELECT " PLACE ", " BACKEND
	", n.text AS name, r.time FROM mark_rows" WITH_THREAD WITH_NAME,

	"messages AS SELECT r.id, " PLACE ", r.call, " NAME_OF(
		"r.kind") " AS kind, r.start, r.duration,"
			  " r.source, r.destination, r.tag, r.communicator, r.bytes, r.partner FROM message_rows" WITH_THREAD,

	"allocations AS SELECT r.id, " PLACE ", r.call, " BACKEND ", n.text AS name, " NAME_OF(
		"r.device") " AS device, r.device_handle, r.address, r.bytes, r.start, r.duration, r.stack"
			    " FROM allocation_rows" WITH_THREAD WITH_NAME,

	"samples AS SELECT " PLACE ", r.time, r.duration, r.stack FROM sample_rows" WITH_THREAD,
};

/* A thread starts one call at a time. Of two in one nanosecond, the inner has the lower id. */
#define LINK(table, start)                                                                         \
	"UPDATE " table " SET call = (SELECT id FROM call_rows c WHERE c.start = " table "." start \
	" AND c.thread = " table ".thread)"

/* Where keys arrive nearly in order, an index is cheaper to keep up than to sort at the end. Starts
 * do so only within one rank. */
#define INDEX_CALLS_BY_START "CREATE INDEX IF NOT EXISTS calls_by_start ON call_rows (start)"
static const char *const first_indexes =
	"CREATE INDEX calls_by_function ON call_rows (function);"
	"CREATE INDEX calls_by_range ON call_rows (range) WHERE range IS NOT NULL";

static const char *const last_steps[] = {
	INDEX_CALLS_BY_START,
	LINK("command_rows", "submit"),
	LINK("message_rows", "start") ";" LINK("allocation_rows", "start"),
	"CREATE INDEX commands_by_call ON command_rows (call)",
	"CREATE INDEX commands_by_name ON command_rows (name)",
	"CREATE INDEX commands_by_start ON command_rows (start)",
	"CREATE INDEX messages_by_call ON message_rows (call);"
	"CREATE INDEX allocations_by_call ON allocation_rows (call);"
	"CREATE INDEX ranges_by_name ON range_rows (name);"
	"CREATE INDEX ranges_by_parent ON range_rows (parent);"
	"CREATE INDEX samples_by_time ON sample_rows (time);"
	"CREATE INDEX counters_by_name ON counters (name, time);"
	"CREATE INDEX names_by_text ON names (text)",
	"PRAGMA analysis_limit = 1000; ANALYZE",
};

/* `later` are the columns that get their values at the end, each after a comma. */
static struct sql_rows *large_table(struct exporter *exporter, const char *name,
				    const char *columns, const char *later)
{
	const char *declared = "id INTEGER PRIMARY KEY";
	char *rest = format_text("%s%s", columns, later);

	for (char *column; (column = strsep(&rest, ","));)
		if (strcmp(column, "id") != 0)
			declared = format_text("%s,%s%s INTEGER", declared,
					       column[0] == ' ' ? "" : " ", column);
	database_execute(exporter->database, format_text("CREATE TABLE %s (%s)", name, declared),
			 NULL);
	return database_rows(exporter->database, name, columns);
}

void export_create_tables(struct exporter *exporter)
{
	const struct table_kind *kinds[SECTION_COUNT];

	for (enum section section = 0; section < SECTION_COUNT; section++)
		kinds[section] = kind_numbered(section);
	exporter->tally = database_tally(exporter->database, "tally", kinds, SECTION_COUNT);
	database_execute(exporter->database, small_tables, NULL);
	exporter->calls = large_table(exporter, "call_rows",
				      "thread, function, start, duration, error, range, stack", "");
	exporter->commands = large_table(
		exporter, "command_rows",
		"thread, backend, queue, kind, name, submit, start, duration, bytes, direction, stack, " SHAPE,
		", call");
	exporter->traffic = large_table(exporter, "traffic_rows",
					"thread, backend, name, time, bytes, direction", "");
	exporter->ranges = large_table(exporter, "range_rows",
				       "id, thread, backend, name, start, duration, parent", "");
	exporter->marks = large_table(exporter, "mark_rows", "thread, backend, name, time", "");
	exporter->messages = large_table(
		exporter, "message_rows",
		"id, thread, kind, start, duration, source, destination, tag, communicator, bytes",
		", call, partner");
	exporter->allocations = large_table(
		exporter, "allocation_rows",
		"thread, backend, name, device, device_handle, address, bytes, start, duration, stack",
		", call");
	exporter->samples =
		large_table(exporter, "sample_rows", "thread, time, duration, stack", "");
	database_execute(exporter->database, first_indexes, NULL);
	if (exporter->request->job->is_single)
		database_execute(exporter->database, INDEX_CALLS_BY_START, NULL);
	for (size_t i = 0; i < COUNT_OF(views); i++)
		database_execute(exporter->database, format_text("CREATE VIEW %s", views[i]), NULL);
}

void export_link_and_index(struct exporter *exporter)
{
	struct progress progress = progress_start_of("indexing the database", COUNT_OF(last_steps));

	for (size_t i = 0; i < COUNT_OF(last_steps); i++) {
		progress_step(&progress);
		database_execute(exporter->database, last_steps[i], &progress);
	}
	progress_finish(&progress);
}
