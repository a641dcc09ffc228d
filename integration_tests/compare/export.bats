# --export, and the manual's queries.
# shellcheck disable=SC2016,SC2154 # for sh and jq; and those set by bats' run and by the helpers
load ../helpers/common
load ../helpers/work
load ../helpers/recording
load ../helpers/mpi

setup() {
	enter_test_directory
	use_test_driver
	[[ -e $LIBDIR/thapi/iprof_sqlite.so ]] || skip "built without SQLite"
	need_command sqlite3
}

# gives RESULT QUERY
gives() {
	local found
	found=$(sqlite3 -bail run.db "$2")
	[[ $found == "$1" ]] || contains "$found" "exactly $1"
}

# The rows of each table add up to the tally's, for each process and name; and that is the tally of tally.json.
check_sums() {
	gives ok "PRAGMA integrity_check"
	gives "" "CREATE TEMP VIEW summed AS
			SELECT rank, process, 'host', name, count(duration), total(duration * NOT failed) FROM calls GROUP BY 1, 2, 4 UNION ALL
			SELECT rank, process, 'device', name, count(*), sum(duration) FROM commands GROUP BY 1, 2, 4 UNION ALL
			SELECT rank, process, 'traffic', name, count(*), sum(bytes) FROM traffic GROUP BY 1, 2, 4 UNION ALL
			SELECT rank, process, 'ranges', name, count(*), sum(duration) FROM ranges WHERE duration NOT NULL GROUP BY 1, 2, 4 UNION ALL
			SELECT rank, process, 'marks', name, count(*), NULL FROM marks GROUP BY 1, 2, 4;
		CREATE TEMP VIEW counted AS SELECT rank, process, section, name, calls, total FROM tally;
		SELECT * FROM summed EXCEPT SELECT * FROM counted; SELECT * FROM counted EXCEPT SELECT * FROM summed"
	gives "$(tally '[.host[].data.Total.time] | add')" "SELECT sum(duration) FROM calls WHERE NOT failed"
	gives "$(tally '.device.data.Total.time // 0')" "SELECT ifnull(sum(duration), 0) FROM commands"
}

@test "its sums equal the tally's, and each command has its call, on each backend and transport" {
	use_real_driver
	exports() {
		profile --transport "${transport:-ctf}" --export run.db sh -c \
			"$WORK mixed && $WORK ranges && $WORK leaks && $ACTIONS open fail=3 start=task launch=500 worker=helper end push=never"
		contains "$stderr" "Database location: run.db"
		check_sums
		gives 0 "SELECT count(*) FROM commands d LEFT JOIN calls c ON c.id = d.call
			WHERE c.id ISNULL OR c.role NOT IN ('submit', 'transfer') OR c.start != d.submit OR c.thread != d.thread"
		gives "kernel|12|outer" "SELECT d.kind, count(*), p.name FROM commands d JOIN ranges r ON r.id = d.range_id
			JOIN ranges p ON p.id = r.parent WHERE d.range = 'inner' AND d.name = '$SCALE'"
		gives "500" "SELECT count(*) FROM commands WHERE range = 'task' AND global_x > 0 AND bytes ISNULL AND program LIKE 'actions-%'"
		gives "2010" "SELECT sum(bytes) FROM commands WHERE direction = 'h2d' AND kind = 'transfer'"
		gives "$(tally '.host."1".data.Total | "\(.errors | keys[0])|3|\(.error_time)"' | tr -d '"')" \
			"SELECT error, count(*), sum(duration) FROM calls WHERE failed"
		gives "$(tally '.memory | "\(.allocations)|\(.not_freed)"' | tr -d '"')" "SELECT count(*), sum(bytes * (a.duration ISNULL))
			FROM allocations a JOIN calls c ON c.id = a.call AND c.role = 'allocate'"
		gives "never|unended-ranges" "SELECT name, code FROM ranges, notes WHERE duration ISNULL AND code LIKE '%ranges'"
	}
	everywhere_and_through_lttng exports
}

@test "a run without a trace gives the tally and the notes, and old runs are exported (test driver)" {
	profile -137 "$ACTIONS" open launch=3 'system=kill -KILL $PPID'
	run -0 iprof -r --export run.db
	contains "$output" "the run has no trace"
	gives "0|3|signal" "SELECT (SELECT count(*) FROM calls), calls, code FROM tally, notes WHERE name = 'plain'"
	for name in format-1-ctf format-2; do
		iprof -r "$TESTS/frozen/$name/run" --export run.db -j -k >tally.json
		check_sums
	done
	job 3 "$ACTIONS" open launch=@
	iprof -r --export run.db
	gives $'0|1\n1|2\n2|3' "SELECT rank, calls FROM tally WHERE name = 'plain' ORDER BY rank"
}

@test "names stay text (test driver)" {
	iprof --export run.db "$ACTIONS" open "push=x'); DROP TABLE names; --" $'mark=\xff"é\n' pop
	gives "x'); DROP TABLE names; --" "SELECT name FROM ranges"
	gives '\xff"é' "SELECT name FROM marks"
}

@test "the usual questions use an index" {
	use_real_driver
	iprof --export run.db sh -c "$WORK mixed && $WORK ranges"
	for query in "calls WHERE name = 'clFinish'" "calls WHERE start BETWEEN 5 AND 6" "calls WHERE range_id = 1" \
		"commands WHERE name = 'plain'" "calls c JOIN commands d ON d.call = c.id WHERE c.id = 5"; do
		plan=$(sqlite3 run.db "EXPLAIN QUERY PLAN SELECT * FROM $query")
		[[ $plan =~ SEARCH\ (TABLE\ [a-z_]+\ AS\ )?r\ USING\ INDEX && $plan != *"SCAN r"* ]] || contains "$plan" "an index for $query"
	done
}

# blocks LANGUAGE: puts each of the manual's examples in a file.
blocks() {
	awk -v language="$1" '/^```/ { file = $0 == "```" language ? "example" ++n "." language : ""; next } file { print >file }' "$SOURCE/docs/sql.md"
}

job_with_everything() {
	local query
	COMPILER=mpicc.$mpi build_with_work app -g "$BATS_TEST_DIRNAME/everything.c"
	timeout -k 5 60 "mpirun.$mpi" -n 2 iprof --call-stacks --export run.db "${JSON[@]}" ./app </dev/null
	check_sums
	gives "6|6" "SELECT count(*), sum(s.bytes = r.bytes AND s.tag = r.tag AND r.rank = s.destination AND s.rank = r.source AND
			r.partner = s.id AND c.name = 'MPI_Sendrecv' AND c.rank = s.rank AND r.start + r.duration >= s.start)
		FROM messages s JOIN messages r ON r.id = s.partner JOIN calls c ON c.id = s.call WHERE s.kind = 'send'"
	gives $'0|step|3.0\n1|step|3.0' "SELECT rank, name, sum(value) FROM counters GROUP BY rank"
	gives "6" "SELECT count(*) FROM commands c JOIN stacks s ON s.id = c.stack WHERE s.function = 'main' AND kind = 'kernel'"
	blocks sql
	for query in example*.sql; do
		[[ -n $(sqlite3 -bail run.db <"$query") ]] || contains "$(<"$query")" "a query that gives rows"
	done
	[[ -e example5.sql ]]
}

# bats test_tags=unsanitized
@test "an MPI job has its messages in pairs, and the manual's queries give rows" {
	use_real_driver
	needs_mpi_backend
	THAPI_TEST_MPIS=mpich with_each_mpi job_with_everything
}

# bats test_tags=unsanitized
@test "the manual's example for pandas" {
	use_real_driver
	/usr/bin/python3 -c 'import importlib.util as u; assert u.find_spec("pandas")' || skip "pandas is not installed"
	iprof --export run.db "$WORK" mixed
	blocks python
	run -0 /usr/bin/python3 example1.python
	grep -E '^plain +40\.0 ' <<<"$output"
}
