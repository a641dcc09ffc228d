# A replay of a run that hangs, or that was killed, names each thread's call and its age.
# shellcheck disable=SC2016,SC2154 # jq's variables; and those set by bats' run and by the helpers
load ../helpers/common
load ../helpers/work
load ../helpers/recording

setup_file() {
	build_c "$HERE/opencl.c" -o "$BATS_FILE_TMPDIR/opencl" -lOpenCL
}

setup() {
	enter_test_directory
}

teardown() {
	[[ -z ${group-} ]] || kill -KILL -- "-$group" 2>/dev/null || true
}

both_threads_wait() {
	iprof -r run -j "$@" >tally.json 2>/dev/null && [[ $(grep -o 'in clWaitForEvents' tally.json | wc -l) == 2 ]]
}

# start_hanging IPROF_ARGUMENTS
start_hanging() {
	began=${EPOCHREALTIME/./}
	setsid iprof --trace-output run "$@" "$BATS_FILE_TMPDIR/opencl" hang &>/dev/null 3>&- &
	group=$!
	eventually both_threads_wait
	sleep 0.5
}

# The thread called "early" has waited for longer than the other, and no time exceeds what has passed.
check_times() {
	both_threads_wait "$@"
	check '[.run.notes[] | select(contains("clWaitForEvents")) | capture("(for|began) (?<number>[0-9.]+)(?<unit>m?s)")
		+ {early: contains("name is '\'early\''")} | .ns = (.number | tonumber) * (if .unit == "s" then 1e9 else 1e6 end)]
		as $calls | ($calls | sort_by(.ns) | map(.early) == [false, true] and .[0].ns > 1e8)
		and .run.wall_time > 1.1e9 and .run.wall_time + 1e7 >= ($calls | map(.ns) | max) and .run.complete == false'
	check ".run.wall_time < $(((${EPOCHREALTIME/./} - began) * 1000))"
}

has_gone() {
	! pgrep -g "$group" -r D,R,S >/dev/null
}

@test "a live run, and the same after it and its iprof were killed" {
	start_hanging --no-analysis
	for options in "" --from-events; do
		check_times $options
		has_note_with in-call "has been in clWaitForEvents for "
	done
	kill -KILL -- "-$group"
	eventually has_gone
	check_times
	has_note_with unfinished-call "before the run was last seen"
	cp tally.json first.json
	check_times
	diff first.json tally.json
}

@test "a live run in scratch, in a pid namespace of its own" {
	need_namespaces
	mkdir scratch
	start_hanging --scratch scratch unshare --map-root-user -pf --mount-proc
	check_times
	has_note_with in-call "process 10000001 is running"
	pkill -KILL -g "$group" -x opencl
	wait "$group" || true
	check_times
	has_note_with unfinished-call "before the run ended"
}
