# thapi_start() and thapi_stop().
load ../helpers/common

@test "a region keeps its calls, and the commands that were submitted in it" {
	scenario scoping/toggle region
}

@test "the switch does not nest" {
	scenario scoping/toggle not-nested
}

# bats test_tags=threads
@test "any thread may switch" {
	scenario scoping/toggle other-thread
}

@test "a call is kept if the switch was on at its entry" {
	scenario scoping/toggle during-call
}

@test "fork inherits the switch, and exec resets it" {
	scenario scoping/toggle fork-and-exec
}

@test "a run that was never switched on says so" {
	profile "$PROGRAMS/scoping/toggle" never-on
	check '.host == null and .run.complete'
	contains "$stderr" "recording was never switched on"
}

@test "outside iprof the calls do nothing" {
	run -0 --separate-stderr "$PROGRAMS/scoping/toggle" not-nested
	[[ -z $stderr && ! -e thapi-traces ]]
}

@test "libThapi.so opened twice switches recording off only the first time" {
	compile "$TESTS/loading/host.c" -o host -ldl
	compile "$TESTS/loading/tiny_runtime.c" -o tiny.so -shared -fPIC -ldl
	cp "$LIBDIR/libThapi.so" copy.so
	traced=(use 0 call clUnloadCompiler)
	profile ./host open ./tiny.so "${traced[@]}" \
		open "$LIBDIR/libThapi.so" "${traced[@]}" "${traced[@]}" \
		use 1 call thapi_start close gone "$LIBDIR/libThapi.so" "${traced[@]}" \
		open "$LIBDIR/libThapi.so" "${traced[@]}" \
		open ./copy.so "${traced[@]}" \
		use 3 call thapi_stop "${traced[@]}" "${traced[@]}"
	contains "$output" "gone: 1"
	check 'calls("Total") == 4 and .run.toggle == {start: 1, stop: 2}'
}

@test "recording is off for constructors that run before libThapi.so's" {
	compile "$TESTS/loading/workload.c" -o libearly.so -DIN_CONSTRUCTOR -shared -fPIC -lOpenCL
	compile "$TESTS/loading/host.c" -o host -ldl -L. -L"$LIBDIR" \
		-Wl,--no-as-needed,-rpath,"$PWD:$LIBDIR" -lThapi -learly
	profile ./host
	check '.host == null and .run.toggle == {start: 0, stop: 1}'
}
