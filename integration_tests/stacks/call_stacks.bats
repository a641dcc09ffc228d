# --call-stacks
# shellcheck disable=SC2016,SC2030,SC2031,SC2154 # jq's variables; and those set by bats' run and by work.bash
load ../helpers/common
load ../helpers/traces
load ../helpers/work
load ../helpers/stacks

line_of() {
	grep -n "/\* $1 \*/" "$HERE/callers.c" | cut -d: -f1
}

# For the saxpy kernel, or the row given: [calls, time] of the stacks through a function.
THROUGH='def through($function): map(select(.stack | any(.function == $function))) | [(map(.call) | add), (map(.time) | add)];'

splits_three_to_one() {
	build_callers
	profile --transport "${transport:-ctf}" --call-stacks ./callers split
	check "$THROUGH .callers.device[\"$SAXPY\"] | through(\"heavy\")[0] == 75 and through(\"light\")[0] == 25"
	[[ $backend == cl ]] || check "$THROUGH .callers.device[\"$SAXPY\"] | through(\"heavy\")[1] == 3 * through(\"light\")[1]"
	check '. as $all | .callers.device | to_entries | length == 2 and all((.value | map(.time) | add) == $all.device.data[.key].time)'
	check '. as $all | .callers.host | to_entries | all((.value | map(.call) | add) == $all.host."1".data[.key].call)'
	check '.callers.host | keys | any(test("Finish|Synchronize")) and all(test("Create|Alloc") | not)'
	check "[.callers[][][]] | all(.cut == false and .stack[0].function == \"_start\" and (.stack | all(.library | test(\"Thapi\") | not)))"
	check ".callers.device[\"$SAXPY\"] | map(select(.call == 75))[0].stack | map(select(.file // \"\" | endswith(\"callers.c\")))[-2:] |
		map([.function, .line, .inlined]) == [[\"heavy\", $(line_of HEAVY), null], [\"submit\", $(line_of LAUNCH), true]]"
	check_from_events
}

@test "two callers of one kernel at 3:1, with inlined frames and lines" {
	on_each_transport on_each_backend splits_three_to_one
}

# bats test_tags=unsanitized
@test "likewise from clang" {
	need_command clang
	COMPILER=clang backend=cl splits_three_to_one
}

@test "the text, CSV, the listing and the timeline" {
	build_callers
	iprof --call-stacks --no-analysis ./callers split
	check_with_babeltrace 1000000
	run -0 iprof -r
	contains "$output" "Callers of the costliest submissions and waits | "
	grep -qE "\| +75 \| submit \(callers.c:$(line_of LAUNCH)\) < heavy \(callers.c:$(line_of HEAVY)\) < split \(callers.c:[0-9]+\)$" <<<"$output"
	iprof -r --csv | grep -qE '^device_callers,,"_start;.*;heavy \(callers.c:[0-9]+\);submit .*;saxpy\(float\*, int\)",75,0,'
	iprof -r -t -l >listing
	grep -A1 'lttng_ust_stack:call: .* frames: \[_start, .*, light (callers.c:' listing | grep -q clFinish_entry
	decode_timeline
	check 'map(select(.args.stack // "" | test("^_start\n(.*\n)*heavy \\(callers.c:")) | .name) | group_by(.) | map([.[0], length]) ==
		[["clEnqueueNDRangeKernel", 75], ["clEnqueueWriteBuffer", 2], ["clFinish", 1], ["saxpy(float*, int)", 75]]'
	iprof -r -j --exclude-kernels saxpy >tally.json
	check '.callers.device | keys == ["clEnqueueWriteBuffer"]'
}

@test "a thread, a signal handler, a forked child, and libraries that take each other's place" {
	use_test_driver
	build_callers
	build_libraries
	profile --call-stacks --flamegraph out.folded ./callers places
	check "commands(\"Total\") == 125 and (.callers.device[\"$SAXPY\"] | length == 5 and all(.call == 25 and .cut == false))"
	has_stack '^device;[^;]*(clone|libc)[^;]*;[^;]+;in_thread;light;submit;work_launch;saxpy'
	has_stack ';main;.*places;(raise|gsignal);.*in_handler;light;'
	lacks_stack 'restore_rt'
	has_stack ';places;in_child;light;'
	has_stack ';places;through_library;call_back;in_first;light;'
	has_stack ';places;through_library;call_back;in_second;light;'
}

@test "a stack past the limit is marked as cut" {
	use_test_driver
	build_callers
	profile --call-stacks --flamegraph out.folded ./callers deep
	has_stack '^device;_start;.*;deep;(descend;){201}light;'
	has_stack '^device;\(cut\);(descend;){240,255}light;'
}

@test "a program that closes every descriptor keeps its files, also where code has no unwinding rules" {
	use_test_driver
	build_callers
	profile --call-stacks --flamegraph out.folded ./callers closes-descriptors
	check 'commands("Total") == 75'
	has_stack '(descend;){4}light;'
	[[ $(uname -m) != x86_64 ]] || has_stack '^device;\(cut\);\(generated code\);light;'
}

# bats test_tags=unsanitized
@test "a thread that is nearly out of stack goes on, and its calls count as other stacks" {
	use_test_driver
	build_callers
	profile --call-stacks --flamegraph out.folded ./callers small-stack
	check ".callers.device[\"$SAXPY\"] | map([.call, .cut]) | sort == [[25, false], [25, true]]"
}

@test "a child that is forked while another thread unwinds can unwind" {
	use_test_driver
	build_callers
	build_libraries
	profile --call-stacks ./callers forks
	check '.callers.host.clEnqueueNDRangeKernel | (map(.call) | add) == 2525 and all(.cut == false)'
}

@test "C++ exceptions work as untraced, and names are demangled" {
	use_test_driver
	build_with_work exceptions -g "$HERE/exceptions.cpp" -lstdc++
	profile --call-stacks --flamegraph out.folded ./exceptions
	diff <(./exceptions) - <<<"$output"
	has_stack ';main;void solver::step<float>\(float\);work_launch;'
}

@test "names outlive the program; stripped code, and a program that changed before it was named, are offsets" {
	build_callers
	profile --call-stacks ./callers split
	build_callers -O0
	iprof -r -j >replayed.json
	rm callers
	iprof -r -j >gone.json
	[[ $(tally .callers) == "$(tally .callers replayed.json)" && $(tally .callers) == "$(tally .callers gone.json)" ]]

	build_callers -s
	profile --call-stacks --flamegraph out.folded ./callers split
	has_stack ';callers\+0x[0-9a-f]+;callers\+0x[0-9a-f]+;saxpy'
	contains "$(iprof -r)" "|    75 | callers+0x"

	build_callers
	profile --call-stacks --flamegraph out.folded sh -c './callers split && touch callers'
		lacks_stack heavy
	has_note "stacks show offsets for 1 file that had changed or gone when the run ended, such as $PWD/callers"

	has_stack ';callers\+0x'
}

@test "stacks survive SIGKILL, of the program or of iprof" {
	build_callers
	profile -137 --call-stacks ./callers dies
	check "$THROUGH .callers.device[\"$SAXPY\"] | through(\"light\")[0] == 25"
	run -137 iprof --call-stacks ./callers dies with-iprof
	iprof -r -j >tally.json
	check "$THROUGH .callers.device[\"$SAXPY\"] | through(\"light\")[0] == 25"
}

@test "a damaged file of names is reported, and the stacks are named again" {
	build_callers
	iprof --call-stacks --trace-output run ./callers split
	truncate -s 300 run/stacks.jsonl
	run -1 --separate-stderr iprof -r run
	contains "$output" "Incomplete: stacks.jsonl could not be read whole"
	contains "$output" "< heavy (callers.c:"
}
