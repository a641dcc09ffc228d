# Every report's file is written whole or not at all, and is never one of a run's.
# shellcheck disable=SC2016,SC2154 # for sh; and those set by bats' run
load ../helpers/common

setup() {
	enter_test_directory
	use_test_driver
	CALLS=("$PROGRAMS/processes/processes" calls)
	OPTIONS=(--analysis-output --timeline --flamegraph --html)
	[[ ! -e $LIBDIR/thapi/iprof_sqlite.so ]] || OPTIONS+=(--export)
	mkdir out
}

has_draft() {
	compgen -G 'out/.iprof-*' >/dev/null
}

@test "a report that does not fit leaves the old file, or none (test driver)" {
	echo precious >out/old.svg
	for option in "${OPTIONS[@]}"; do
		for name in old new; do
			run -1 bash -c 'ulimit -f 1 && exec "$@"' - iprof -r "$TESTS/fuzz/job" -e "$option=out/$name.svg"
			contains "$output" "cannot write the report to 'out/$name.svg'"
			[[ $(ls -A out) == old.svg && $(<out/old.svg) == precious ]]
		done
	done
}

@test "an interrupted report leaves the old file and no draft, live or on replay (test driver)" {
	interrupt() {
		mkfifo pipe
		exec 5<>pipe
		# The listing stalls in the pipe while the timeline is being written.
		env --default-signal iprof -t --analysis-output pipe -l out/old "${@:2}" 3>&- 5>&- &
		eventually has_draft
		kill "-$1" $!
		wait $! || (($? > 128))
		exec 5>&-
		rm pipe
		[[ $(ls -A out) == old && $(<out/old) == precious ]]
	}
	echo precious >out/old
	interrupt INT "${CALLS[@]}" 5000
	interrupt TERM -r
	interrupt INT -r
}

@test "no report replaces a file of a run or a job, by any path (test driver)" {
	cp -r "$TESTS/fuzz/job" job
	chmod -R u+w job
	ln -s job/ranks/0/run.json link.svg
	ln -s job/ranks/0/trace inside
	for option in "${OPTIONS[@]}"; do
		refuses 2 "'link.svg' is part of the run in" -r job "$option=link.svg"
	done
	for file in job/job.json job/ranks/0/counters/* inside/metadata inside/new job/summaries/../ranks/0/control; do
		refuses 2 "is part of the run" -r job --analysis-output "$file"
	done
	refuses 2 "is part of the run" --trace-output run --analysis-output run/run.json touch started
	ln job/job.json out/hard
	iprof -r job/ranks/0 --analysis-output out/hard -l job/own.pftrace
	iprof -r job/ranks/0 -l job/own.pftrace
	rm job/own.pftrace
	diff -r job "$TESTS/fuzz/job"
}

@test "a report that is named like a run's file does not make its folder a run" {
	mkdir trace
	for file in run.json job.json run.json job.json trace/tally.json; do
		iprof -r "$TESTS/frozen/format-1/run" -j --analysis-output "$file"
	done
	cmp run.json trace/tally.json
}

@test "links, permissions and descriptors are respected, and reports cannot share a file (test driver)" {
	iprof --no-analysis --trace-output run "${CALLS[@]}" 1
	ln -s out/target shortcut
	for mode in 600 664; do
		iprof -r run --analysis-output shortcut
		chmod "$mode" out/target
		iprof -r run -j --analysis-output shortcut
		[[ -L shortcut && $(stat -c %a out/target) == "$mode" ]]
		check .run.complete out/target
	done
	{ iprof -r run --csv --analysis-output /dev/fd/6 && grep -q ^section /dev/fd/6; } 6>out/descriptor
	refuses 2 "--timeline: 'shortcut' is also the file of another report" -r run --analysis-output out/target -l shortcut
	refuses 2 "cannot write 'out': Is a directory" -r run --analysis-output out
	[[ ${OPTIONS[*]} != *export* ]] || refuses 2 "--export needs a regular file" -r run --export -
}
