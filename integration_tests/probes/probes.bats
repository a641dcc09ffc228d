# thapi_probe.h, each mode with its real tool.
# shellcheck disable=SC2154 # set by bats' run, and by work.bash
# bats file_tags=unsanitized
load ../helpers/common
load ../helpers/traces
load ../helpers/work

HERE=$TESTS/probes

@test "by default a probe is no code at all" {
	for options in "gcc -O0 -std=c11" "gcc -O2 -std=c99" "g++ -O2 -std=c++11 -x c++"; do
		read -ra words <<<"$options"
		build "${words[@]}" -pedantic -c "$HERE/probed.c" -o program.o
		objdump -d program.o >with
		build "${words[@]}" -DNO_PROBES -c "$HERE/probed.c" -o program.o
		objdump -d program.o >without
		grep -q '<main>' with
		diff with without
	done
}

@test "gdb stops at SystemTap probes, and reads their arguments" {
	need_command gdb
	build_c -DTHAPI_USE_SDT "$HERE/probed.c" -o probed
	# shellcheck disable=SC2016 # gdb's variables
	run -0 gdb -nx -batch -ex 'break -probe-stap app:begin' -ex 'break -probe-stap app:step' -ex 'break -probe-stap app:twelve' \
		-ex 'run hello' -ex 'printf "count %d\n", $_probe_argc' -ex continue \
		-ex 'printf "step %d %s\n", $_probe_arg0, $_probe_arg1' -ex continue \
		-ex 'printf "count %d: %d %d\n", $_probe_argc, $_probe_arg0, $_probe_arg11' -ex continue ./probed
	contains "$output" "count 0"
	contains "$output" "step 42 hello"
	contains "$output" "count 12: 1 12"
}

build_with_tracepoints() {
	use_lttng || skip "built without LTTng"
	cp "$HERE/app.tp" .
	"$PYTHON" "$(command -v lttng-gen-tp)" app.tp -o app.h -o app.c
	compile -I. -c app.c
	build_c -I. -DTHAPI_USE_UST "$HERE/probed.c" app.o -o probed -llttng-ust -ldl
}

@test "the program's LTTng tracepoints are among our events" {
	build_with_tracepoints
	iprof --transport lttng --lttng-events 'app:*' -t -l --analysis-output listing sh -c "./probed hello && '$WORK' ranges && ./probed again"
	[[ $(grep -oE ' - (app:begin|lttng_ust_opencl:clFinish_exit)' listing | xargs) == "- app:begin - lttng_ust_opencl:clFinish_exit - app:begin" ]]
	contains "$(cat listing)" ' - app:step: number: -42, text: "hello", ratio: 0.5, bytes: [104, 101]'
	contains "$(cat listing)" ' - app:ten: sum: 0x2f'
	run -0 babeltrace2 thapi-traces/*
	contains "$output" 'number = -42, text = "again", ratio = 0.5'
	contains "$output" lttng_ust_opencl:clFinish_exit
	decode_timeline
	check 'map(select(.name == "app:step") | .args | [.number, .text]) == [[-42, "hello"], [-42, "again"]]'
	check_from_events
}

@test "only when asked for, and only those of the run" {
	build_with_tracepoints
	run -0 iprof --transport lttng -t ./probed hello
	[[ $output != *app:* ]]
	run -0 iprof --transport lttng --lttng-events 'typo:*' -t ./probed hello
	contains "$output" "--lttng-events 'typo:*' matched no event"
	mkfifo begun ended
	timeout 60 sh -c 'cat begun && ./probed outside >ended' 3>&- &
	run -0 iprof --transport lttng --lttng-events 'app:step, app:begin' --trace-output run -t sh -c './probed inside >begun && cat ended'
	contains "$(babeltrace2 ./run)" 'text = "outside"'
	contains "$output" 'text: "inside"'
	[[ $output != *'text: "outside"'* && $output != *app:ten* && $output != *Incomplete* ]]
	rm -r thapi-traces
	refuses 2 "needs --transport lttng" --lttng-events 'app:*' true
}
