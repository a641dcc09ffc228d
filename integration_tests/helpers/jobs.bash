# What the tests of jobs share.
# shellcheck disable=SC2034 # for the test files
HERE=$TESTS/jobs
STEPS=$SHARED/steps
JSON=(--json --analysis-output tally.json)

setup_file() {
	once "$STEPS" build_with_work "$STEPS" "$HERE/steps.c"
}

setup() {
	enter_test_directory
	use_test_driver
}

# as_rank RANK SIZE COMMAND
as_rank() {
	THAPI_JOBID=${JOB:-job} THAPI_RANK=$1 THAPI_SIZE=$2 timeout -s KILL 60 "${@:3}"
}

# job SIZE ARGUMENTS: runs all ranks of iprof at once. In an argument, @ is the rank plus one.
job() {
	local rank ranks=() arguments=("${@:2}")
	for ((rank = 0; rank < $1; rank++)); do
		as_rank "$rank" "$1" iprof "${arguments[@]//@/$((rank + 1))}" 3>&- &
		ranks+=($!)
	done
	for rank in "${ranks[@]}"; do
		wait "$rank"
	done
}

has_runs() {
	local runs=(thapi-traces/*)
	[[ ${#runs[@]} -eq $1 && -d ${runs[0]} ]] || contains "${runs[*]}" "$1 runs"
}

# in_less_than SECONDS COMMAND
in_less_than() {
	local start=${EPOCHREALTIME/./}
	"${@:2}"
	((${EPOCHREALTIME/./} - start < $1 * 1000000))
}
