# --flamegraph
# shellcheck disable=SC2154 # set by bats' run, and by work.bash
load ../helpers/common
load ../helpers/work
load ../helpers/stacks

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
	HOME=$PWD timeout 60 chromium --headless --no-sandbox --disable-gpu --disable-background-networking --window-size=1000,600 \
		--dump-dom "file://$PWD/driven.svg" 2>/dev/null >dom
	grep -oP '(?<=<desc id="seen">).*(?=</desc>)' dom >tally.json
	check '. == {start: {heavy: 751, light: 249}, zoomed: {heavy: 0, light: 1000}, back: {heavy: 751, light: 249},
		found: ["light"], status: "Found: 24.85% of device"}'
}

@test "a name with another ending, and a run without stacks, are refused" {
	refuses 2 "ends in .svg or .folded, not 'out.png'" --flamegraph out.png touch started
	refuses 2 "cannot write 'absent/out.svg'" --flamegraph absent/out.svg touch started
	iprof --trace-output run true
	refuses 2 "record them with --call-stacks or --sample-cpu" -r run --flamegraph out.svg
}
