# Forks, threads, descriptors and limits.
# shellcheck disable=SC2154 # bats' run sets stderr and stderr_lines
load ../helpers/common

@test "fork, posix_spawn and system: each process under its own id" {
	scenario -e processes/processes family
}

@test "exec keeps the calls of both programs" {
	scenario -e processes/processes exec
}

@test "fork with commands pending" {
	scenario processes/processes fork-with-pending-work
}

@test "fork while other threads start" {
	scenario processes/processes fork-among-threads
}

@test "thousands of short threads: exact counts, one small file, no descriptor" {
	scenario processes/processes short-threads
	run -0 iprof -r
	contains "$output" "| 1 Processes | 5001 Threads |"
	files=(thapi-traces/*/counters/*)
	((${#files[@]} == 1 && $(stat -c %s "${files[0]}") <= 128 * 1024))
}

@test "the smallest stack (test driver)" {
	use_test_driver
	scenario processes/processes small-stack
}

@test "closing every descriptor, changing directory and clearing the environment" {
	scenario processes/processes close-descriptors
}

@test "ulimit -f: the program runs on, and every lost call is counted (test driver)" {
	use_test_driver
	scenario processes/processes file-size-limit 0
	scenario processes/processes file-size-limit 5000
	contains "$stderr" "records were lost"
}

@test "a full disk: likewise (test driver)" {
	use_test_driver
	mkdir small
	if unshare --map-root-user --mount true; then
		on_small_disk=(unshare --map-root-user --mount sh -c 'mount -t tmpfs -o size=32k tmpfs small && "$@"' sh)
	else
		echo "# no mount namespaces here, so the full disk is simulated" >&3
		compile -shared -fPIC -x c - -o full.so <<<"int posix_fallocate(void) { return 28; /* ENOSPC */ }"
		on_small_disk=(env LD_PRELOAD="$PWD/full.so")
	fi
	run -0 --separate-stderr "${on_small_disk[@]}" \
		iprof -j --analysis-output tally.json --trace-output small/run "$PROGRAMS/processes/processes" file-size-limit
	check_expected
}

# The child lives until descriptor 9 is closed.
leave_child() {
	mkfifo hold
	exec 9<>hold
	profile "$PROGRAMS/processes/processes" leave-child "$1" <hold 9>&- 3>&-
}

replay_is() {
	iprof -r -j >tally.json 2>/dev/null
	check "$1"
}

@test "a traced child that is left running is reported, and a replay has its later calls" {
	leave_child traced
	check '.run.complete == false and calls("clGetPlatformInfo") == 1'
	contains "$stderr" "1 traced process is still running"
	exec 9>&-
	eventually replay_is '.run.complete and calls("clGetPlatformInfo") == 11'
}

@test "a child that has made no call yet is reported too" {
	leave_child idle
	contains "$stderr" "1 process was still running"
	exec 9>&-
	eventually replay_is 'calls("clGetPlatformInfo") == 10'
}

@test "runs that start in the same second are separate" {
	for count in 1 2 3 4 5 6; do
		iprof -j --analysis-output "$count.json" "$PROGRAMS/processes/processes" calls "$count" &
	done
	wait
	for count in 1 2 3 4 5 6; do
		check "calls(\"clGetPlatformInfo\") == $count" "$count.json"
	done
	runs=(thapi-traces/*)
	((${#runs[@]} == 6))
}
