# Python's frames in the reports, under real packages on a real driver.
# bats file_tags=unsanitized
# shellcheck disable=SC2016,SC2030,SC2031,SC2154 # jq's variables; and those set by bats' run
load ../helpers/common
load ../helpers/traces
load ../helpers/stacks
load ../helpers/python

# place MARK: "file:line" of the script's line with that comment.
place() {
	echo "$script:$(grep -n "# $1$" "$TESTS/python/$script" | cut -d: -f1)"
}

pyopencl() {
	local script=with_pyopencl.py launch heavy
	launch="step ($(place LAUNCH))" heavy="<module> ($(place HEAVY))"
	profile --explain --call-stacks --sample-cpu -- "$python" "$TESTS/python/$script"
	[[ $output == 16384.0 ]]
	check ".explanation.findings | map(select(.subject == \"(host)\"))[0].where == \"$(place LAUNCH)\""
	run -0 iprof -r
	contains "$output" " 6 | $launch < $heavy"$'\n'
	contains "$output" " 2 | $launch < <module> ($(place LIGHT))"$'\n'
	contains "$output" " 1 | <module> ($(place READ))"$'\n'
	contains "$output" " 1 | <module> ($(place ALLOCATE))"$'\n'
	iprof -r -l --flamegraph out.folded --export run.db --html out.html
	contains "$(grep '^device;.*;twice ' out.folded)" ";$heavy;$launch;"
	grep -qF "$launch" out.html
	[[ $(sqlite3 run.db "SELECT s.function, count(*) FROM commands c JOIN stacks s ON s.id = c.stack
		WHERE s.library = '(Python)' AND s.file LIKE '%/$script' AND s.line = ${launch//[^0-9]/}") == "step|8" ]]
	decode_timeline
	check "map(select(.name == \"twice\" and (.args.stack // \"\" | contains(\"$heavy\n$launch\n\")))) | length == 6"
}

@test "pyopencl: the tables, a finding, the flame graph, the export, the page and the timeline have the user's lines" {
	on_each_python pyopencl
}

tinygrad() {
	local script=with_tinygrad.py
	"$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' || return 0 # tinygrad needs it
	run -0 --separate-stderr iprof --call-stacks -- "$python" "$TESTS/python/$script"
	[[ ${lines[0]} == 20.0 ]]
	grep -A3 'Callers of the costliest device work' <<<"$output" | tail -1 >row
	contains "$(<row)" "total ($(place TOTAL)) < <module> ($(place MAIN))"
	iprof -r -j --flamegraph out.svg >tally.json
	grep -qF "total ($(place TOTAL))" out.svg
	grep -qF '(foreign call)' out.svg
	[[ $(<out.svg) != *ffi_call* ]]
	check '[.callers.device[][].stack | map(select(.library == "(Python)"))[-1].file] | length > 1 and all(contains("/tinygrad/runtime/"))'
}

@test "tinygrad, through ctypes" {
	[[ -d ${THAPI_TEST_TINYGRAD-} ]] || skip "THAPI_TEST_TINYGRAD names no folder with tinygrad"
	DEV=CL PYTHONPATH=$THAPI_TEST_TINYGRAD on_each_python tinygrad
}
