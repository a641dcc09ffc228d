# --sample-cpu
# shellcheck disable=SC2016,SC2030,SC2031,SC2154 # jq's variables; and those set by bats' run
load ../helpers/common
load ../helpers/traces
load ../helpers/work
load ../helpers/stacks

need_sampling() {
	local said
	said=$(iprof --sample-cpu --trace-output probe true 2>&1)
	[[ $said != *"is not sampled"* ]] || skip "${said%%$'\n'*}"
	build_optimised "$HERE/busy.c" -o busy -ldl
}

sample() {
	profile --sample-cpu --flamegraph out.folded "$@"
}

# weighs_about PATTERN MILLISECONDS: a busy machine may take part of that time from the program.
weighs_about() {
	local ms=$(($(weight "$1") / 1000000))
	((ms >= $2 / 2 && ms <= $2 * 2)) || contains "$(cat out.folded)" "$2 ms, not $ms, in $1"
}

@test "two busy functions at 3:1, as an ordinary user, and as perf finds them" {
	need_sampling
	as_user=()
	if ((EUID == 0)); then
		as_user=(setpriv --reuid 65534 --regid 65534 --clear-groups)
		open_place=$(mktemp -d -p /tmp)
		cp -a "$PREFIX" "$open_place/prefix"
		cp busy "$open_place"
		chmod -R a+rwX "$open_place"
		cd "$open_place"
		PATH=$open_place/prefix/bin:$PATH
	fi
	run -0 --separate-stderr "${as_user[@]}" iprof --sample-cpu=1kHz -j --analysis-output tally.json --trace-output run ./busy split
	check ".cpu | .hz == 1000 and .lost_samples == 0 and (.data.Total.time / $output | . > 0.8 and . < 1.2)"
	# The rest is the start of the process, which is slow under a sanitizer.
	check '.cpu.data | .main.time_with_callees > 0.9 * .Total.time and .main.samples == 0'
	share='.cpu.data | .three_parts.samples / (.three_parts.samples + .one_part.samples)'
	check "$share | . > 0.70 and . < 0.80"
	(($(du -sk run | cut -f1) < 100))
	need_command perf
	perf record -q -e cpu-clock:u -F 1000 -o perf.data ./busy split
	theirs=$(perf script -i perf.data -F ip,sym | awk '/three_parts/ { three++ } /one_part/ { one++ } END { print three / (three + one) }')
	check "($share) - $theirs | fabs < 0.07"
}

teardown() {
	[[ -z ${open_place-} ]] || rm -rf "$open_place"
}

@test "threads, children, exec, signal handlers, libraries, the vDSO, stripped code and a frame too large" {
	need_sampling
	build_libraries
	sample ./busy places
	weighs_about '^cpu;[^;(]+;[^;]+;in_thread;for_a_while;one_part;spin ' 100
	weighs_about '^cpu;_start;.*;places;in_child;for_a_while;one_part' 100
	weighs_about '^cpu;_start;.*;main;.*after_exec;for_a_while;one_part' 100
	weighs_about '^cpu;_start;.*;places;(raise|gsignal);.*in_handler;for_a_while;one_part' 100
	weighs_about '^cpu;\(cut\);with_large_frame;for_a_while;one_part' 100
	has_stack '^cpu;_start;.*;in_library;busy_library;hidden_loop;spin '
	has_stack '^cpu;_start;.*;in_library;busy_library;stripped.so\+0x[0-9a-f]+ '
	has_stack '^cpu;_start;.*;in_vdso;.*clock_gettime'
	lacks_stack 'restore_rt|Thapi'
	check '.cpu.data["stripped.so (stripped)"].samples > 0 and .run.complete'
	mv out.folded recorded.folded
	rm busy ./*.so
	iprof -r --flamegraph out.folded >report
	cmp out.folded recorded.folded
	grep -qE '^ *one_part \| +[0-9.]+ms \| +[0-9.]+% \| +[0-9]+ \| +[0-9.]+% \| $' report
	iprof -r --csv | grep -qE '^cpu,,one_part,[0-9]+,0,[0-9]+,0,0,ns$'
}

@test "samples follow the toggle, --capture-range, --control and the window" {
	need_sampling
	sample ./busy toggle "$LIBDIR/libThapi.so"
	weighs_about while_on 200
	lacks_stack while_off
	sample --ignore-toggle ./busy toggle "$LIBDIR/libThapi.so"
	weighs_about while_off 200
	sample --capture-range wanted ./busy ranges
	weighs_about 'while_on|in_child' 200
	lacks_stack while_off
	sample --start-paused ./busy controlled
	weighs_about while_on 100
	lacks_stack while_off
	sample --delay 0.9 --duration 1.3 ./busy windowed
	weighs_about while_on 100
	lacks_stack while_off
	sample --start-paused ./busy after-exec
	has_note "no sample of the CPU fell while recording was on"
}

@test "the export has a row for each sample, with the flame graph's times" {
	[[ -e $LIBDIR/thapi/iprof_sqlite.so ]] || skip "built without SQLite"
	need_command sqlite3
	need_sampling
	sample --export run.db ./busy ranges
	IFS='|' read -r total in_main astray processes < <(sqlite3 run.db "SELECT sum(duration),
		sum(duration * (stack IN (SELECT id FROM stacks WHERE function = 'main'))),
		sum(time NOT BETWEEN 0 AND $(tally .run.wall_time) + 1e9), count(DISTINCT process) FROM samples")
	((in_main > 0 && astray == 0 && processes == 2 && total == $(weight .) && in_main == $(weight '(^|;)main[; ]')))
}

in_the_timeline() {
	iprof --sample-cpu --transport "$transport" -l ./busy ranges
	"$PYTHON" -c '
import struct, sys
times = [ns for ns, *_ in struct.iter_unpack("QQII", open(sys.argv[1], "rb").read())]
assert len(times) > 200 and times == sorted(times)' thapi-traces/*/samples
	decode_timeline
	check 'map(select(.name == "wanted"))[0] as $range | map(select(.category == "sample")) |
		all(.track | startswith("process/Samples of the CPU/")) and (unique_by(.process) | length == 1) and
		(map(select(.name == "for_a_while").track) | unique | length) == 2 and
		(map(select(.name == "while_on")) | all(.start >= $range.start - 1.6e6 and .end <= $range.end) and (map(.end - .start) | add) > 50e6) and
		(map(select(.name == "while_off")) | length > 1 and all(.end <= $range.start or .start >= $range.end - 1.6e6))'
}

@test "samples are in time order, and in the timeline on the trace's clock" {
	need_sampling
	on_each_transport in_the_timeline
	truncate -s 240 thapi-traces/*/samples
	LTTNG_HOME=$PWD run -1 iprof -r -l
	contains "$output" "samples could not be read whole: it is cut short"
}

@test "in the timeline a function goes on over a pre-emption, and ends at a sleep" {
	need_sampling
	iprof --sample-cpu --no-analysis ./busy ranges
	# One sample, repeated: a period apart, after 20 ms, and after 200 ms.
	"$PYTHON" -c '
import struct, sys
ns, *rest = struct.unpack_from("QQII", open(sys.argv[1], "rb").read())
count = len(open(sys.argv[1], "rb").read()) // 24
times = [0, 1, 2, 22, 23, *range(223, 218 + count)]
open(sys.argv[1], "wb").write(b"".join(struct.pack("QQII", ns + ms * 10**6, *rest) for ms in times))' thapi-traces/*/samples
	iprof -r -l
	decode_timeline
	check 'map(select(.category == "sample")) | group_by(.end) | length == 2 and (.[0] | all(.end - .start | . > 23e6 and . < 25e6))'
}

@test "lost samples are counted, also if no record follows them" {
	need_sampling
	sample ./busy stops-iprof
	check '.cpu | .lost_samples > 100 and (.lost_samples + .data.Total.samples | . > 350 and . < 750)'
	check '.run.complete == false'
	has_note "CPU samples were lost"
}

@test "samples in the tracer are its own, under the API function" {
	need_sampling
	use_test_driver
	build_callers
	sample --call-stacks ./callers polls
	has_stack '^cpu;.*;work_wait;clFinish;\(iprof\) '
	lacks_stack 'unw|_UL|clFinish;clFinish'
	check '.cpu.data | .["(iprof)"].samples > .Total.samples / 4'
}

@test "if the kernel refuses, the setting is named and the run goes on" {
	build_c "$HERE/refuse_perf.c" -o refuse_perf
	./refuse_perf iprof --sample-cpu -j --analysis-output tally.json "$WORK" mixed 2>errors
	contains "$(cat errors)" "THAPI: the CPU is not sampled: perf_event_open: Permission denied; kernel.perf_event_paranoid is $(cat /proc/sys/kernel/perf_event_paranoid)"
	check '.cpu == null and commands("Total") == 75'
}

@test "frequencies as people type them" {
	need_sampling
	for given in "=250" "=250Hz" "=0.25k" " 250"; do
		# shellcheck disable=SC2086 # one of them is two words
		profile --sample-cpu$given true
		check '.cpu.hz == 250'
	done
	rm -r thapi-traces
	refuses 2 "from 1 to 10000, not '0'" --sample-cpu=0 true
	refuses 2 "from 1 to 10000, not 'fast'" --sample-cpu=fast true
	refuses 2 "--sample-cpu is for recording" -r --sample-cpu
}

@test "the place of a call, from samples of a program without lines, is its caller and no frame of the runtime" {
	need_sampling
	compile -g0 -O0 "$SOURCE/examples/saxpy.c" -o saxpy -lOpenCL
	profile --explain --sample-cpu -- ./saxpy
	check '.explanation.findings | any([.subject, .where] == ["clBuildProgram", "main"])'
}
