# The timeline, decoded with Perfetto's own protos.
# shellcheck disable=SC2016,SC2154 # jq's variables; bats' run sets stderr
load ../helpers/common
load ../helpers/traces

COMMANDS='[.[] | select(.category == "command")]'

@test "calls with their arguments, and transfers with bytes and bandwidth under the device's name" {
	run -0 --separate-stderr iprof -l "$PROGRAMS/opencl/commands" buffers events
	contains "$stderr" "THAPI: Perfetto trace location: out.pftrace"
	iprof -r -j >live.json
	decode_timeline
	check '.[] | select(.name == "clEnqueueReadBuffer" and (.track | test("^thread"))) | .args |
		[.blocking_read, .size, .result] == ["CL_TRUE", 4096, "CL_SUCCESS"]'
	check "$COMMANDS"'[] | select(.name == "clEnqueueReadBuffer") | .args |
		.bytes == 4096 and .direction == "d2h" and (.bandwidth | test(" GB/s$"))'
	check "$COMMANDS | all(.track == \"process/Queue 1 on \" + $(tally '.run.devices[0].name' live.json))"
	check 'map(select(.name == "clEnqueueReadBuffer") | .category) | unique == ["call", "command"]'
	check "$COMMANDS | [length, (map(.end - .start) | add)] == $(tally '.device.data.Total | [.call, .time]' live.json)"
	check "map(select(.track | test(\"^thread\"))) | length == $(tally 'calls("Total")' live.json)"
}

@test "each command has a flow from its submission, starts after it, and keeps its queue's order" {
	iprof -l out.pftrace "$PROGRAMS/opencl/device_work" shared-queue
	decode_timeline
	check '(map(select(.from != []) | {key: .from[0], value: .}) | from_entries) as $calls | '"$COMMANDS"' |
		length == 8000 and all($calls[.to[0]] as $call | $call.name == "clEnqueueNDRangeKernel" and $call.start <= .start)'
	check 'map(.track | select(test("^thread"))) | unique | length == 5'
	# A few may seem to overlap, where the estimate of the device's clock took a step.
	check "$COMMANDS"' | group_by(.lane) | any(length > 7900)'
	check "$COMMANDS"'[0] | [.name, .args.global_size, .args.local_size] == ["empty", "{1,1,1}", "{1,1,1}"]'
}

@test "overlapping commands get lanes, and none is dropped (test driver)" {
	use_test_driver
	iprof -l "$PROGRAMS/opencl/on_test_driver" overlap
	decode_timeline
	check "$COMMANDS"' | length == 9 and all(.end - .start == 20e6) and (unique_by(.lane) | length > 1) and (unique_by(.track) | length == 1)'
	check "$COMMANDS"' | group_by(.lane) | all(sort_by(.start) | [.[:-1], .[1:]] | transpose | all(.[0].end <= .[1].start))'
}

@test "of many queues, those with little work share a row (test driver)" {
	use_test_driver
	iprof -l "$PROGRAMS/opencl/device_work" little-used-queues
	decode_timeline
	check "$COMMANDS"' | group_by(.track) | map([(.[0].track | sub(" on .*"; "")), length]) ==
		[["process/Queue 01", 1000], ["process/Queues with little work", 11]]'
}

@test "nothing starts before its submission on a clock that wraps (test driver)" {
	use_test_driver
	TEST_DRIVER_CLOCK_BITS=32 iprof -l "$PROGRAMS/opencl/on_test_driver" wrapping-clock
	decode_timeline
	check '(map(select(.from != []) | {key: .from[0], value: .start}) | from_entries) as $submitted | '"$COMMANDS"' |
		length == 20 and all(.start - $submitted[.to[0]] | . >= 0 and . < 1e9)'
}

@test "the toggle's regions" {
	iprof -l "$PROGRAMS/scoping/toggle" region
	decode_timeline
	check '(.[] | select(.name == "Recording")) as $region |
		map(select(.track | test("^thread"))) | length == 5 and all(.start >= $region.start and .end <= $region.end)'
}

@test "odd names are as in the tally, also on replay (test driver)" {
	use_test_driver
	profile --transport ctf "$PROGRAMS/opencl/on_test_driver" names
	names=$(tally '.device.data | del(.Total) | keys')
	iprof -r -l
	decode_timeline
	check "$COMMANDS | map(.name) | sort == $names"
}

@test "a word after -l that names a program is the command" {
	run -0 iprof -l clinfo -l
	contains "$output" "Platform #0"
	[[ -s out.pftrace && ! -e clinfo ]]
}
