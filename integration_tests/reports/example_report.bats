# The report of examples/report, which is the guide to adding one.
# shellcheck disable=SC2154 # set by bats' run
load ../helpers/common

setup() {
	enter_test_directory
}

@test "the example report has each function's longest call over all ranks, in place of the tally" {
	run -0 --separate-stderr iprof -r "$TESTS/frozen/format-2/run" --example-report
	contains "$output" "Longest calls"
	[[ $output != *BACKEND_OPENCL* ]]
	iprof --example-report -rj "$TESTS/frozen/format-2/run" >tally.json
	check '.longest_calls.data | keys_unsorted == ["clEnqueueNDRangeKernel", "clFlush", "clFinish", "Total"]'
	check '.longest_calls.data.clEnqueueNDRangeKernel == {calls: 4, longest: 5554, start: 90270728}'
}

@test "the example report refuses a run with no trace" {
	run -2 iprof -r "$TESTS/frozen/format-1/run" --example-report
	contains "$output" "--example-report needs a trace"
}
