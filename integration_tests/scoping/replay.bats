# --delay, --duration and --capture-range on a replay.
# shellcheck disable=SC2016,SC2154 # jq's variables; and those set by bats' run and by work.bash
load ../helpers/common
load ../helpers/work
load ../helpers/traces
load ../helpers/explain

# All that is the same from one run of a program to the next.
COUNTS='[counts, (.ranges, .marks | .data // {} | map_values(.call)), .memory.peak, .memory.allocations, .run.note_codes]'

# Records three steps of 1, 10 and 100 launches, and sets $second and $third to times in nanoseconds before those.
record_steps() {
	coproc iprof --no-analysis "$@" -- "$WORK" steps
	local pid=$COPROC_PID input=${COPROC[1]} count
	for count in 1 10 100; do
		echo "$count" >&"$input"
		read -r -u "${COPROC[0]}"
		sleep 0.2
	done
	exec {input}>&-
	wait "$pid"
	iprof -r -l --delay 0
	decode_timeline
	read -r second third < <(tally 'map(select(.name == "Recording"))[0].start as $launch |
		map(select(.name == "clFinish").end - $launch + 1e8) | "\(.[0]) \(.[1])"' | tr -d '"')
}

@test "every backend: --capture-range on a replay keeps what it keeps in a recording" {
	same_as_recorded() {
		profile --capture-range 'inn*,wait' -- "$WORK" ranges
		mv tally.json live.json
		iprof --no-analysis -- "$WORK" ranges
		profile -r --capture-range 'inn*,wait'
		diff <(tally "$COUNTS" live.json) <(tally "$COUNTS")
		check 'commands("Total") == 12 and (.run.recorded_time - .ranges.data.inner.time - .ranges.data.wait.time | fabs) < 1e5'
	}
	on_each_backend same_as_recorded
}

@test "--delay and --duration choose a part of every report, through either transport" {
	use_test_driver
	chooses() {
		record_steps --transport "$transport"
		local middle=(--delay "${second}ns" --duration "$((third - second))ns")
		profile -r --delay "${second}ns"
		check "commands(\"plain\") == 110 and calls(\"clFinish\") == 2 and calls(\"clCreateContext\") == 0 and .run.complete and
			(.run.wall_time - .run.recorded_time - $second | fabs) < 10"
		profile -r --duration "${second}ns"
		check 'commands("plain") == 1 and calls("clCreateContext") == 1'
		explain -r "${middle[@]}"
		explained "commands(\"plain\") == 10 and (.run.recorded_time - $((third - second)) | fabs) < 10 and
			.explanation.critical_path.time == .run.recorded_time"
		run -0 iprof -r -t "${middle[@]}"
		[[ $(grep -c 'clEnqueueNDRangeKernel_e' <<<"$output") == 20 && $(grep -c device:command <<<"$output") == 10 ]]
		iprof -r -l "${middle[@]}"
		decode_timeline
		check '[.[].name] | (map(select(. == "plain")) | length) == 10 and (map(select(. == "Recording")) | length) == 1'
	}
	on_each_transport chooses
}

@test "the explanation and the memory are those of the ranges that were chosen" {
	profile --capture-range all -- "$PROGRAMS/data/cl" allocate-in-loop
	mv tally.json live.json
	iprof --no-analysis -- "$PROGRAMS/data/cl" allocate-in-loop
	explain -r --capture-range all
	diff <(tally '[counts, memory]' live.json) <(tally '[counts, memory]')
	explained 'memory == [2097152, 21, 0, 0] and finding("compile") == null and .explanation.critical_path.time == .run.recorded_time'
}

@test "CPU samples and the flame graph are those of the part" {
	[[ -e $LIBDIR/thapi/iprof_stacks.so ]] || skip "built without stacks"
	iprof --sample-cpu -- true || skip "the kernel refuses to sample"
	profile --sample-cpu --transport ctf -- "$PROGRAMS/data/cl" rebuild
	whole=$(tally .cpu.data.Total.samples)
	profile -r --delay 0
	check ".cpu.data.Total.samples == $whole"
	profile -r --capture-range all --flamegraph part.folded
	check ".cpu.data.Total.samples | . > 0 and . < $whole"
	grep -q ';rebuild;\|make_again' part.folded
	run -1 grep -q data_open part.folded
}

@test "a part that has nothing says so, and a run with only a tally is refused" {
	use_test_driver
	iprof --no-analysis -- "$WORK" ranges
	profile -r --delay 1h
	has_note "no call in the part of the run that was chosen"
	check '.run.recorded_time == 0'
	profile -r --capture-range absent
	has_note "'absent' matched no range"
	profile -- "$WORK" ranges
	run -2 iprof -r --delay 1
	contains "$output" "--delay needs a trace"
}
