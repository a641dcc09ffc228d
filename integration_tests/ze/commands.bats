# Level Zero on the test driver.
# shellcheck disable=SC2016,SC2030,SC2031,SC2154 # jq's variables; each test has its own environment; run sets stderr
load ../helpers/common
load ../helpers/traces
load ../helpers/ze

@test "the spec explains all of the headers, and every function is wrapped" {
	# shellcheck disable=SC2086 # several flags
	PYTHONDONTWRITEBYTECODE=1 PYTHONPATH=$SOURCE/generators "$PYTHON" -m thapi_gen --output generated \
		backend --strict --root "$SOURCE" "$SOURCE/backends/ze/spec.yaml" $API_FLAGS $PARSER_FLAGS
	compile -E -P -w "$SOURCE/headers/level_zero_api.h" | grep -oP '\bze[st]?[A-Z]\w+(?=\()' |
		grep -vwFf <(grep -oP '\bze\w+(?=\()' "$SOURCE/headers/level_zero_intel.h") | sort >declared
	(($(wc -l <declared) > 280))
	diff declared <(nm --dynamic --defined-only --format=posix "$LIBDIR/thapi/libThapiBackend_ze.so" | cut -d' ' -f1 | grep '^ze' | sort)
}

@test "kernels by name, with their groups and group sizes" {
	on_both_loaders scenario -k ze/commands kernels
	run -0 iprof -r
	contains "$output" "BACKEND_ZE | 1 Hostnames"
}

@test "copies, fills and images: bytes, and direction by the kind of allocation" {
	on_both_loaders scenario ze/commands transfers
}

@test "sub-devices" {
	on_both_loaders scenario -e ze/commands subdevices
}

@test "NULL and huge counts get the loader's and the driver's own errors" {
	on_both_loaders scenario ze/commands bad-arguments
	scenario --transport=ctf --tracing-mode=full ze/commands bad-arguments
}

@test "extension look-ups and dlsym give wrappers; a function that the headers lack is named" {
	scenario ze/commands look-ups
	use_current_loader
	scenario ze/commands look-ups
}

@test "100,001 launches and no wait" {
	in_any_order ze/immediate many
}

@test "the program's events signal as untraced, and overlapping kernels count once in the busy time" {
	on_both_loaders scenario ze/immediate own-events
}

@test "one event, reset by the host, then destroyed" {
	on_both_loaders scenario ze/immediate reset-by-host
}

@test "one event, reset by the device" {
	in_any_order ze/immediate reset-by-device
}

@test "one event, never reset" {
	in_any_order ze/immediate never-reset
}

@test "one event for commands in no order: they are counted as untimed" {
	on_both_loaders scenario ze/immediate shared-without-order
}

@test "an event that is shared with other processes" {
	in_any_order ze/immediate shared-pool
}

@test "counter-based events, reused in flight, and asked for their timestamps" {
	need_function zeCommandListImmediateAppendCommandListsExp
	use_current_loader
	scenario ze/immediate counter-based in-order
}

@test "a list that waits for a host signal, which may never come" {
	in_any_order ze/immediate host-signal
	scenario ze/immediate host-signal never
}

@test "clocks of 22, 32, 36 and 64 bits that wrap and drift" {
	for TEST_ZE_BITS in 22,26 32,36 36,36 64,64; do
		for TEST_ZE_DRIFT in 0.002 -0.002; do
			export TEST_ZE_BITS TEST_ZE_DRIFT
			scenario ze/immediate clock-wraps
		done
	done
}

@test "the timeline follows a clock that wraps and drifts: each kernel lies between its launch and its wait" {
	for TEST_ZE_DRIFT in 0.01 -0.01; do
		export TEST_ZE_DRIFT TEST_ZE_BITS=24,36
		iprof -l "$PROGRAMS/ze/immediate" clock-wraps
		decode_timeline
		check '[map(select(.name == ("zeCommandListAppendLaunchKernel"))), map(select(.name == "work")),
			map(select(.name == "zeEventHostSynchronize"))] | transpose | length == 60 and
			all(.[1].to == .[0].from and .[1].start >= .[0].start and .[1].start < .[2].end) and
			(.[10:] | map(.[1].start - .[0].end) | sort | .[length / 2 | floor] < 50000)'
	done
}

@test "overlapping commands get lanes" {
	iprof -l "$PROGRAMS/ze/immediate" own-events
	decode_timeline
	check 'map(select(.track | test("/Queue 1 on .*Test GPU"))) | length == 3 and (unique_by(.lane) | length > 1)'
}

@test "every way of waiting keeps the work through SIGKILL" {
	for wait in event query synchronous; do
		on_both_loaders scenario -137 ze/immediate wait-and-die "$wait"
	done
}

# bats test_tags=threads
@test "four threads" {
	on_both_loaders scenario ze/immediate threads
}

@test "fork with commands pending, and a launch from an exit handler" {
	on_both_loaders scenario ze/immediate fork-and-exit-handler
}

@test "contexts end with nothing of ours left in them" {
	on_both_loaders scenario ze/immediate contexts-end
}

@test "--no-profile, and a driver that refuses timestamps" {
	TEST_ZE_REFUSE_TIMESTAMPS=1 scenario --no-profile ze/immediate without-timing
	TEST_ZE_REFUSE_TIMESTAMPS=1 scenario ze/immediate without-timing untimed
}

@test "a regular list, executed 100 times" {
	for wait in queue fence; do
		on_both_loaders scenario -137 ze/regular one-at-a-time "$wait"
	done
}

@test "a regular list, executed again while it is under way, is untimed until a wait" {
	# The layer's check of handles' lives refuses every append to an immediate list, and so is only used here.
	ZE_ENABLE_HANDLE_LIFETIME=1 on_both_loaders scenario ze/regular under-way
	use_current_loader
	scenario ze/regular under-way in-order
	scenario ze/regular twice-in-one-call
}

@test "a regular list that the program awaits by its last event" {
	on_both_loaders scenario ze/regular waits-for-last-event
}

@test "a regular list, reset and recorded again" {
	on_both_loaders scenario ze/regular recorded-again
}

@test "regular lists, executed from an immediate one" {
	need_function zeCommandListImmediateAppendCommandListsExp
	use_current_loader
	scenario ze/regular from-immediate-list
}

@test "an event that one list signals and another resets" {
	for way in two-queues one-call immediate; do
		on_both_loaders scenario ze/across_lists handed-on "$way"
	done
	on_both_loaders scenario ze/across_lists reset-list
	on_both_loaders scenario ze/across_lists reset-overtakes
}

@test "a counter-based event's timestamps, where a regular list signals or asks for them" {
	need_function zeCommandListImmediateAppendCommandListsExp
	use_current_loader
	scenario ze/across_lists recorded-query
	scenario ze/across_lists recorded-query used-before
}

# bats test_tags=unsanitized
@test "appended queries take no memory for long, and an event recovers from a lost time" {
	need_function zeCommandListImmediateAppendCommandListsExp
	use_current_loader
	# The program's own queries would take much memory on Intel's driver.
	unset TEST_ZE_NO_LEAKS
	scenario ze/across_lists many-queries
	scenario ze/across_lists recovers
}

@test "the launch of API 1.14 is timed whatever the headers, and a newer driver is pointed out" {
	compile "$TESTS/ze/with_arguments.c" -DLOADER -shared -fPIC -o libnewer.so -lze_loader
	compile "$TESTS/ze/with_arguments.c" -o program "$PWD/libnewer.so" -lze_loader
	TEST_ZE_FROM_THE_FUTURE=1 profile -k ./program
	check_expected
	check '.run.notes | any(contains("the driver has Level Zero 1.99"))'
}

@test "the toggle is judged at execution" {
	on_both_loaders scenario ze/regular toggle
}

@test "the listing decodes descriptions, flags and chains, and has Sysman's and the tools' calls" {
	run -0 --separate-stderr iprof -t -m full --analysis-output listing "$PROGRAMS/ze/commands" listing
	((${#lines[@]} == 10))
	for line in "${lines[@]}"; do
		grep -qF -e "${line#line }" listing || contains "$(cat listing)" "${line#line }"
	done
	run -0 iprof -t "$PROGRAMS/ze/commands" listing
	[[ $(grep ' - lttng_ust' <<<"$output") != *_chain* ]]
}

@test "babeltrace2 and the tally from events agree with the counters, on both transports" {
	transports=(ctf)
	! use_lttng || transports+=(lttng)
	for transport in "${transports[@]}"; do
		rm -rf thapi-traces
		iprof --transport "$transport" -m full \
			sh -c "cd '$PROGRAMS/ze' && ./commands listing && ./commands transfers && ./regular toggle"
		check_with_babeltrace 1000000
		check_from_events
	done
}

# bats test_tags=unsanitized
@test "launches allocate nothing once the pools are full" {
	use_current_loader
	unset ZE_ENABLE_VALIDATION_LAYER
	TEST_ZE_INSTANT=1 run -0 --separate-stderr iprof -j "$THAPI_BUILD/benchmarks/ze_launches" 5000 100 plain <<<$'\n'
	[[ ${lines[0]} != *'"allocations": 0}' && ${lines[1]} == *'"allocations": 0}' ]]
}
