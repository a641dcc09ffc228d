# Options, and where runs are kept.
# shellcheck disable=SC2154 # bats' run sets stderr and stderr_lines
load ../helpers/common
load ../helpers/work

START=(touch started)

@test "--help and --version" {
	run -0 iprof --help
	contains "$output" "-k, --kernel-verbose"
	run -0 iprof -v
	[[ $output =~ ^iprof\ [0-9]+\.[0-9]+\.[0-9]+$ ]]
}

@test "bad usage gets one line that names the cause, before the application starts" {
	refuses 2 "no command to run"
	refuses 2 "unknown option '--colour'" --colour "${START[@]}"
	refuses 2 "unknown option '-x'" -jx "${START[@]}"
	refuses 2 "'--m' is ambiguous: --min-transfer --max-name-size --metadata" --m "${START[@]}"
	refuses 2 "--backends needs a value" -b
	refuses 2 "--json takes no value" --json=yes "${START[@]}"
	refuses 2 "--json and --csv exclude each other" -j --csv "${START[@]}"
	refuses 2 "unknown backend 'vulkan'" -b hip,vulkan "${START[@]}"
	refuses 2 "the level of 'cl' must be a number" -b cl:high "${START[@]}"
	refuses 2 "'cl' is given twice" -b cl,cl:2 "${START[@]}"
	refuses 2 "the list is empty" -b '' "${START[@]}"
	refuses 2 "--max-name-size needs a positive number or -1, not '8x'" --max-name-size 8x "${START[@]}"
	refuses 2 "--trace-output needs a path, not '--'" --trace-output -- "${START[@]}"
	refuses 2 "--analysis-output needs a path, not '-j'" --analysis-output -j "${START[@]}"
	refuses 2 "cannot write 'missing/report'" --analysis-output missing/report "${START[@]}"
	refuses 2 "--tracing-mode must be minimal, default or full" -m fast "${START[@]}"
	refuses 2 "--transport must be ctf or lttng" --transport none "${START[@]}"
	refuses 2 "--lttng-url needs --transport lttng" --lttng-url net://127.0.0.1 "${START[@]}"
	refuses 2 "--no-analysis prints no report" --explain --no-analysis "${START[@]}"
	refuses 2 "--no-demangle needs --replay" --no-demangle "${START[@]}"
	refuses 2 "--from-events needs --replay" --from-events "${START[@]}"
	refuses 2 "--timeline: cannot write 'missing/x'" -l missing/x "${START[@]}"
}

@test "bad replays" {
	refuses 2 "there is no run in" -r
	refuses 2 "cannot read 'missing'" -r missing
	refuses 2 "'.' is not a run" -r .
	refuses 2 "takes no command" -r . "${START[@]}"
	refuses 2 "--no-profile is for recording" -r --no-profile
}

@test "prefixes of options, and THAPI's options that change nothing here" {
	profile --ext --kernel-v --archive --analysis -m default --traced-ranks -1 -s --debug 1 "$PROGRAMS/opencl/device_work" shapes
	check '.device[0].data | length == 3'
	contains "$stderr" "THAPI: LD_PRELOAD=$PRELOAD"
}

# shellcheck disable=SC2088 # the tilde is for iprof
@test "values as people type them" {
	mkdir home
	HOME=$PWD/home iprof -b OpenCL, nvtx -m Minimal --transport=CTF --ring-size 64MiB --duration=1.5s --min-transfer '64 M' \
		--scratch=~/local/ --trace-output=~/run/ --analysis-output '~/tally' --metadata "$PROGRAMS/processes/processes" calls 1
	contains "$(cat home/tally)" "Backends:      cl,nvtx"
	contains "$(cat home/tally)" "Tracing mode:  minimal"
	[[ $(jq .ring_bytes home/run/run.json) == 67108864 ]]
	HOME=$PWD/home/run iprof -r '~' -j
	HOME=$PWD/home THAPI_HOME='~/runs' iprof -b 'CL, cuda' --delay 1d true
	[[ -d home/runs/thapi-traces ]]
	for size in 64 64X -1 1e99 '' 64MiBs; do
		refuses 2 --ring-size --ring-size "$size" touch started
	done
	refuses 2 "needs our own recorder" --ring-size 1M --transport lttng touch started
}

@test "a read-only HOME is named before the start" {
	need_namespaces
	mkdir home
	run -2 unshare --map-root-user --mount sh -c 'mount -t tmpfs -o ro tmpfs home && HOME=home THAPI_HOME= iprof touch started'
	contains "$output" "Read-only file system; set THAPI_HOME"
	[[ ! -e started ]]
}

@test "a locale with a decimal comma changes neither options nor reports" {
	localedef -i de_DE -f UTF-8 "$PWD/de_DE.UTF-8" || skip "the sources of locales are not installed"
	LOCPATH=$PWD LC_ALL=de_DE.UTF-8 iprof --duration 9.5 --analysis-output live "$PROGRAMS/processes/processes" calls 3
	contains "$(cat live)" "100.00%"
	diff live <(iprof -r)
}

@test "--trace-output makes parents, takes an empty directory, and never overwrites" {
	iprof --trace-output "a b/é/run/" "$PROGRAMS/processes/processes" calls 2
	iprof -r -j "a b/é/run" >tally.json
	check 'calls("clGetPlatformInfo") == 2'
	[[ $(stat -c %a "a b/é/run") == 700 ]]
	refuses 2 "already exists" --trace-output "a b/é/run" "${START[@]}"
	mkdir empty
	iprof --trace-output empty true
	[[ -f empty/run.json ]]
}

@test "--analysis-output replaces its file only when there is a report" {
	echo precious >report
	refuses 127 "not found" --analysis-output report no-such-program
	[[ $(<report) == precious ]]
	run -0 --separate-stderr iprof --analysis-output report sh -c "cat report; '$PROGRAMS/processes/processes' calls 1 >/dev/null"
	[[ $output == precious && $(head -n 1 report) == BACKEND_OPENCL* ]]
}

@test "without stderr, messages stay out of the report" {
	iprof -j --analysis-output tally.json true 2>&-
	check '.run.complete'
}

@test "runs go under THAPI_HOME, else HOME; an unusable one is named" {
	mkdir home
	HOME=$PWD/home THAPI_HOME='' iprof true
	[[ $(ls home/thapi-traces) =~ ^thapi--[0-9]{4}-[0-9-]{5}T[0-9:]{8}[+-][0-9]{2}:[0-9]{2}$ ]]
	THAPI_HOME=/proc/version refuses 2 "cannot create a run in '/proc/version/thapi-traces'" "${START[@]}"
	unset HOME THAPI_HOME
	refuses 2 "neither THAPI_HOME nor HOME is set" "${START[@]}"
}

@test "the newest run is found by its time, across zones and suffixes" {
	mkdir thapi-traces
	for name in 12:00:00+02:00 11:00:00+00:00_9 11:00:00+00:00_10; do
		cp -r "$TESTS/frozen/format-1/run" "thapi-traces/thapi--2026-01-01T$name"
	done
	chmod -R u+w thapi-traces
	run -0 --separate-stderr iprof -r
	[[ ${stderr_lines[0]} == *"+00:00_10" ]]
}

@test "with -r, a word that names a run is the run" {
	iprof --no-analysis --trace-output 5 "$PROGRAMS/processes/processes" calls 2
	iprof --no-analysis "$PROGRAMS/processes/processes" calls 9
	for words in "-r -l 5 -j" "-j -l 5/ -r" "-r -j -l --debug 5"; do
		rm -f out.pftrace
		# shellcheck disable=SC2086 # several words
		iprof $words >tally.json
		check 'calls("clGetPlatformInfo") == 2'
		[[ -s out.pftrace ]]
	done
	run -2 iprof -r thapi-traces/* -l 5
	contains "$output" "--replay reads one run, but both"
}

@test "other short options may follow -r in one word" {
	cp -r --no-preserve=mode "$TESTS/frozen/format-1-ctf/run" run
	run -0 iprof -rl run
	[[ -s out.pftrace ]]
	diff <(iprof -r run -j -e) <(iprof -rje run)
	mv run l
	diff "$TESTS/frozen/format-1-ctf/tally.txt" <(iprof -rl)
}

@test "-l writes the tally to --analysis-output, and --no-analysis leaves that file alone" {
	iprof -l --analysis-output report "$PROGRAMS/processes/processes" calls 2
	diff report <(iprof -r)
	[[ -s out.pftrace ]]
	iprof --no-analysis --analysis-output report true
	contains "$(<report)" "clGetPlatformInfo |"
}

@test "a second -r, and a timeline called .json, work with a warning" {
	iprof --no-analysis --trace-output run "$PROGRAMS/processes/processes" calls 2
	run -0 --separate-stderr iprof -r missing -r run -l t.json
	contains "$stderr" "--replay is given more than once; only 'run' is read"
	contains "$stderr" "--timeline writes Perfetto's protobuf, so 't.json' will not be JSON"
	run -0 --separate-stderr iprof -r run -l
	((${#stderr_lines[@]} == 1))
	cmp t.json out.pftrace
}
