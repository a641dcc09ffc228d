# --limit, and the manual's recipe for CI.
# shellcheck disable=SC2016,SC2154 # for sh and jq; and those set by bats' run and by the helpers
load ../helpers/common
load ../helpers/work
load ../helpers/recording

# gate STATUS PART ARGUMENTS
gate() {
	run "-$1" --separate-stderr iprof "${@:3}"
	contains "$stderr" "$2"
}

@test "each metric holds at its own figure, and is exceeded just below" {
	use_real_driver
	profile --trace-output run sh -c "$WORK mixed && $WORK ranges && $WORK leaks"
	at=() below=()
	while read -r metric unit figure; do
		at+=(--limit "$metric=$(tally "$figure")${unit#-}")
		below+=(--limit "$metric=$(tally "$figure - 1")${unit#-}")
	done <<-'EOF'
		wall_time ns .run.wall_time
		host_time ns .host."1".data.Total.time
		host_calls:clEnqueue*Buffer - ([.host."1".data | to_entries[] | select(.key | test("^clEnqueue.*Buffer$")).value.call] | add)
		device_time ns .device.data.Total.time
		device_calls:saxpy - 12
		range_time:inner ns .ranges.data.inner.time
		bytes B 3398
		memory B .memory.peak
	EOF
	run -0 --separate-stderr iprof -r run "${at[@]}"
	(($(grep -c ' holds: ' <<<"$stderr") == ${#at[@]} / 2))
	contains "$output" "Device profiling"
	run -3 --separate-stderr iprof -r run "${below[@]}"
	(($(grep -c ' is exceeded: ' <<<"$stderr") == ${#at[@]} / 2))
	contains "$stderr" "limit device_calls:saxpy=11 is exceeded: 12 is 1 (9.09%) over 11"

	for option in -k -e --csv; do
		gate 3 "32 is 2" -r run "$option" --limit "device_calls:$SCALE=30" --limit bytes=1MB
	done
	for typed in ' Device-Calls : plain = 0.04k ' device_calls:p*=40; do
		gate 3 "45 is 5 (12.50%) over 40" -r run --limit "$typed"
	done
}

@test "relative limits go by the base (test driver)" {
	iprof --trace-output base -j --metadata --analysis-output base.json "$ACTIONS" open launch=100
	iprof --trace-output run "$ACTIONS" open launch=110 push=new pop
	for base in base base.json; do
		gate 0 "holds: 110 of 110; the base has 100" -r run --diff "$base" --limit device_calls=+10% --limit device_calls=+10
		gate 3 "110 is 1 (0.92%) over 109; the base has 100" -r run --diff "$base" --limit 'device_calls=+9.9 %'
	done
	gate 3 "over 99" -r base --diff run --limit device_calls=-10%
	gate 3 "'new' matches nothing in the base" -r run --diff base --limit range_time:new=+10%
	gate 3 "the base is this same run" -r run --diff run --limit device_calls=+10%
	for change in '.run.complete = false' '.metadata.scope = "--delay 1"' '.run.job.ranks = 2' '.metadata.exit_status = 1'; do
		jq "$change" base.json >other.json
		gate 3 "cannot be checked: the " -r run --diff other.json --limit device_calls=+50%
	done
}

@test "nothing passes by accident, and the application's failure comes first (test driver)" {
	gate 3 "'plian' matches nothing in this run" --limit device_calls:plian=5 "$ACTIONS" open launch=1
	gate 3 "this run has no device_time" --no-profile --limit device_time=1h "$ACTIONS" open launch=1
	gate 3 "this run recorded nothing" --limit wall_time=1h true
	gate 3 "this run recorded nothing" --start-paused --limit host_calls=1M "$ACTIONS" open launch=1
	gate 7 "exited with status 7" --trace-output failed --limit device_calls=5 sh -c "$ACTIONS open launch=1; exit 7"
	gate 3 "exited with status 7" -r failed --limit device_calls=5
	gate 137 "is exceeded" --trace-output killed --limit device_calls=0 "$ACTIONS" open launch=1 'system=kill -KILL $PPID'
	gate 3 "this run is incomplete" -r killed --limit device_calls=5
	iprof --trace-output damaged "$ACTIONS" open launch=1
	truncate -s 200 damaged/counters/*
	gate 3 "this run is incomplete" -r damaged --limit wall_time=1h
}

@test "what a complete run has left out does not make a limit hold (test driver)" {
	gate 3 "cannot be checked: --kernels 'saxyp' matched no kernel" \
		--kernels plain --kernels saxyp --limit device_calls=5 "$ACTIONS" open launch=1
	gate 0 "holds: " -r --limit host_calls=1k
	gate 0 "holds: 1 of 5" --exclude-kernels saxyp --limit device_calls=5 "$ACTIONS" open launch=1
	gate 3 "cannot be checked: --capture-range 'stpe' matched no range" \
		--capture-range step --capture-range stpe --limit device_calls=5 "$ACTIONS" open push=step launch=1 pop

	gate 3 "the range 'step' was never ended" \
		--limit range_time:step=1h "$ACTIONS" open push=inner pop push=step pop push=all push=step
	gate 0 "holds: " -r --limit range_time:inner=1h
	job 2 --trace-output job "$ACTIONS" open push=step pop push=step
	gate 3 "never ended" -r job --limit range_time=1h

	iprof -j --metadata --analysis-output base.json "$ACTIONS" open launch=1
	jq '.host."3" = .host."1"' base.json >more.json
	gate 0 "holds: " -b cl --diff base.json --limit host_calls=+0% "$ACTIONS" open launch=1
	gate 3 "a table that this run lacks" -r --diff more.json --limit host_calls=+0%
	iprof "$ACTIONS" open launch=1
	gate 0 "holds: " -r --diff more.json --limit host_calls=+0%
	gate 3 "a table that this run lacks" -r -b cl --diff more.json --limit host_calls=+0%
}

@test "untimed commands count against a limit" {
	use_real_driver
	gate 3 "2 commands are untimed, which could exceed it" --limit device_calls=2 "$PROGRAMS/opencl/device_work" never-starts
	gate 0 "holds: 1 of 3" -r --limit device_calls=3 --limit device_time=1h
}

@test "in a job the rank that reports gives the status (test driver)" {
	job 2 --limit device_calls=3 "$ACTIONS" open launch=@
	for rank in 0 1; do
		{ JOB=second as_rank "$rank" 2 iprof --limit device_calls=3 "$ACTIONS" open launch=2 || echo "$?" >>statuses; } 3>&- &
	done
	wait
	[[ $(<statuses) == 3 ]]
	JOB=third run -3 as_rank 0 2 iprof --job-wait 0 --limit device_calls=100 "$ACTIONS" open launch=1
	contains "$output" "this run is incomplete"
}

@test "a limit that cannot be understood is refused before the program starts" {
	while IFS='|' read -r limit part; do
		refuses 2 "$part" --limit "$limit" touch started
	done <<-'EOF'
		device_time|needs METRIC[:GLOB]=VALUE
		kernel_time=2s|there is no metric 'kernel_time' (available: wall_time,
		device_time=|needs a time
		device_time=2MB|needs a time
		device_time=5831000|give the time a unit
		bytes=2s|needs a size
		host_calls=5,000|needs a count
		host_calls=5.000|needs a count
		host_calls=-1|needs a count
		host_calls:=1|the glob is empty
		wall_time:x=1s|takes no glob
		bytes=+10%|needs --diff
		bytes=90%|give the change a sign
		bytes=+1,5%|needs a change
	EOF
	refuses 2 "--no-analysis prints no report" --no-analysis --limit bytes=1 touch started
}

@test "the manual's recipe passes on the same program, and fails on one that launches more" {
	use_real_driver
	recipe() {
		sed -n '/^## A gate for CI/,/^## /p' "$SOURCE/docs/comparing.md" | awk -v block="$1" '/^```/ { n++; next } n == 2 * block - 1'
	}
	mkdir ci
	printf '#!/bin/sh\n%s mixed && %s open launch=$LAUNCHES\n' "$WORK" "$ACTIONS" >app
	chmod +x app
	LAUNCHES=1 bash -ec "$(recipe 1)"
	LAUNCHES=1 run -0 bash -ec "$(recipe 2)"
	LAUNCHES=2 run -3 bash -ec "$(recipe 2)"
	contains "$output" "limit device_calls=+0% is exceeded"
}
