# Ranges, marks and values: from thapi.h, Fortran, Python, NVTX and ITT.
# shellcheck disable=SC2030,SC2031,SC2154 # set by bats' run, and by work.bash
load ../helpers/common
load ../helpers/traces
load ../helpers/work

HERE=$TESTS/annotations

ranges_scenario() {
	once "$SHARED/ranges" build_c "$HERE/ranges.c" -o "$SHARED/ranges"
	[[ -x ranges ]] || cp "$SHARED/ranges" .
	profile "${@:1:$#-1}" ./ranges "${@: -1}"
	check_expected
}

# device_time_is RANGE KERNELS...
device_time_is() {
	check "(.ranges.data[\"$1\"].device_time) == ([.device.data[$(printf '"%s",' "${@:2}") \"\"].time] | add + 0)"
}

with_device_work() {
	profile --transport "$transport" "$WORK" ranges
	check '(.ranges.data | map_values(.call)) == {outer: 1, inner: 3, wait: 1, Total: 5} and .marks.data.step == {call: 3}'
	check '.ranges.data | .outer.time > .inner.time and .inner.device_time > 0'
	device_time_is outer "$SAXPY" "$SCALE"
	device_time_is inner "$SCALE"
	device_time_is wait
	check_from_events
	iprof -r -j --kernels saxpy >tally.json
	device_time_is outer "$SAXPY"
	iprof -r -t -l >listing
	[[ $(grep -c 'annotation:range_pop: backend: "thapi", name: "inner"' listing) == 3 ]]
	decode_timeline
	# shellcheck disable=SC2016 # jq's variables
	check 'map(select(.track | endswith("/Ranges"))) | map(.name) == ["outer", "inner", "step", "inner", "step", "inner", "step", "wait"]
		and (.[0] as $outer | .[1:7] | all(.start >= $outer.start and .end <= $outer.end))'
}

@test "a range has its host time and the device time of its work, in every report" {
	on_each_transport on_each_backend with_device_work
}

@test "the tables, CSV and babeltrace2" {
	iprof --no-analysis "$WORK" ranges
	check_with_babeltrace 1000000
	run -0 iprof -r
	contains "$output" "Ranges | 1 Hostnames | 1 Processes | 1 Threads | "
	grep -qE '^ *Name \| +Time \| Time\(%\) \| Calls \| +Average \| +Min \| +Max \| +Device \| $' <<<"$output"
	[[ $(awk -F'|' '$1 ~ /inner/ { print $4 + 0 }' <<<"$output") == 3 ]]
	contains "$output" $' step |     3 | \n'
	run -0 iprof -r --csv
	contains "$output" $'\nranges,,inner,3,0,'
	contains "$output" $'\nranges_device,,inner,3,0,'
	contains "$output" $'\nmarks,,step,3,0,0,0,0,ns'
	run -0 iprof --no-profile "$WORK" ranges
	[[ $output == *Ranges* && $output != *"Device |"* ]]
}

@test "times, and names that change, are missing or are awkward" {
	ranges_scenario timed
}

@test "a pop without a push, and a push without a pop, are reported" {
	ranges_scenario -137 unmatched
	has_note "2 pops or ends had no range to end"
	has_note "1 range was never ended, and so is not in the table: 'open'"
}

# bats test_tags=threads
@test "a thousand threads, and a fork inside a range" {
	ranges_scenario threads-and-fork
	ranges_scenario --transport ctf threads-and-fork
	iprof -r -j --from-events >events.json
	[[ $(tally .ranges) == "$(tally .ranges events.json)" ]]
}

# bats test_tags=unsanitized
@test "a million names, and ranges 5000 deep, take bounded memory" {
	ranges_scenario limits
}

# bats test_tags=unsanitized
@test "annotations reach the tracer however the program is linked, and do nothing without it" {
	for flags in "-fno-pie -no-pie" "-fno-pie -no-pie -flto" "-fno-pie -no-pie -fuse-ld=gold" "-fpie -pie -O0"; do
		# shellcheck disable=SC2086 # several flags
		build_c $flags "$HERE/ranges.c" -o ranges
		ranges_scenario timed
	done
	rm -r thapi-traces
	build_c -static "$HERE/ranges.c" -o ranges
	run -0 --separate-stderr ./ranges timed
	[[ -z $stderr && ! -e thapi-traces ]]
}

# prints_with COMPILER FLAGS
prints_with() {
	need_command "$1"
	build "$@" -pedantic -Wconversion "$HERE/print.c" -o print
	./print >expected 2>errors
	[[ ! -s errors ]]
	run -0 --separate-stderr iprof -t --analysis-output listing ./print
	diff expected - <<<"$output"
	while read -r line; do
		grep -qF "annotation:print: expression: $line" listing || contains "$(cat listing)" "$line"
	done <expected
}

@test "thapi_print in C11 and C++11, with gcc" {
	prints_with gcc -std=c11
	prints_with g++ -std=c++11 -x c++
	prints_with g++ -std=c++20 -x c++
}

@test "thapi_print in C11 and C++11, with clang" {
	prints_with clang -std=c11
	prints_with clang++ -std=c++11 -x c++
}

draws_counters() {
	iprof --transport "$transport" -l ./print >/dev/null
	decode_timeline
	check 'map(select(.track == "process/step * 1.5") | .value) == [0, 1.5, 3]'
	check 'map(select(.name == "text"))[0].args | .value == "a, b" and .line > 0'
	check 'all(.track != "process/text")'
}

@test "numbers draw counter tracks; a tally says where the values are; too many do not compile" {
	build_c "$HERE/print.c" -o print
	on_each_transport draws_counters
	profile ./print
	has_note "kept only in a trace"
	run -1 build_c -fsyntax-only -x c - <<<$'#include <thapi.h>\nvoid f(void) { thapi_print(1,2,3,4,5,6,7,8,9,10,11,12,13); }'
	contains "$output" "takes up to 12 values"
	run -1 build_c -fsyntax-only -x c - <<<$'#include <thapi.h>\nvoid f(_Complex double z) { thapi_print(z); }'
	contains "$output" "thapi_print_does_not_take_this_type"
}

nvtx_ranges() {
	profile --transport "$transport" ./program
	diff <(./program) - <<<"$output"
	check '(.ranges.data | map_values(.call)) == {plain: 1, "Solver:registered": 1, first: 1, "Solver:span": 1, "été € 🚀": 1, library: 1, Total: 6}'
	check '(.marks.data | map_values(.call)) == {here: 2, "Solver:registered": 1, Total: 3} and .run.notes == []'
	device_time_is plain "$SAXPY"
	device_time_is Solver:registered "$SCALE"
	device_time_is Solver:span plain
	device_time_is first
	check_from_events
	iprof -r -l
	decode_timeline
	check 'map(select(.track | test("NVTX")) | [(.track | sub("thread [0-9]+"; "thread")), .name, .end > .start]) == [
		["thread/NVTX", "plain", true], ["thread/NVTX Solver", "Solver:registered", true],
		["process/NVTX", "first", true], ["process/NVTX Solver", "Solver:span", true],
		["thread/NVTX", "été € 🚀", true], ["thread/NVTX", "library", true],
		["thread/NVTX", "here", false], ["thread/NVTX", "here", false], ["thread/NVTX Solver", "Solver:registered", false]]'
}

@test "NVTX, with NVIDIA's headers" {
	[[ -e $CUDA_DIRECTORY/include/nvtx3/nvToolsExt.h ]] || skip "the CUDA toolkit has no NVTX headers"
	build_c -isystem "$CUDA_DIRECTORY/include" -DLIBRARY "$HERE/nvtx.c" -shared -fPIC -o libown.so
	build_with_work program -isystem "$CUDA_DIRECTORY/include" "$HERE/nvtx.c" "$PWD/libown.so"
	on_each_transport nvtx_ranges
	iprof -r -j -b cl >tally.json
	check '.ranges == null and commands("Total") == 3'
	profile -b cl ./program
	check '.ranges == null'
	profile --capture-range 'Solver:*' ./program
	check 'commands("Total") == 2'
	NVTX_INJECTION64_PATH=/other/tool.so profile ./program
	contains "$stderr" "NVTX_INJECTION64_PATH names another tool"
}

itt_tasks() {
	profile --transport "$transport" ./program
	[[ $output == "done" ]]
	check '(.ranges.data | map_values(.call)) == {"Solver:step": 1, "Late:overlapped": 1, Total: 2} and .marks.data["Late:step"].call == 1'
	check 'commands("Total") == 2 and .run.toggle == {start: 1, stop: 1} and .run.notes == []'
	device_time_is Solver:step "$SAXPY"
	device_time_is Late:overlapped "$SCALE"
	check_from_events
}

@test "ITT, with Intel's library" {
	[[ -e ${THAPI_TEST_ITT-}/lib/libittnotify.a ]] || skip "THAPI_TEST_ITT names no directory with ittapi"
	build_with_work program -isystem "$THAPI_TEST_ITT/include" "$HERE/itt.c" "$THAPI_TEST_ITT/lib/libittnotify.a"
	on_each_transport itt_tasks
	profile --ignore-toggle ./program
	check 'commands("Total") == 3 and .ranges.data["Late:paused"].call == 1'
	profile -b cl ./program
	check 'commands("Total") == 3 and .ranges == null'
}

installed() {
	PKG_CONFIG_PATH=$LIBDIR/pkgconfig pkg-config "$@" thapi
}

@test "Python" {
	use_test_driver
	PYTHONPATH=$(installed --variable=pythonpath)
	export PYTHONPATH PYTHONDONTWRITEBYTECODE=1
	same_as_untraced "$PYTHON" "$HERE/scoped.py"
	check '(.ranges.data | map_values(.call)) == {decorated: 3, "été": 1, Total: 4} and calls("Total") == 3 and .marks.data.here.call == 1'
	same_as_untraced "$PYTHON" "$HERE/scoped.py" toggle
	check '.ranges.data.decorated.call == 1 and calls("Total") == 1 and .run.toggle == {start: 1, stop: 2}'
	profile "$PYTHON" "$HERE/tasks.py"
	check '.ranges.data | .brief.time >= 20e6 and .brief.time < .lengthy.time and .lengthy.time >= 300e6 and .whole.time >= .lengthy.time'
}

@test "Fortran" {
	need_command gfortran
	flags=(-O2 -std=f2008 -Wall -Wextra -Werror "$(installed --variable=fortran_source)" "$HERE/scoped.F90" -ldl)
	gfortran "${flags[@]}" -o whole
	same_as_untraced ./whole
	check '(.ranges.data | keys) == ["Total", "inner", "outer"] and .marks.data.Total.call == 2'
	# shellcheck disable=SC2046 # several flags
	gfortran -DWITH_TOGGLE "${flags[@]}" $(installed --libs) -o toggled
	same_as_untraced ./toggled
	check '.ranges.data.Total.call == 2 and .marks == null and .run.toggle == {start: 1, stop: 2}'
}
