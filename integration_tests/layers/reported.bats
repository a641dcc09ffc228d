# Calls that a runtime reports, from programs that play one. The other files here run real runtimes.
load ../helpers/common

@test "OpenMP: kinds and endpoints that LLVM does not report, and calls that do not pair" {
	local expected='.host."2".data | del(.Total) | with_entries(.key |= sub(".*:"; "") | .value |= .call)
		== {update_nowait: 1, nowait: 1, target: 64, transfer_to_device_async: 1, transfer_from_device_async: 1, transfer_from_device: 1}'
	local options=(--explain)
	[[ ! -e $LIBDIR/thapi/libThapiHash.so ]] || options+=(--hash-transfers)
	compile "$TESTS/layers/other_runtime.c" -o runtime -ldl
	profile ./runtime
	check "$expected"
	check '.traffic."2".data.Total.directions | [.h2d, .d2h, .d2d] == [1, 2, 4]'
	check '.run | (.complete | not) and (.notes | any(contains("data operations of kind 7")) and any(contains("nested more than 64")))'
	profile "${options[@]}" ./runtime
	iprof -r -j --from-events >tally.json
	check "$expected"
}

@test "SYCL: a task is a call and a range, on each thread" {
	BENCH_REPORTED=task profile -b sycl "$THAPI_BUILD/benchmarks/reported" 1000 3 <<<""
	check '.host."2".data.sycl_task.call == 3000 and .ranges.data["Saxpy (saxpy.cpp:42)"].call == 3000'
}
