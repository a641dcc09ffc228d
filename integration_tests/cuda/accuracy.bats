# Where CUDA's timings would mislead or lose work, the report says so. On the test driver.
# shellcheck disable=SC2154 # bats' run sets stderr
load ../helpers/common
load ../helpers/cuda

@test "short kernels get a note, unless they turn out to matter little" {
	with_both_timings cuda/accuracy short-kernels
	scenario cuda/accuracy short-kernels then-long
}

@test "kernels that overlap get a note; streams that take turns, or copy beside a kernel, do not" {
	with_both_timings cuda/accuracy two-streams kernels
	scenario cuda/accuracy two-streams in-turn
	scenario cuda/accuracy two-streams copies
}

@test "graph launches get a note, also on replay and from events" {
	with_both_timings cuda/accuracy graph
	scenario --transport=ctf cuda/accuracy graph
	iprof -r -j --from-events >tally.json
	check '.run | .note_codes == ["cuda-graphs"] and .complete'
	profile --no-profile "$PROGRAMS/cuda/accuracy" graph
	check '.run.notes == []'
}

@test "no event comes between launches that ask for programmatic serialization" {
	with_both_timings cuda/accuracy dependent-chain
}

@test "a kernel that dependent launches follow loses its events, unless a wait comes between" {
	scenario cuda/accuracy dependent-pairs
	scenario cuda/accuracy dependent-pairs waits
}

@test "a tally reads a launch's configuration from the heap with no system call" {
	with_both_timings cuda/accuracy configuration-on-heap
}

@test "CUPTI records graphs that the device launches, or the report says that it cannot" {
	use_test_cupti
	scenario --cuda-timing=cupti cuda/with_cupti device-graph
	compile -shared -fPIC -x c - -o tool.so <<<'int InitializeInjection(void) { return 1; }'
	CUDA_INJECTION64_PATH=$PWD/tool.so scenario --cuda-timing=cupti cuda/with_cupti device-graph too-late
}

@test "CUPTI is flushed before a reset: beside stuck work, and after private launches alone" {
	use_test_cupti
	scenario --cuda-timing=cupti cuda/with_cupti reset
	scenario --cuda-timing=cupti cuda/with_cupti reset private
}

@test "another client that takes CUPTI's buffers or callbacks gets a note" {
	use_test_cupti
	for how in at-once later long unsubscribes; do
		scenario --cuda-timing=cupti cuda/with_cupti other-client "$how"
	done
}
