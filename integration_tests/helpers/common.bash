# What every test file loads.
# shellcheck disable=SC2034,SC2154 # variables shared with the test files, and set by bats' run
bats_require_minimum_version 1.5.0

# shellcheck source=/dev/null
source "$THAPI_BUILD/test-settings"
TESTS=${BATS_TEST_DIRNAME%/*}
SOURCE=${TESTS%/*}
PROGRAMS=$THAPI_BUILD/integration_tests
DRIVERS=$PROGRAMS/drivers
SHARED=$THAPI_BUILD/test-programs
PRELOAD=$LIBDIR/thapi/libThapiPreload.so
export PATH=$PREFIX/bin:$PATH
export XDG_CACHE_HOME=$THAPI_BUILD/test-cache
export LC_ALL=C.UTF-8
[[ -d $XDG_CACHE_HOME && -d $SHARED ]] || mkdir -p "$XDG_CACHE_HOME" "$SHARED"

enter_test_directory() {
	cd "$BATS_TEST_TMPDIR" || return
	export THAPI_HOME=$BATS_TEST_TMPDIR
	ulimit -c 0
}

setup() {
	enter_test_directory
}

use_real_driver() {
	export OCL_ICD_VENDORS=${THAPI_TEST_ICD:-/etc/OpenCL/vendors/pocl.icd}
}

use_real_driver

use_test_driver() {
	export OCL_ICD_VENDORS=$DRIVERS/opencl.so
}

need_command() {
	command -v "$1" >/dev/null || skip "$1 is not installed"
}

use_oclgrind() {
	need_command oclgrind
	export OCL_ICD_VENDORS=/usr/lib/oclgrind/liboclgrind-rt-icd.so
}

compile() {
	# shellcheck disable=SC2086 # both hold several words
	$CC -O2 -D_GNU_SOURCE -I"$SOURCE" $API_FLAGS "$@"
}

# once FILE COMMAND: runs the command, which builds that file in $SHARED, unless a test has since make test-setup.
once() {
	{
		flock 9
		[[ -e $1 ]] || "${@:2}"
	} 9>"$1.lock"
}

# profile [-STATUS] ARGUMENTS: runs iprof. The tally goes to tally.json, the program's stdout to $output.
profile() {
	local expected=-0
	if [[ $1 == -[0-9]* ]]; then
		expected=$1
		shift
	fi
	run "$expected" --separate-stderr timeout -s KILL 60 iprof --json --analysis-output tally.json "$@"
}

tally() {
	jq -c -S -L "$TESTS/helpers" "include \"tally\"; $1" "${2:-tally.json}"
}

# check CONDITION [FILE]
check() {
	[[ $(tally "$@") == true ]] || {
		echo "not true: $1"
		head -c 4000 "${2:-tally.json}"
		return 1
	}
}

# Checks the conditions that the profiled program printed.
check_expected() {
	local conditions condition
	mapfile -t conditions < <(sed -n 's/^expect //p' <<<"$output")
	((${#conditions[@]} > 0))
	# One jq for all, and one for each only to name a failure.
	[[ $(tally "[$(printf '(%s),' "${conditions[@]}") true] | all(. == true)") == true ]] && return
	for condition in "${conditions[@]}"; do
		check "$condition" || return
	done
	return 1
}

# scenario [IPROF OPTIONS] PROGRAM ARGUMENTS: profiles a test program, which knows its own tally.
scenario() {
	local options=()
	while [[ $1 == -* ]]; do
		options+=("$1")
		shift
	done
	profile "${options[@]}" -- "$PROGRAMS/$1" "${@:2}"
	check_expected
}

# The command prints the same with and without iprof.
same_as_untraced() {
	local untraced
	untraced=$(timeout -s KILL 60 "$@")
	[[ -n $untraced ]]
	profile -- "$@"
	diff <(echo "$untraced") <(echo "$output")
}

# contains TEXT PART
contains() {
	[[ $1 == *"$2"* ]] || {
		printf 'expected "%s" in:\n%s\n' "$2" "$1"
		return 1
	}
}

# refuses STATUS PART ARGUMENTS: iprof prints one line that holds PART, and leaves no run.
refuses() {
	run "-$1" --separate-stderr iprof "${@:3}"
	[[ -z $output && ${#stderr_lines[@]} -eq 1 && $stderr == "THAPI: "* ]]
	contains "$stderr" "$2"
	[[ ! -e started && -z $(ls -A thapi-traces 2>/dev/null) ]]
}

# Polls until the command succeeds, for ten seconds at most.
eventually() {
	local try
	for ((try = 0; try < 200; try++)); do
		"$@" && return
		sleep 0.05
	done
	"$@"
}

# use_lttng [--exclusive]: fails in a build without LTTng. Root has one daemon for the whole machine, so a test
# locks it until its end: shared, or exclusive if it stops the daemon or checks whether one is running.
use_lttng() {
	[[ -e $LIBDIR/thapi/iprof_lttng.so ]] || return
	# On a busy machine a program may need more than the usual three seconds to reach the daemon.
	export LTTNG_HOME=$BATS_TEST_TMPDIR LTTNG_UST_REGISTER_TIMEOUT=20000
	((EUID == 0)) || return 0
	[[ -n ${lttng_lock-} ]] || exec {lttng_lock}<"$(command -v lttng-sessiond)"
	flock --wait 120 "${1:---shared}" "$lttng_lock" || echo "# going on without the lock on lttng-sessiond" >&3
}

# Prints a line if the build has any.
sanitizers() {
	[[ $CC != *-fsanitize=* ]] || echo "${CC#*-fsanitize=}"
}
