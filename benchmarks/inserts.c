/* inserts FILE COUNT: a bare loop that stores rows like those of calls, with no index and no
 * journal. */
#include <sqlite3.h>
#include <stdlib.h>

#include "integration_tests/helpers/check.h"

int main(int argc, char **argv)
{
	sqlite3 *database = NULL;
	sqlite3_stmt *insert;

	REQUIRE(argc == 3 && !sqlite3_open(argv[1], &database));
	REQUIRE(!sqlite3_exec(
		database,
		"PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN;"
		"CREATE TABLE calls (id INTEGER PRIMARY KEY, thread, function, start, duration, error, range, stack)",
		NULL, NULL, NULL));
	REQUIRE(!sqlite3_prepare_v2(database,
				    "INSERT INTO calls VALUES (NULL, ?, ?, ?, ?, NULL, NULL, NULL)",
				    -1, &insert, NULL));
	for (long i = 0, count = strtol(argv[2], NULL, 10); i < count; i++) {
		sqlite3_bind_int64(insert, 1, 1);
		sqlite3_bind_int64(insert, 2, 2);
		sqlite3_bind_int64(insert, 3, i * 100);
		sqlite3_bind_int64(insert, 4, 20 + i % 10);
		REQUIRE(sqlite3_step(insert) == SQLITE_DONE);
		sqlite3_reset(insert);
	}
	REQUIRE(!sqlite3_exec(database, "COMMIT", NULL, NULL, NULL));
	return 0;
}
