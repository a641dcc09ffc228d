# A benchmark fails unless iprof has recorded what it timed.
# shellcheck disable=SC2016,SC2154 # the fake's variables; and those set by bats' run
# bats file_tags=unsanitized
load ../helpers/common

# bench_a_call PREFIX
bench_a_call() {
	use_test_driver
	run "$PYTHON" -B "$SOURCE/benchmarks/bench.py" --prefix "$1" --programs "$THAPI_BUILD/benchmarks" --pairs 2 --only "two threads"
}

@test "the benchmark of a call gives nanoseconds, under the processor's name" {
	bench_a_call "$PREFIX"
	contains "$output" "On $(lscpu | sed -n 's/^ *Model name: *//p' | head -1)"
	grep -E '^a call, two threads +[-0-9.,]+ ns +[-0-9.]+ floors .* (met|MISSED) ' <<<"$output"
}

@test "it fails with an iprof that only runs the program, or that records nothing" {
	mkdir -p fake/bin
	for body in 'shift; exec "$@"' '[ "$1" = -r ] || set -- --start-paused "$@"; exec iprof "$@"'; do
		printf '#!/bin/sh\n%s\n' "$body" >fake/bin/iprof
		chmod +x fake/bin/iprof
		bench_a_call "$PWD/fake"
		((status == 1))
		contains "$output" "iprof recorded 0 for host.1.data.clGetPlatformInfo.call, not 3000000"
	done
}
