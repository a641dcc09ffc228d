# Python's frames in call stacks, against sys._getframe, on each Python of THAPI_TEST_PYTHONS.
# shellcheck disable=SC2016,SC2154 # jq's variables; and those set by bats' run
load ../helpers/common
load ../helpers/stacks
load ../helpers/python

LAUNCHER=$SHARED/python_launcher.so
PYTHON_FRAMES='def python: map(select(.library == "(Python)") | [.function, .file, .line]);'

use_launcher() {
	use_test_driver
	once "$LAUNCHER" compile -g -shared -fPIC "$TESTS/python/launcher.c" -o "$LAUNCHER" -lOpenCL
}

play() {
	use_launcher
	# Memory that is freed, or was never written, then holds no valid address.
	MALLOC_PERTURB_=165 profile --call-stacks -- "$python" -W ignore "$TESTS/python/scenes.py" "$LAUNCHER" "$@"
}

# Each launch that the scene listed is counted once, under just those frames.
plays_as_seen() {
	play "$@"
	jq -c . seen.jsonl | sort >expected
	tally "$PYTHON_FRAMES"'.callers.device | to_entries[] | .key as $name | .value[] | range(.call) as $_ |
		[$name, (.stack | python)] | select(.[1] != [])' | sort >found
	[[ -s expected ]]
	diff expected found | cut -c -1000 | head >differences
	[[ ! -s differences ]] || contains "$(<differences)" "no differences"
	check '[.callers.device[][] | select(.stack | any(.library == "(Python)"))] | all(.cut == false and
		(.stack[1:] | all(.library | test("/(lib)?python[0-9][^/]*$") | not)))'
	check '.run.note_codes - ["abrupt-end"] == []'
}

calls() {
	plays_as_seen calls under_a_debugger
	# The interpreter runs a line in another way once it is hot.
	check '[.callers.device.init[].call] == [40] and .run.complete'
}

@test "functions, generators, coroutines and exec'ed code, with the GIL and without" {
	on_each_python calls
}

threads() {
	plays_as_seen threads
	check '.callers.device | [.native, .after_callback] | all(length == 1 and .[0].stack[-1].function != null and .[0].cut == false)'
}

@test "likewise in threads, and in those that Python has never seen or has forgotten" {
	on_each_python threads
}

@test "in a forked child, of the main thread and of another" {
	on_each_python plays_as_seen fork
}

ending() {
	plays_as_seen ending
	check '.device.data.after_finalisation.call == 1'
	check "$PYTHON_FRAMES"'.callers.host.clFinish | any(.stack | python | length > 200)'
}

@test "while the interpreter is finalised, and under daemon threads whose frames it frees" {
	on_each_python ending
}

nested() {
	play nested too_deep
	check '.callers.device.nested[0].stack | map(select(.library | test("Python|launcher")) | select(.inlined | not) | .function) ==
		["<module>", "nested", "call_back", "outer", "inner", "launch_as", "launch_times"]'
	check "$PYTHON_FRAMES"'.callers.device.too_deep[0] | .cut and (.stack | python | length > 230 and all(.[0] == "descend"))'
}

@test "native frames keep their places between Python's, and a stack that is too deep is cut" {
	on_each_python nested
}

subinterpreter() {
	local inside='["subinterpreter", "scenes.py"]'
	# Before 3.12 a thread's state stays that of its first interpreter.
	"$python" -c 'import sys; sys.exit(sys.version_info >= (3, 12))' || inside='["<module>", "<string>"]'
	play subinterpreter
	check "$PYTHON_FRAMES .callers.device.inside[0].stack | python[-1] | [.[0], (.[1] | split(\"/\")[-1])] == $inside"
	check "$PYTHON_FRAMES .callers.device.after[0].stack | python == $(jq -c '.[1]' seen.jsonl)"
}

@test "in a subinterpreter, and after it has ended" {
	on_each_python subinterpreter
}

@test "Python that a program opens privately, finalises, closes and opens again" {
	local library
	use_launcher
	library=$(/usr/bin/python3 -c 'import sysconfig; print(sysconfig.get_config_var("INSTSONAME"))')
	compile -g "$TESTS/python/host.c" "$LAUNCHER" -o host -ldl
	profile --call-stacks ./host "$library"
	check "$PYTHON_FRAMES"'.callers.device.inside | map([.call, (.stack | python)]) == [[2, [["<module>", "<string>", 3], ["step", "<string>", 2]]]]'
	check "$PYTHON_FRAMES"'.callers.device.outside | (map(.call) | add) == 9 and all(.stack | python == [])'
}

# says_native_frames DESCRIPTION
says_native_frames() {
	check "$PYTHON_FRAMES"'[.callers.device[][].stack] | length > 0 and all(length > 3 and python == [])'
	check '.run | .complete and .note_codes == ["python-frames"]'
	contains "$(tally '.run.notes[0]')" "native frames of $1"
}

passes_for() {
	compile -rdynamic "${@:2}" "$TESTS/python/unknown_python.c" "$LAUNCHER" -o unknown
	profile --call-stacks ./unknown
	says_native_frames "$1"
}

@test "other versions and builds keep their native frames, and the report says so" {
	use_launcher
	passes_for "Python 3.14,"
	passes_for "a preview of Python 3.13," -DVERSION=0x030d00b1
	passes_for "a free-threaded build of Python 3.13," -DVERSION=0x030d00f0 -DMARK_OF_BUILD=_Py_DecRefShared
	profile ./unknown
	check '.run.note_codes == []'
}

unread() {
	play nested
	says_native_frames ""
}

@test "likewise real ones" {
	[[ -n ${THAPI_TEST_UNREAD_PYTHONS-} ]] || skip "./dev test-pythons installs them"
	THAPI_TEST_PYTHONS=$THAPI_TEST_UNREAD_PYTHONS on_each_python unread
}
