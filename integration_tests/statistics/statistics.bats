# Each row's first, median, 95th percentile and deviation; the time in the queue; --top and --sort; the overview.
# shellcheck disable=SC2016,SC2030,SC2031,SC2154 # jq's variables; and those set by bats' run and by the helpers
load ../helpers/common
load ../helpers/traces
load ../helpers/work
load ../helpers/jobs

VARIED=$SHARED/varied-cl
OPENCL=$SHARED/statistics-opencl

setup_file() {
	once "$VARIED" build_with_work "$VARIED" "$TESTS/statistics/varied.c"
	once "$OPENCL" build_c "$TESTS/statistics/opencl.c" -o "$OPENCL" -lOpenCL
}

setup() {
	enter_test_directory
}

with_varied() {
	local VARIED=$SHARED/varied-$backend
	once "$VARIED" build_with_work "$VARIED" "$TESTS/statistics/varied.c"
	rm -rf thapi-traces
	"$@"
}

# agrees_with LISTING...: tally.json does.
agrees_with() {
	(($("$PYTHON" "$TESTS/statistics/exact.py" tally.json "$@") >= 10))
}

# The names in the first table of the text.
names() {
	iprof -r "$@" | awk -F' *[|] *' 'NR > 3 && !NF { exit } NR > 3 { sub(/^ */, "", $1); print $1 }'
}

@test "the figures of a killed program are those of its listing, from counters and from events, on each backend" {
	compare() {
		profile -137 --transport ctf "$VARIED" 150 kill
		iprof -r -t >listing
		agrees_with listing
		check '.host."1".data | map(select(.error == .call) | has("first", "median", "p95", "stddev")) | length == 4 and (any | not)'
		check_from_events
	}
	on_each_backend with_varied compare
}

@test "a job's figures are those of all ranks' calls, from summaries as from events" {
	job 3 "${JSON[@]}" --transport ctf --trace-output run "$VARIED" @0
	for rank in 0 1 2; do
		iprof -r run/ranks/$rank -t >listing$rank
	done
	agrees_with listing?
	contains "$(iprof -r run --debug 2>&1)" "3 ranks are read from summaries"
	diff <(iprof -r run --statistics) <(iprof -r run --statistics --from-events)
	iprof -r run | grep -E '^Host time of the mean rank.s busiest thread: .* outside the API \([0-9]+%\)$'
}

@test "a tally without a trace has the time in the queue, the kinds and the bandwidth, on each backend" {
	tally_only() {
		profile "$WORK" mixed
		check '.device.data | (.Total | has("kind") | not) and (del(.Total) | map(.kind) | group_by(.) | map(length) | .[0] == 3 and length == 2)'
		check '.run.wall_time as $wall | .device.data | .Total.queued == (del(.Total) | map(.queued) | add) and all(.queued < .call * $wall)'
		check '.device.data.plain | .kind == "kernel" and .queued >= 0'
		check '.device.data as $commands | .traffic."1".data | del(.Total) | to_entries | map(select($commands[.key].time > 0))
			| length > 0 and all(.value.bandwidth - .value.time * 1e9 / $commands[.key].time | fabs < 1)'
		iprof -r | grep -E '^Device time: [0-9.]+[num]?s in 70 kernels, [0-9.]+[num]?s in 5 transfers$'
	}
	on_each_backend tally_only
	profile --no-profile "$WORK" mixed
	check '.traffic."1".data.Total | has("bandwidth") | not'
}

@test "a kernel that is held back has the runtime's own time in the queue" {
	profile "$OPENCL" held
	check_expected
}

@test "scripted kernels have known figures, and a busy device gets no pointer to --explain (test driver)" {
	[[ -x $PROGRAMS/work/cuda ]] || skip "built without CUDA"
	# shellcheck disable=SC2086 # several flags
	build_c $API_FLAGS "$TESTS/statistics/cuda.c" -o scripted "$DRIVERS/cuda/libcuda.so.1"
	LD_LIBRARY_PATH=$DRIVERS/cuda profile ./scripted
	check_expected
	run -0 iprof -r
	[[ $output == *"Device time: 16.75min in 101 kernels"* && $output != *--explain* ]]
}

@test "--statistics adds columns after the others, in text and CSV" {
	iprof --analysis-output plain "$VARIED" 5
	iprof -r --statistics >wide
	[[ $(grep -cE '\| +First \| +Median \| +P95 \| +StdDev \| $' wide) == 2 ]]
	grep -E '\| +Max \| +First \| +Median \| +P95 \| +StdDev \| +Queued \| $' wide
	grep -E 'clEnqueueWriteBuffer .* [0-9.]+[kMGT]?B/s \| $' wide
	grep -E 'clFlush (\|[^|]*){6}\| +1 (\| +){4}\| $' wide
	diff <(grep -v Total plain | cut -d'|' -f1-7) <(grep -v Total wide | cut -d'|' -f1-7)
	iprof -r -j >tally.json
	iprof -r --csv --statistics >wide.csv
	diff <(iprof -r --csv) <(cut -d, -f1-9 wide.csv)
	[[ $(head -1 wide.csv) == *,unit,first,median,p95,stddev,queued,bandwidth ]]
	grep -x "device,,plain,.*,ns,$(tally '.device.data.plain | [.first, .median, .p95, .stddev, .queued]' | tr -d '[]')," wide.csv
}

@test "--sort orders the text, and --top puts the rest in one row" {
	profile "$VARIED" 20
	local -A keys=([time]='-.value.time' [calls]='-.value.call, -.value.time' [max]='-.value.max, -.value.time' [name]=0)
	for key in "${!keys[@]}"; do
		jq -r ".host.\"1\".data | del(.Total) | to_entries | sort_by(${keys[$key]}, .key)[].key, \"Total\"" tally.json >expected
		diff expected <(names --sort "$key")
		diff <(head -2 expected; echo "($(($(wc -l <expected) - 3)) others)"; echo Total) <(names --sort "$key" --top 2)
	done
	diff <(iprof -r | grep Total | tr -d ' ') <(iprof -r --top 1 | grep Total | tr -d ' ')
	iprof -r --top 1 --sort calls | grep -m1 others | grep -E "% \| +$(tally 'calls("Total") - calls("clEnqueueNDRangeKernel")') \|"
	diff <(iprof -r) <(iprof -r --top 1000)
	iprof -r -j --top 1 --sort name | cmp - tally.json
}

@test "bad values of --top and --sort" {
	refuses 2 "--top needs a positive number of rows, not '0'" --top 0 true
	refuses 2 "--top needs a positive number of rows, not 'few'" --top few true
	refuses 2 "--sort must be time, calls, max or name, not 'size'" --sort size true
}

@test "an older run lacks the figures and says so, and its trace has them" {
	for old in format-1-ctf format-2; do
		run -0 --separate-stderr iprof -r "$TESTS/frozen/$old/run" --statistics -j
		contains "$stderr" "its counters lack these figures; --from-events takes them from the trace"
		echo "$output" >tally.json
		check '[.host."1", .device, .traffic."1" | .data[]? | has("first", "median", "p95", "stddev", "kind", "queued", "bandwidth")] | any | not'
		iprof -r "$TESTS/frozen/$old/run" -j --from-events >tally.json
		check '.device.data | del(.Total) | all(.median >= .min and .p95 <= .max and has("kind") and has("queued"))'
	done
	iprof -r "$TESTS/frozen/format-2/run" --statistics | grep -E '^ *plain .* 0 (\| +){5}\| $'
}

@test "the overview's host time adds up, and counts a call inside another once" {
	profile --transport ctf "$OPENCL" nested
	check_expected
	iprof -r >text
	diff text <(iprof -r --from-events)
	line=$(grep -E '^Host time: [0-9.]+m?s compiling \([0-9]+%\), .* outside the API \([0-9]+%\)$' text)
	[[ $line != *waiting* ]]
	parts=$(grep -oE '[0-9.]+[num]?s' <<<"$line" | sed 's/ns//; s/us/e3/; s/ms/e6/; s/s/e9/' | paste -sd+)
	check "($parts) / .run.recorded_time - 1 | fabs < 0.01"
}

@test "the overview points to --explain only if the device was mostly idle" {
	run -0 iprof "$WORK" mixed
	[[ ${lines[-2]} == "The device was mostly idle: --explain "* && ${lines[-1]} == "Wall time: "* ]]
	run -0 iprof --exclude-kernels plain "$WORK" mixed
	[[ $output != *--explain* ]]
	run -0 iprof --no-profile "$WORK" mixed
	[[ $output != *--explain* && $output != *"Device time"* ]]
}

@test "the counter file of a long run stays small" {
	profile "$VARIED" 2000
	(($(stat -c %s thapi-traces/*/counters/*) <= 65536))
	check '.ranges.data.round | .call == 4000 and .min <= .median and .median <= .p95 and .p95 <= .max'
}
