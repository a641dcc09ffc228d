# Full traces from our own recorder: the listing, babeltrace2, and the tally from events.
# shellcheck disable=SC2154 # bats' run sets stderr and stderr_lines
load ../helpers/common
load ../helpers/traces

@test "the listing is what the program expects" {
	check_listing
}

@test "babeltrace2 agrees event for event, over threads and processes" {
	iprof --no-analysis sh -c "cd '$PROGRAMS'; opencl/commands images events & opencl/device_work shared-queue; processes/processes family; wait"
	check_with_babeltrace 3
}

@test "babeltrace2 reads every finished call after SIGKILL, also one in mid-stream" {
	run -137 iprof --no-analysis "$PROGRAMS/processes/dying" finish SIGKILL
	check_with_babeltrace 3
	(($(grep -c clGetPlatformInfo_exit theirs) == 1000 && $(grep -c device:command theirs) == 10))
	use_test_driver
	for delay in 0.03 0.04 0.05; do
		run -137 iprof --no-analysis --trace-output "$delay" timeout -s KILL --foreground "$delay" "$PROGRAMS/processes/processes" calls 1000000000
		babeltrace2 "$delay" -o dummy
		iprof -r "$delay" --from-events >/dev/null
	done
}

@test "the tally from events equals the live one" {
	for program in "opencl/commands "{buffers,command-buffer} "opencl/answers bad-arguments" "opencl/device_work "{shared-queue,never-starts} \
		"processes/processes "{family,short-threads} "loading/callbacks pipeline" "scoping/toggle region"; do
		# shellcheck disable=SC2086 # a program and its scenario
		iprof --no-analysis "$PROGRAMS"/$program
		check_from_events
	done
	use_test_driver
	iprof --no-analysis "$PROGRAMS/opencl/on_test_driver" names
	check_from_events
}

@test "--from-events does not use the counters" {
	iprof --no-analysis "$PROGRAMS/processes/processes" calls 7
	rm -r thapi-traces/*/counters
	iprof -r -j --from-events >tally.json
	check 'calls("clGetPlatformInfo") == 7 and .run.complete'
}

@test "the three tracing modes" {
	for mode in minimal default full; do
		iprof -t -m "$mode" --analysis-output "$mode" "$PROGRAMS/opencl/device_work" shapes
		check_from_events
	done
	[[ $(grep -o 'opencl:\w*_entry' minimal | sort -u | xargs) == "opencl:clEnqueueNDRangeKernel_entry opencl:clFinish_entry" ]]
	(($(grep -c device:command minimal) == 3))
	grep -q clCreateProgramWithSource_entry default
	run -1 grep "kernel void" default
	grep -F 'strings_vals: ["kernel void empty(void) {}"]' full
}

@test "one pair of toggles is one start and two stops" {
	run -0 iprof -t "$PROGRAMS/scoping/toggle" region
	[[ $(grep -o 'lttng_ust_toggle:\w*' <<<"$output" | cut -d: -f2 | xargs) == "stop start stop" ]]
}

@test "the listing ends quietly with its pipe" {
	iprof --no-analysis --trace-output run "$PROGRAMS/processes/processes" calls 100000
	run -0 bash -o pipefail -c 'iprof -r run -t | head -n 2'
	((${#lines[@]} == 2))
}

@test "a run with only a tally says how to record a trace" {
	iprof true
	for option in -t -l --from-events; do
		run -2 iprof -r "$option"
		contains "$output" "record one with -t, -l or --no-analysis"
	done
	[[ ! -e out.pftrace ]]
}

@test "a damaged trace gives what is whole, and names the rest" {
	iprof --no-analysis --trace-output run "$PROGRAMS/processes/processes" calls 10000
	truncate -s 5000 run/trace/1-1
	printf '\xff%.0s' {1..100} | dd of=run/trace/1-2 bs=1 seek=3000 conv=notrunc status=none
	rm run/trace/1-3
	run -1 --separate-stderr iprof -r run -j --from-events --analysis-output tally.json
	contains "$stderr" "trace/1-1 could not be read whole: it is cut short at byte 5000"
	contains "$stderr" "trace/1-2 could not be read whole: the events from byte"
	contains "$stderr" "packets"
	check 'calls("clGetPlatformInfo") | . > 5000 and . < 10000'
}

@test "random damage to a trace never crashes a report" {
	RANDOM=1
	for _ in {1..40}; do
		rm -rf run
		cp -r --no-preserve=mode "$TESTS/frozen/format-1-ctf/run" run
		printf '%b' "\\x$(printf %x $((RANDOM % 256)))" | dd of=run/trace/1-0 bs=1 seek=$((RANDOM % 2000)) conv=notrunc status=none
		status=0
		iprof -r run -t -l --from-events &>/dev/null || status=$?
		((status <= 1))
	done
}

@test "ulimit -f: the program runs on, and the lost events are counted (test driver)" {
	use_test_driver
	profile --transport ctf bash -c "ulimit -f 12; exec '$PROGRAMS/processes/processes' calls 1000 >/dev/null"
	check 'calls("Total") == 1001 and .run.lost_records == 2002 and .run.complete == false'
}

@test "stored traces of format 1 give the listing and the tally that they gave when they were made" {
	for transport in ctf lttng; do
		[[ $transport == ctf ]] || use_lttng || skip "built without LTTng"
		frozen=$TESTS/frozen/format-1-$transport
		diff "$frozen/listing.txt" <(TZ=UTC iprof -r "$frozen/run" -t)
		diff "$frozen/tally.txt" <(iprof -r "$frozen/run" --from-events)
	done
}

@test "a long analysis shows its progress on a terminal" {
	iprof --no-analysis --trace-output run "$PROGRAMS/processes/processes" calls 100000
	# The timeline goes to a reader that stalls, which makes the analysis long.
	run -0 script -qec 'iprof -r run --timeline=- | { sleep 1; cat >/dev/null; }' /dev/null
	[[ $output =~ "THAPI: reading the trace: "[0-9]+% ]]
}

@test "a busy thread takes a large file that iprof has prepared, and none is left over (test driver)" {
	use_test_driver
	# shellcheck disable=SC2016 # the inner shell expands these
	profile --transport ctf --trace-output run sh -c '"$0" calls 80000
		until test -e run/trace/.spare-0; do sleep 0.01; done
		stat -c %i run/trace/.spare-0 >inode; "$0" calls 200000' "$PROGRAMS/processes/processes"
	[[ $(find run/trace -inum "$(<inode)") == run/trace/2-* && -z $(find run/trace -name '.*') ]]
	iprof -r run -j --from-events >tally.json
	check 'calls("clGetPlatformInfo") == 280000 and .run.complete'
}

@test "a busy thread makes its own files while iprof is stopped (test driver)" {
	use_test_driver
	# shellcheck disable=SC2016 # the inner shell expands these
	profile --transport ctf sh -c 'kill -STOP $PPID; "$0" calls 250000; kill -CONT $PPID' "$PROGRAMS/processes/processes"
	iprof -r -j --from-events >tally.json
	check 'calls("clGetPlatformInfo") == 250000 and .run.complete'
}
