# Every way of reaching a runtime.
load ../helpers/common

BUILT=$BATS_FILE_TMPDIR
HOST=$BUILT/host

setup_file() {
	cd "$BUILT" || return
	compile "$TESTS/loading/workload.c" -o linked -lOpenCL
	compile "$TESTS/loading/workload.c" -o opener -DOPENED -ldl
	compile "$TESTS/loading/workload.c" -o plugin.so -shared -fPIC -lOpenCL
	compile "$TESTS/loading/host.c" -o host -ldl
	for copy in a b; do
		compile "$TESTS/loading/tiny_runtime.c" -o "libtiny_$copy.so" -shared -fPIC -ldl
		compile "$TESTS/loading/tiny_plugin.c" -o "plugin_$copy.so" -shared -fPIC -L. "-ltiny_$copy" -Wl,-rpath,"$BUILT" -ldl
	done
	mkdir private
	cp "$($CC -print-file-name=libOpenCL.so.1)" private/libOpenCL-1a2b3c.so.1
	iprof -j --trace-output linked-run --analysis-output linked.json ./linked
}

has_the_linked_tally() {
	diff <(tally counts "$BUILT/linked.json") <(tally counts)
}

@test "a linked program" {
	check 'calls("Total") == 9 and commands("Total") == 3 and traffic("Total")[1] == 100' "$BUILT/linked.json"
}

@test "dlopen by soname, by .so, by absolute path and of a renamed copy" {
	for library in libOpenCL.so.1 libOpenCL.so "$($CC -print-file-name=libOpenCL.so.1)" "$BUILT"/private/*; do
		profile "$BUILT/opener" "$library"
		has_the_linked_tally
	done
}

# bats test_tags=unsanitized
@test "dlopen through the program's RPATH" {
	compile "$TESTS/loading/workload.c" -o opener -DOPENED -ldl -Wl,-rpath,"$BUILT/private"
	profile ./opener libOpenCL-1a2b3c.so.1
	has_the_linked_tally
}

@test "dlsym in the default scope, from a program that is not position-independent" {
	compile "$TESTS/loading/workload.c" -o opener -DOPENED -no-pie -fno-pie -ldl -Wl,--no-as-needed -lOpenCL
	profile ./opener default
	has_the_linked_tally
}

@test "a plugin that is linked with the runtime, opened locally and globally" {
	for how in open global; do
		profile "$HOST" "$how" "$BUILT/plugin.so" call run
		has_the_linked_tally
	done
}

@test "a driver whose dispatch table holds exported names (Oclgrind), behind an opened loader" {
	use_oclgrind
	profile "$BUILT/opener" libOpenCL.so.1
	has_the_linked_tally
	profile "$HOST" open "$BUILT/plugin.so" call run
	has_the_linked_tally
}

@test "calls from a library's constructor" {
	compile "$TESTS/loading/workload.c" -o libearly.so -DIN_CONSTRUCTOR -shared -fPIC -lOpenCL
	compile "$TESTS/loading/host.c" -o host -ldl -L. -Wl,--no-as-needed,-rpath,"$PWD" -learly
	profile ./host
	has_the_linked_tally
	profile "$HOST" open ./libearly.so
	has_the_linked_tally
}

@test "dlclose with commands pending, and the runtime opened again" {
	profile "$HOST" open "$BUILT/plugin.so" call run close occupy open "$BUILT/plugin.so" call run close
	check 'calls("Total") == 18 and commands("Total") == 6 and .run.untimed_commands == 0'
}

@test "two copies of a runtime through dlsym: each call goes to its own" {
	same_as_untraced "$HOST" open "$BUILT/libtiny_a.so" call clUnloadCompiler \
		open "$BUILT/libtiny_b.so" call clUnloadPlatformCompiler use 0 call clUnloadPlatformCompiler
	[[ ${lines[*]} == "libtiny_a.so call 1 libtiny_b.so call 1 libtiny_a.so call 2" ]]
	check 'calls("clUnloadCompiler") == 1 and calls("clUnloadPlatformCompiler") == 2'
}

@test "two plugins with a runtime each" {
	same_as_untraced "$HOST" open "$BUILT/plugin_a.so" call run open "$BUILT/plugin_b.so" call run use 0 call run
	check 'calls("clUnloadCompiler") == 3 and calls("clUnloadPlatformCompiler") == 3'
}

@test "a closed runtime is unloaded, and starts afresh at another address, many times" {
	steps=()
	for _ in {1..12}; do
		steps+=(open "$BUILT/libtiny_a.so" call clUnloadCompiler close gone "$BUILT/libtiny_a.so" occupy)
		steps+=(open "$BUILT/plugin_b.so" call run close gone "$BUILT/libtiny_b.so" occupy)
	done
	same_as_untraced "$HOST" "${steps[@]}"
	check 'calls("Total") == 36 and .run.notes == []'
}

@test "more copies of a function than there are wrappers still work, and are named" {
	steps=()
	for copy in {1..9}; do
		cp "$BUILT/libtiny_a.so" "copy$copy.so"
		steps+=(open "./copy$copy.so" call clUnloadCompiler)
	done
	same_as_untraced "$HOST" "${steps[@]}"
	check 'calls("Total") == 8 and (.run.notes[0] | test("too many libraries.*clUnloadCompiler"))'
}

@test "probes for a runtime or a function that is not there" {
	same_as_untraced "$HOST" probe clFinish open libNoOpenCL.so open "$BUILT/libtiny_a.so" \
		probe clFinish probe clUnloadCompiler probe clNoSuchFunction \
		global "$BUILT/libtiny_b.so" probe clFinish probe clUnloadCompiler
	contains "$output" "clFinish in default: found 0, error 1"
	contains "$output" "clUnloadCompiler in default: found 1, error 0"
}

@test "a longer name, and a variable with a function's name, are left alone" {
	same_as_untraced "$HOST" open "$BUILT/libtiny_a.so" call clFinishEverything variable clEnqueueMemcpyINTEL
	check '.host == null'
}

@test "the application's own LD_PRELOAD and RTLD_NEXT" {
	compile "$TESTS/loading/interposer.c" -o interposer.so -shared -fPIC -ldl
	LD_PRELOAD=$PWD/interposer.so iprof -j --analysis-output tally.json "$BUILT/linked" >printed
	[[ $(<printed) == "interposed puts: interposed clFlush" ]]
	has_the_linked_tally
}

@test "a program built with AddressSanitizer" {
	compile "$TESTS/loading/workload.c" -o sanitized -fsanitize=address -lOpenCL
	# The workload frees nothing.
	ASAN_OPTIONS=detect_leaks=0 profile ./sanitized
	has_the_linked_tally
}

@test "LeakSanitizer finds nothing of ours, also in a forked child (test driver)" {
	compile "$TESTS/processes/processes.c" -o sanitized -fsanitize=address -pthread -lOpenCL
	use_test_driver
	profile -e ./sanitized family
	check_expected
}

# bats test_tags=threads
@test "calls from the runtime's callbacks" {
	scenario loading/callbacks runtime
}

@test "callbacks that run while the runtime holds its locks" {
	scenario loading/callbacks gated-chain
}

@test "a callback that waits for the main thread while the runtime holds its locks" {
	scenario loading/callbacks blocked
}

# bats test_tags=threads
@test "a program that is driven by completion callbacks" {
	scenario loading/callbacks pipeline
}

@test "launches from exit handlers and a destructor (test driver)" {
	use_test_driver
	scenario loading/callbacks leaving
}

# bats test_tags=threads
@test "calls from a thread's destructor stay with that thread" {
	scenario -e loading/callbacks thread-destructor
}
