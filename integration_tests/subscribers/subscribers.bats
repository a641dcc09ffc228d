# Plugins, what they get, and what libraries publish.
# shellcheck disable=SC2030,SC2031,SC2016,SC2154 # jq's variables; and those set by bats' run and by work.bash
load ../helpers/common
load ../helpers/traces
load ../helpers/work

HERE=$TESTS/subscribers

build_plugin() {
	build_c -shared -fPIC "$@" -o "$(basename "$1" .c).so"
}

# check_events CONDITION: on the logger's list.
check_events() {
	jq -s . events.json >events.list
	check "$1" events.list
}

streams_and_parents() {
	profile --subscriber logger.so "$WORK" ranges
	check_events "map(.init // empty) == [\"annotations\", \"device\", \"$backend\"] and map(.finish // empty) == map(.init // empty)"
	check_events '.[0].version == 1 and (.[-3:] | all(.finish))'
	check_events "map(select(.stream == \"$backend\")) | length == 2 * $(tally 'calls("Total")') and
		(group_by(.id) | all(map(.type) == [\"begin\", \"end\"] and .[0].parent == .[1].parent and .[0].time <= .[1].time - .[1].duration + 1))"
	# A command's parent is its launch, whose parent is the range.
	check_events '(map(select(.type == "begin") | {(.id | tostring): .}) | add) as $began | map(select(.type == "command") |
		$began[.parent | tostring] as $call | [.name, ($call.name | test("Launch|NDRange")), $began[$call.parent | tostring].name, .time >= $call.time]) | unique ==
		[["_Z5saxpyPfi", true, "outer", true], ["_ZN2ns5scaleIifEEvT_T0_", true, "inner", true], ["plain", true, null, true]]'
	check_events "map(select(.type == \"command\")) | length == 19 and (map(.duration) | add) == $(tally .device.data.Total.time) and
		all(.args | .backend.value == \"$backend\" and .kind.value == \"kernel\" and .global_x.value > 0)"
	check_events "map(select(.name == \"outer\"))[1].duration / $(tally .ranges.data.outer.time) | . > 0.999 and . < 1.001"
	check_events 'map(select(.name == "inner"))[0].id == map(select(.type == "mark"))[0].parent'
}

@test "each stream is offered and finished, and events know their parents" {
	build_plugin "$HERE/logger.c"
	on_each_backend streams_and_parents
}

@test "calls have typed arguments and results, and failures are marked" {
	build_plugin "$HERE/logger.c"
	THAPI_SUBSCRIBERS="./logger.so, logger.so," profile "$WORK" mixed
	check_events 'map(select(.stream == "cl" and .name == "clEnqueueWriteBuffer"))[-2:] | map(.args | [.size, .result, .event.value]) ==
		[[{type: "size_t", value: 2000}, null, "(nil)"], [{type: "size_t", value: 2000}, {type: "cl_int", value: 0}, "(nil)"]]'
	check_events 'map(select(.type == "command" and .args.kind.value == "transfer") | .args | [.direction.value, .bytes.value]) ==
		[["h2d", 10], ["h2d", 2000], ["d2h", 300], ["d2d", 1024], ["other", 64]]'
	profile --subscriber logger.so "$PROGRAMS/traces/listing"
	check_events "map(select(.failed == 1)) | length == $(tally '.host."1".data.Total.error') and any(.args.result.value < 0)"
}

@test "subscribers follow the toggle and the filters" {
	build_plugin "$HERE/logger.c"
	profile --subscriber logger.so --capture-range outer --kernels saxpy "$WORK" ranges
	check_events '(map(select(.type == "command")) | length) == 2 and (map(select(.stream == "cl")) | length) == 28'
}

# bats test_tags=threads
@test "a plugin may open a stream in its constructor, and use the dynamic linker beside a thread that publishes" {
	build_plugin "$HERE/eager.c" -ldl
	build_c -DPUBLISHER -shared -fPIC "$HERE/eager.c" -o publisher.so
	build_c -DPROGRAM "$HERE/eager.c" -o program -ldl
	profile --subscriber eager.so ./program
	[[ $(sort <<<"$output" | xargs) == "annotations late own slow" ]]
}

@test "a file that is missing, is no library or lacks a function is refused" {
	build_plugin "$HERE/logger.c" -DNO_FINISH
	build_c -shared -fPIC -x c /dev/null -o blank.so
	echo text >text.so
	refuses 2 "subscriber 'absent.so': No such file" --subscriber absent.so touch started
	refuses 2 "subscriber 'text.so' cannot be loaded" --subscriber text.so touch started
	refuses 2 "subscriber 'blank.so' does not export thapi_subscriber_init" --subscriber blank.so touch started
	THAPI_SUBSCRIBERS=logger.so refuses 2 "subscriber 'logger.so' does not export thapi_subscriber_finish" touch started
}

published() {
	run -0 --separate-stderr iprof --transport "$transport" --subscriber logger.so -t -l --analysis-output listing ./publisher
	[[ $output == "1 $id" ]]
	check_events 'map(select(.stream == "solver") | [.type, .name, .line, .instance, .owner]) == [
		["begin", "factor", 12, 1, "lu"], ["swapped", "pivot", 20, 1, ""], ["end", "factor", 12, 0, "lu"],
		["begin", "factor", 12, 2, "lu"], ["swapped", "pivot", 20, 2, ""], ["end", "factor", 12, 0, "lu"]]'
	check_events 'map(select(.type)) | .[1].parent == .[0].id and .[2].parent == .[1].id and .[3].id == .[1].id and
		(.[2].args | map_values(.value)) == {row: -7, scale: 0.25, how: "partial"}'
	check_events 'map(select(.type == "value"))[0].args.swapped == {type: "int", value: 16}'
	contains "$(cat listing)" "published: stream: \"solver\", name: \"factor\", type: \"begin\", arguments: \"\", metadata: \"owner=lu, size=large\", file: \"lu.c\", line: 12, column: 3, point: 0x$id, instance: 2,"
	babeltrace2 thapi-traces/* | grep -qF 'arguments = "row=-7, scale=0.25, how=partial"'
	decode_timeline
	check 'map(select(.track | endswith("/solver")) | [.name, .end > .start, .args.instance]) ==
		[["factor", true, 1], ["pivot", false, 1], ["factor", true, 2], ["pivot", false, 2]]'
}

@test "what a library publishes reaches subscribers and the trace" {
	build_plugin "$HERE/logger.c"
	build_c "$HERE/publisher.c" -o publisher
	id=$("$PYTHON" -c '
value = 0xcbf29ce484222325
for byte in b"factor\0lu.c\0\x0c\0\0\0\3\0\0\0":
    value = (value ^ byte) * 0x100000001b3 % 2**64
print(f"{value:x}")')
	on_each_transport published
	[[ $(./publisher) == "0 0" ]]
	profile ./publisher
	[[ $output == "0 $id" ]]
	profile --transport ctf ./publisher
	[[ $output == "1 $id" ]]
	profile --transport ctf --start-paused ./publisher
	[[ $output == "0 $id" ]]
}

examples() {
	SLOW_CALL_MS=0 profile --subscriber leaks.so --subscriber slow_calls.so "$WORK" leaks
	contains "$stderr" "leaks: $backend: 1024 bytes in 2 of 4 allocations were never freed"
	[[ $(grep -c '^slow call: ' <<<"$stderr") == "$(tally 'calls("Total")')" ]]
	grep -qE '^slow call: \w+ took [0-9.]+ ms, until [0-9.]+ s:.*size=1000 .*result=' <<<"$stderr"
	SLOW_CALL_MS=60000 profile --subscriber slow_calls.so "$WORK" leaks
	[[ $stderr != *"slow call"* ]]
}

@test "the installed examples: slow calls, and memory that is never freed" {
	for example in leaks slow_calls; do
		gcc -Wall -Wextra -Werror -shared -fPIC -I"$PREFIX/include" "$PREFIX/share/thapi/examples/$example.c" -o "$example.so" -pthread
	done
	on_each_backend examples
}
