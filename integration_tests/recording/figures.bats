# Failed calls, the recorded time, the work of other threads, threads' names, and notes' codes.
# shellcheck disable=SC2016,SC2030,SC2031,SC2154 # jq's variables; and those set by bats' run and by the helpers
load ../helpers/common
load ../helpers/traces
load ../helpers/work
load ../helpers/recording

@test "failed calls have their time and statuses apart, on each backend and transport" {
	fails() {
		local -A statuses=([cl]=CL_INVALID_COMMAND_QUEUE [cuda]=CUDA_ERROR_INVALID_DEVICE [ze]=ZE_RESULT_ERROR_INVALID_ARGUMENT)
		profile --transport "$transport" "$ACTIONS" open fail=3
		check ".host.\"1\".data.Total | .errors == {${statuses[$backend]}: 3} and .error == 3 and .error_time > 0"
		check_from_events
		iprof -r | grep -E "^Failed: [a-zA-Z]+, [0-9.]+[num]?s in all: 3 ${statuses[$backend]}$"
	}
	everywhere_and_through_lttng fails
}

@test "a failed build, a status in a parameter, and a NULL" {
	export OCL_ICD_VENDORS=${THAPI_TEST_ICD:-/etc/OpenCL/vendors/pocl.icd}
	build_c "$HERE/opencl.c" -o opencl -lOpenCL
	profile --transport ctf ./opencl failures
	check_expected
	check '.host."1".data | .clBuildProgram.time == 0 and .clBuildProgram.error_time > 1e5
		and .Total.error_time == (del(.Total) | map(.error_time // 0) | add)'
	check_from_events
	contains "$(iprof -r)" "in all: 1 CL_INVALID_BUFFER_SIZE, 2 CL_INVALID_CONTEXT"
}

@test "the busy share is of the recorded time" {
	export OCL_ICD_VENDORS=${THAPI_TEST_ICD:-/etc/OpenCL/vendors/pocl.icd}
	profile "$ACTIONS" open launch=1
	check '.run | .recorded_time == .wall_time'
	profile --transport ctf --capture-range solve "$ACTIONS" open launch=1 pause=200 push=solve launch=500 pause=50 pop pause=100 push=solve pause=50 pop
	check '.ranges.data.solve.time as $ranges | .run | .recorded_time >= 0.999 * $ranges and .recorded_time <= .wall_time - 3e8'
	check_from_events
	share=$(tally '.run | 100 * .devices[0].busy_time / .recorded_time')
	contains "$(iprof -r | tail -1)" "$(printf '%.2f%% busy | Recorded time: ' "$share")"
}

@test "the recorded time of a window, of --control, and of several processes" {
	profile --delay 100ms --duration 150ms "$ACTIONS" open pause=400
	check '.run.recorded_time == 150e6'
	# The program makes no call between the two requests, and so never sees the first.
	profile --start-paused "$ACTIONS" open pause=100 'system=iprof --control $PPID start; sleep 0.2; iprof --control $PPID stop' pause=100
	check '.run | .recorded_time >= 2e8 and .recorded_time <= .wall_time - 2e8'
	profile --capture-range solve sh -c 'for _ in 1 2; do "$0" pause=100 push=solve pause=100 pop; done' "$ACTIONS"
	check '.run | .recorded_time >= 2e8 and .recorded_time <= .wall_time - 2e8'
}

@test "a started range gets the work of other threads, and threads have their names" {
	over_threads() {
		profile --transport "$transport" "$ACTIONS" open worker=before push=pushed start=started launch=2 worker=inside end pop lasting-worker=still-there
		check '.ranges.data | (.pushed | has("process_device_time") | not) and .started.device_time == .pushed.device_time'
		started=$(tally .ranges.data.started)
		check_from_events
		check "$started.process_device_time == ([.device[] | select(.[\"Thread name\"] | . == null or . == \"inside\") | .data.Total.time] | add)"
		check '.device | map(.["Thread name"]) | sort == [null, "before", "inside", "still-there"]'
	}
	everywhere_and_through_lttng over_threads
	contains "$(iprof -r)" "Device time of all threads during started: "
	contains "$(iprof -r -e)" " | Thread name: inside | "
	iprof -r -l
	[[ $(grep -aoE 'before|inside|still-there|Host thread' out.pftrace | sort | xargs) == "Host thread before inside still-there" ]]
}

@test "a job has all of those, from its summaries as from its ranks" {
	two_ranks job --capture-range solve "$ACTIONS" open pause=100 start=solve fail=@ worker=other end push=open
	iprof -r job -j >tally.json
	check '.host."1".data | .clFlush.errors == {CL_INVALID_COMMAND_QUEUE: 3} and .Total.error_time == .clFlush.error_time'
	check '.ranges.data.solve.process_device_time == .device.data.Total.time and .run.recorded_time <= .run.wall_time - 1e8'
	check '.run.note_codes == ["different-commands"]'
	contains "$(iprof -r job --debug 2>&1)" "2 ranks are read from summaries"
	rm job/summaries/*
	diff tally.json <(iprof -r job -j)
}

@test "a job's heading has each backend, though one's name starts with another's" {
	two_ranks job "$ACTIONS" open
	rm job/summaries/*
	# As if rank 0 had called only the runtime, and rank 1 only the driver.
	jq '.backends = [{name: "cu", title: "CUDA", level: 1}, {name: "cl", title: "CUDART", level: 1}]' job/ranks/0/run.json >described
	cp described job/ranks/0/run.json
	LC_ALL=C sed -i 's/\x01\x00\x01\x00cl\x00/\x01\x00\x01\x00cu\x00/' job/ranks/1/counters/*
	contains "$(iprof -r job)" "BACKEND_CUDA,BACKEND_CUDART | "
}

@test "each note has a code, and each code is in the manual" {
	profile -137 "$ACTIONS" open push=open pop pop push=open 'system=kill -KILL $PPID'
	check '.run | .note_codes == ["signal", "unended-ranges", "stray-range-ends"] and (.notes | length) == 3'
	codes=$(grep -oE ', "[a-z-]+",' "$SOURCE/xprof/model/notes/wordings.def" | cut -d'"' -f2 | sort -u)
	(($(wc -l <<<"$codes") > 30))
	for code in $codes; do
		grep -qF "\`$code\`" "$SOURCE/docs/reports.md" || contains docs/reports.md "$code"
	done
}

# bats test_tags=unsanitized
@test "oneTBB: a worker's task that is open at exit lasts until then" {
	[[ -e /usr/include/oneapi/tbb.h ]] || skip "oneTBB is not installed"
	g++ -pthread "$HERE/tbb.cpp" -o tbb -ltbb
	profile --transport ctf ./tbb
	check '.run.notes == [] and .ranges.data.Total.max < .run.wall_time'
	check ".ranges.data.Total.call == $(iprof -r -t | grep -c range_push)"
	diff <(tally .ranges) <(iprof -r -j --from-events | jq -cS .ranges)
}
