# What scripts that were written for Argonne's THAPI type: babeltrace_thapi, and iprof's looser spellings.
# shellcheck disable=SC2154 # bats' run sets stderr and stderr_lines
load ../helpers/common
load ../helpers/work

CALLS=("$PROGRAMS/processes/processes" calls 2)
JOB=$TESTS/fuzz/job

record() {
	iprof --no-analysis --trace-output run "$PROGRAMS/opencl/device_work" shapes >/dev/null
}

# front_refuses PART ARGUMENTS
front_refuses() {
	run -2 --separate-stderr babeltrace_thapi "${@:2}"
	[[ -z $output && ${#stderr_lines[@]} -eq 1 ]]
	contains "$stderr" "$1"
}

@test "babeltrace_thapi lists the events, with their context only on request" {
	record
	iprof -r run -t >whole
	sed -E 's/ - [^ ]+ - vpid: [0-9]+, vtid: [0-9]+//' whole >short
	grep -E '^[0-9:.]{18} - lttng_ust_opencl:clFinish_entry: ' short
	for words in "-c run" "run --context" "trace --restrict --context --backends cl:1 -- run" "-rc --muxer run run/"; do
		# shellcheck disable=SC2086 # several words
		diff whole <(babeltrace_thapi $words)
	done
	diff short <(babeltrace_thapi run)
	diff short <(babeltrace_thapi trace -c --no-context --no-restrict run)
	run -0 babeltrace_thapi --backend nvtx run
	[[ $output != *lttng_ust_opencl* ]]
}

@test "sampled counters are also listed without their context" {
	sampled=$TESTS/frozen/format-2-mpi
	TZ=UTC babeltrace_thapi "$sampled/run" >short
	grep -q ' - thapi:counter: ' short
	diff short <(sed -E 's/ - [^ ]+ - vpid: [0-9]+, vtid: [0-9]+//' "$sampled/listing.txt")
}

@test "babeltrace_thapi tally has each of the tally's forms" {
	record
	diff <(iprof -r run) <(babeltrace_thapi tally --display compact --display-mode=human --name demangle --no-discard-metadata run)
	diff <(iprof -r run -e -k --metadata --max-name-size 9 -b cl:4) <(babeltrace_thapi tally --display extended \
		--display_kernel_verbose --display_metadata --display_name_max_size 9 --backends cl:4 -- run)
	babeltrace_thapi tally run --display-mode json --display-kernel >tally.json
	check '.device.data | has("empty[{8,4,1}, {2,2,1}]")'
}

@test "--name mangle keeps the recorded names, also of a job with summaries" {
	run -0 babeltrace_thapi tally "$JOB"
	contains "$output" "saxpy(float*, int) |"
	run -0 babeltrace_thapi tally --name mangle "$JOB"
	contains "$output" "_Z5saxpyPfi |"
	[[ $output != *"saxpy(float"* ]]
}

@test "babeltrace_thapi timeline writes what -l does" {
	record
	iprof -r run -l expected
	run -0 babeltrace_thapi timeline run
	[[ $output == "THAPI: Perfetto trace location: out.pftrace" ]]
	cmp expected out.pftrace
	run -0 babeltrace_thapi timeline --output_path my_file --output-offset 1000 run
	contains "$output" "--output-offset is ignored"
	cmp expected my_file
}

@test "babeltrace_thapi takes the parts of a run for the run, and reads a job's ranks" {
	record
	diff <(babeltrace_thapi -c run) <(babeltrace_thapi -c run/*/)
	diff <(babeltrace_thapi tally run) <(babeltrace_thapi tally run/*)
	for rank in 0 1; do
		THAPI_JOBID=job THAPI_RANK=$rank THAPI_SIZE=2 iprof --no-analysis --trace-output job "${CALLS[@]}"
	done
	[[ $(babeltrace_thapi -c job | grep -o 'vpid: [0-9]*' | sort -u | wc -l) == 2 ]]
	[[ $(babeltrace_thapi -c job/ranks/1 | grep -o 'vpid: [0-9]*' | sort -u | wc -l) == 1 ]]
	diff <(babeltrace_thapi tally job) <(babeltrace_thapi tally job/*)
}

@test "babeltrace_thapi names what it cannot do" {
	iprof --trace-output run true
	mkdir theirs
	touch theirs/thapi_metadata.yaml
	front_refuses "no run to read"
	front_refuses "no run to read" tally --
	front_refuses "cannot read 'missing'" missing
	front_refuses "the command 'tally' must be the first word" -b cl tally run
	front_refuses "'.' is not a run" .
	front_refuses "recorded by Argonne's THAPI" tally theirs
	front_refuses "one run is read at a time" tally run "$JOB"
	front_refuses "has only a tally" run
	front_refuses "has only a tally" timeline run
	front_refuses "there is no 'to_aggreg'" to_aggreg --output out run
	front_refuses "--live: only kept runs are read" --live run
	front_refuses "'-c' does not name one option of tally" tally -c run
	front_refuses "--display needs a value" tally run --display
	front_refuses "--display must be compact or extended, not 'wide'" tally --display wide run
	front_refuses "needs a positive number or -1, not 'x'" tally --display-name-max-size x run
	[[ ! -e out.pftrace ]]
	contains "$(babeltrace_thapi tally --help)" --display-mode
	[[ $(babeltrace_thapi -v) == "babeltrace_thapi $(iprof -v | cut -d' ' -f2)" ]]
}

@test "--no-analysis overrules -t, -l and -j, and keeps the trace for them" {
	for option in trace timeline json; do
		run -0 --separate-stderr iprof "--$option" --no-analysis --trace-output "$option" -- "${CALLS[@]}"
		[[ ${#lines[@]} == 1 && $output == expect* && ! -e out.pftrace ]]
		contains "$stderr" "--$option is ignored with --no-analysis"
		[[ $(iprof -r "$option" -t | grep -c clGetPlatformInfo_entry) == 2 ]]
	done
	iprof --no-analysis --analysis -j --analysis-output tally.json "${CALLS[@]}"
	check 'calls("clGetPlatformInfo") == 2'
}

@test "-t overrules -j" {
	run -0 --separate-stderr iprof -j -t --analysis-output listing "${CALLS[@]}"
	contains "$stderr" "--json is ignored with --trace"
	diff listing <(iprof -r -t)
	diff listing <(iprof -r -t -j)
}

# shellcheck disable=SC2016 # for the inner shell
@test "an underscore is a dash in an option's name, and nowhere else" {
	run -0 iprof --kernel_verbose --trace_output=my_run --analysis_output my_tally -j \
		sh -c 'echo "$1"; "$0" shapes >/dev/null' "$PROGRAMS/opencl/device_work" --no_change
	contains "$output" --no_change
	check '.device.data | has("empty[{8,4,1}, {2,2,1}]")' my_tally
	[[ -d my_run ]]
}

@test "a name size of 0 or less is no limit (test driver)" {
	use_test_driver
	profile "$PROGRAMS/opencl/on_test_driver" names
	for size in 0 -5; do
		(($(iprof -r --max-name-size "$size" | wc -L) > 10000))
	done
}

@test "-1 among the traced ranks means all" {
	for list in 0,-1 '-1, 0' -1,-1; do
		rm -rf job
		for rank in 0 1; do
			THAPI_JOBID=job THAPI_RANK=$rank THAPI_SIZE=2 iprof --no-analysis --traced-ranks "$list" --trace-output job "${CALLS[@]}"
		done
		iprof -r job -j >tally.json
		check 'calls("clGetPlatformInfo") == 4'
	done
	refuses 2 "--traced-ranks needs a list" --traced-ranks -1,x touch started
}
