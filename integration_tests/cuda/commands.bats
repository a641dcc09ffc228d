# CUDA's commands on the test driver, timed with events and with the test CUPTI.
# shellcheck disable=SC2016,SC2154 # jq's variables; bats' run sets stderr
load ../helpers/common
load ../helpers/traces
load ../helpers/cuda

@test "every launch function, with its kernel, shape and device" {
	with_both_timings -k cuda/commands launch-functions
	run -0 iprof -r
	contains "$output" "BACKEND_CUDA | 1 Hostnames"
	[[ $output != *OPENCL* ]]
}

@test "names from modules and libraries, also on a driver that cannot be asked for them" {
	with_both_timings cuda/commands names
	ln -sf "$DRIVERS/cuda/old.so" lib/libcuda.so.1
	scenario cuda/commands names
}

@test "copies and fills: bytes and direction, also for unified addresses" {
	with_both_timings cuda/commands copies
}

@test "batches of copies" {
	grep -q cuMemcpyBatchAsync "$PREFIX/share/thapi/cuda_schema.json" || skip "the toolkit is older than 12.8"
	with_both_timings cuda/commands batches
}

@test "NULL, stale handles and huge counts get the driver's own errors" {
	with_both_timings cuda/commands bad-arguments
	scenario --transport=ctf --tracing-mode=full cuda/commands bad-arguments
}

@test "a kernel's time in the queue is that of the one ahead" {
	# The test CUPTI's times are not on the host's clock.
	scenario cuda/streams queued
}

@test "100,001 launches and no wait" {
	with_both_timings cuda/streams many
}

# bats test_tags=threads
@test "per-thread streams in four threads" {
	with_both_timings cuda/streams per-thread
}

# bats test_tags=threads
@test "four threads on one stream" {
	with_both_timings cuda/streams shared-stream
}

# bats test_tags=threads
@test "a blocking copy is not charged with another thread's work, and does not break its capture" {
	for other in apart launch capture; do
		with_both_timings cuda/streams beside-blocking-copy "$other"
	done
}

# bats test_tags=threads
@test "waits poll only the thread's own contexts, and repeated queries poll once" {
	scenario cuda/streams polls
}

@test "a stream of another context and device" {
	with_both_timings cuda/streams other-context
}

@test "overlapping streams count once in the busy time, for thirty hours" {
	with_both_timings cuda/streams overlap
}

@test "a stream that waits for a host signal, which may never come" {
	with_both_timings cuda/streams host-signal
	with_both_timings cuda/streams host-signal never
	contains "$stderr" "600 device commands are untimed"
}

# bats test_tags=threads
@test "a capture across two streams beside other work, and 100 replays" {
	with_both_timings cuda/streams graph
}

@test "host functions that the driver calls with its lock held" {
	with_both_timings cuda/streams host-functions
}

@test "a graph's kernels that overlap get lanes" {
	use_test_cupti
	TEST_CUDA_OVERLAP_NODES=1 profile -l --cuda-timing cupti "$PROGRAMS/cuda/streams" graph
	commands=$(tally 'commands("Total")')
	decode_timeline
	check "map(select(.track | test(\"/Queue \"))) | length == $commands and (group_by(.track) | any(unique_by(.lane) | length > 1))"
}

@test "a capture that the program breaks fails as it does untraced" {
	with_both_timings cuda/streams legacy-beside-capture
}

@test "the program's own events are undisturbed, and ours are not counted as its calls" {
	with_both_timings cuda/streams own-events
}

@test "cuProfilerStart and cuProfilerStop switch only under --start-paused" {
	with_both_timings cuda/streams region
	with_both_timings --start-paused cuda/streams region paused
	profile --start-paused "$PROGRAMS/cuda/streams" many
	check '.host == null and .device == null'
	contains "$stderr" "the run started paused"
}

@test "CUPTI also sees a launch through the driver's private functions" {
	with_both_timings cuda/streams private-launch
}

@test "--no-profile makes no event; a driver that refuses events leaves the commands counted" {
	scenario --no-profile cuda/streams without-timing
	TEST_CUDA_REFUSE_EVENTS=1 scenario cuda/streams without-timing untimed
}

@test "contexts end by reset, last release and destruction, with work under way" {
	with_both_timings cuda/endings contexts-end
	scenario cuda/endings reset-with-stuck-work
	scenario cuda/endings probe-beside-own-context
	with_both_timings cuda/endings contexts-end-among-threads
	scenario cuda/endings primary-ends-among-threads
}

@test "a kernel's fault" {
	with_both_timings cuda/endings fault
}

@test "every way of waiting keeps the work through SIGKILL, and the call that it died in is named" {
	for wait in context stream event event-query stream-query copy; do
		with_both_timings -137 cuda/endings wait-and-die "$wait"
	done
	scenario -142 cuda/endings die-in-a-call
}

@test "exit handlers before and after the driver's" {
	with_both_timings cuda/endings exit-handlers
}

@test "fork with commands pending" {
	with_both_timings -e cuda/endings fork
}

@test "thousands of short threads on the smallest stack" {
	scenario cuda/endings short-threads
}

@test "CUPTI in use, missing or refusing: the run says so and uses events" {
	falls_back() {
		scenario --cuda-timing=cupti cuda/streams graph
		contains "$stderr" "device times are from events, since CUPTI cannot be used: $1"
	}
	use_test_cupti
	TEST_CUPTI_IN_USE=1 falls_back "the program or another tool is using it"
	rm lib/libcupti*
	compile -shared -x c /dev/null -o lib/libcupti.so.13
	cp lib/libcupti.so.{13,12}
	falls_back "libcupti.so.13 or .12 is not on"
	# NVIDIA's own, which cannot work on this driver.
	rm lib/libcupti*
	falls_back ""
}

@test "the listing names constants, and shows structures, strings and lists" {
	run -0 --separate-stderr iprof -t --analysis-output listing "$PROGRAMS/cuda/commands" listing
	((${#lines[@]} == 6))
	for line in "${lines[@]}"; do
		contains "$(grep -F ' - lttng_ust_cuda:' listing)" "${line#line }"
	done
	[[ $(jq -c 'map(.schema.backend)' thapi-traces/*/schema.json) == '[null,"cuda"]' ]]
}

@test "babeltrace2 and the tally from events agree with the counters, on both transports" {
	transports=(ctf)
	! use_lttng || transports+=(lttng)
	for transport in "${transports[@]}"; do
		rm -rf thapi-traces
		scenario --transport="$transport" cuda/commands copies
		check_with_babeltrace 1000000
		check_from_events
	done
	use_test_cupti
	TEST_WITH_CUPTI=1 scenario --transport=ctf --cuda-timing=cupti cuda/streams graph
	check_from_events
	iprof --transport=ctf --cuda-timing=cupti "$PROGRAMS/cuda/streams" host-signal never
	check_from_events
}

@test "the timeline has a track for each stream, and nothing starts before its submission" {
	use_test_cupti
	for timing in events cupti; do
		iprof -l --cuda-timing "$timing" "$PROGRAMS/cuda/streams" overlap
		decode_timeline
		check '(map(select(.from != []) | {key: .from[0], value: .}) | from_entries) as $calls |
			map(select(.name == "work")) | length == 90 and
			all($calls[.to[0]] as $call | $call.name == "cuLaunchKernel" and $call.start <= .start) and
			(map([(.track | capture("/Queue (?<n>.) on Test GPU 0").n), .end - .start]) | unique | length == 2)'
	done
}

# bats test_tags=unsanitized
@test "launches allocate nothing once the pools are full" {
	run -0 --separate-stderr iprof -j "$THAPI_BUILD/benchmarks/cuda_launches" 5000 100 plain <<<$'\n'
	[[ ${lines[0]} != *'"allocations": 0}' && ${lines[1]} == *'"allocations": 0}' ]]
}
