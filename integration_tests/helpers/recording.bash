# What the tests of recording share. $ACTIONS is recording/actions.c for the backend in $backend.
# shellcheck disable=SC2034,SC2154 # for the test files; set by work.bash
load ../helpers/jobs

HERE=$TESTS/recording
ACTIONS=$SHARED/actions-cl

setup_file() {
	once "$ACTIONS" build_with_work "$ACTIONS" "$HERE/actions.c"
}

with_actions() {
	local ACTIONS=$SHARED/actions-$backend
	once "$ACTIONS" build_with_work "$ACTIONS" "$HERE/actions.c"
	rm -rf thapi-traces
	"$@"
}

everywhere() {
	on_each_backend with_actions "$@"
}

# has_note_with CODE PART
has_note_with() {
	check "[.run.note_codes, .run.notes] | transpose | any(.[0] == \"$1\" and (.[1] | contains(\"$2\")))"
}

# LTTng starts slowly, and carries the same bytes for every backend.
everywhere_and_through_lttng() {
	local transport=lttng backend=cl
	! use_lttng || with_actions "$@"
	transport=ctf
	everywhere "$@"
}

# two_ranks DIRECTORY ARGUMENTS: a job. In an argument, @ is the rank plus one.
two_ranks() {
	job 2 --trace-output "$@" >/dev/null
}
