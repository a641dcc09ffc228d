# --flamegraph
# shellcheck disable=SC2154 # set by bats' run, and by work.bash
load ../helpers/common
load ../helpers/work
load ../helpers/stacks
load ../helpers/browser

@test "the roots hold the device table's time and the samples', with no other option" {
	build_callers
	profile --flamegraph out.folded ./callers split
	contains "$stderr" "THAPI: Flame graph location: out.folded"
	check ".device.data.Total.time == $(weight '^device;') and (.cpu.data.Total.time // 0) == $(weight '^cpu;')"
	check ".device.data[\"$SAXPY\"].time == $(weight '^device;_start;.*;(heavy|light);submit;work_launch;saxpy\(float\*, int\) [0-9]+$')"
	run -1 grep -vE '^(device|cpu);.* [0-9]+$' out.folded
	[[ ! -e $(echo thapi-traces/*)/trace ]]
}

@test "without call stacks the commands are right under their root" {
	profile --sample-cpu --flamegraph out.folded "$WORK" mixed
	check ".device.data.plain.time == $(weight '^device;plain [0-9]+$')"
}

@test "awkward names stay text" {
	use_test_driver
	profile --call-stacks --flamegraph out.svg "$PROGRAMS/opencl/on_test_driver" names
	iprof -r --flamegraph out.folded >/dev/null
	check ".device.data.Total.time == $(weight '^device;')"
	"$PYTHON" -c '
import sys, xml.etree.ElementTree as tree
texts = [each.text or "" for each in tree.parse("out.svg").iter("{http://www.w3.org/2000/svg}text")]
assert any("<" in each for each in texts) and any(each.startswith("device: ") for each in texts), texts'
	run -1 grep -P '[\x00-\x09\x0b-\x1f]' out.folded out.svg
}

# bats test_tags=unsanitized
@test "the SVG zooms and searches in a browser, and fetches nothing" {
	need_command chromium
	[[ -x $PROGRAMS/work/cuda ]] || skip "built without CUDA, whose test driver has exact times"
	backend=cuda build_callers
	LD_LIBRARY_PATH=$DRIVERS/cuda iprof --call-stacks --flamegraph out.svg ./callers split
	run -1 grep -E 'href|src=|url\(|@import' out.svg
	{
		sed '$d' out.svg
		echo "<script><![CDATA[$(cat "$HERE/click_around.js")]]></script></svg>"
	} >driven.svg
	open_in_browser driven.svg 1000,600 >dom
	grep -oP '(?<=<desc id="seen">).*(?=</desc>)' dom >tally.json
	check '. == {start: {heavy: 751, light: 249}, zoomed: {heavy: 0, light: 1000}, back: {heavy: 751, light: 249},
		found: ["light"], status: "Found: 24.85% of device"}'
}

@test "the picture of deep stacks is small, and still ends in the commands" {
	build_callers
	profile --call-stacks --trace-output run ./callers split
	# Each stack gets 200 frames on top of its own, and then 50 of Python's.
	jq -cs 'map(select(.[0] == "frame")) as $frames | $frames[],
		(range(250) | ["frame", "f\(.)", if . < 200 then "/app" else "/usr/bin/python3.11" end, "", 0, false, false, false]),
		(.[] | select(.[0] == "stack") | .[4] |= [range(250) + ($frames | length)] + .)' run/stacks.jsonl >deeper
	mv deeper run/stacks.jsonl
	iprof -r run --flamegraph out.svg
	"$PYTHON" -c '
import xml.etree.ElementTree as tree
picture = tree.parse("out.svg").getroot()
texts = [each.text for each in picture.iter("{http://www.w3.org/2000/svg}text") if each.text]
assert int(picture.get("height")) < 500 and texts[2].startswith("… f1") and texts.count("(Python)") == 1, texts
assert "heavy" in texts and "saxpy(float*, int)" in texts and "f200" not in texts, texts'
	iprof -r run --flamegraph out.folded
	has_stack '^device;f0;f1;.*;f249;_start;'
}

@test "a name with another ending, and a run without stacks, are refused" {
	refuses 2 "ends in .svg or .folded, not 'out.png'" --flamegraph out.png touch started
	refuses 2 "cannot write 'absent/out.svg'" --flamegraph absent/out.svg touch started
	iprof --trace-output run true
	refuses 2 "record them with --call-stacks or --sample-cpu" -r run --flamegraph out.svg
}
