# LTTng when a process dies inside it, or its daemon does not answer.
# shellcheck disable=SC2016,SC2154 # inner shells' variables; and those set by bats' run
# bats file_tags=slow,unsanitized
load ../helpers/common
load ../helpers/work

# Root's daemon serves the whole machine, so these run as a user with a daemon of its own.
setup() {
	use_lttng || skip "built without LTTng"
	enter_test_directory
	home=$(mktemp -d)
	cd "$home" || return
	cp -a "$PREFIX" prefix
	cp "$PROGRAMS/processes/processes" "$DRIVERS/opencl.so" .
	as_user=(env --default-signal HOME="$home" LTTNG_HOME="$home" THAPI_HOME="$home" OCL_ICD_VENDORS="$home/opencl.so")
	((EUID)) || as_user+=(setpriv --reuid 65534 --regid 65534 --clear-groups)
	((EUID)) || chown -R 65534 .
	IPROF=("${as_user[@]}" prefix/bin/iprof --transport lttng -j --analysis-output tally.json)
}

teardown() {
	[[ -n ${home-} ]] || return 0
	[[ ! -e $home/.lttng/lttng-sessiond.pid ]] || kill -KILL -- "-$(<"$home/.lttng/lttng-sessiond.pid")" || true
	rm -rf "$home"
}

# It faults after LTTng has given its event a place.
build_crash() {
	cp "$TESTS/traces/dies_inside.tp" .
	"$PYTHON" "$(command -v lttng-gen-tp)" dies_inside.tp -o dies_inside.h -o dies_inside.c
	compile -I. dies_inside.c -x c - -o crash -llttng-ust -ldl <<-'EOF'
		#include "dies_inside.h"
		int main(void) { lttng_ust_tracepoint(dies, inside, (const char *)1); }
	EOF
}

@test "after a crash inside a tracepoint the tally comes, the loss is named, and the next run works" {
	build_crash
	run -139 timeout -s KILL 60 "${IPROF[@]}" --lttng-events 'dies:*' sh -c './processes calls 5; exec ./crash'
	check 'calls("clGetPlatformInfo") == 5'
	has_note "as happens when a process dies inside a tracepoint; the trace may lack events"
	[[ ! -e .lttng/lttng-sessiond.pid ]]
	THAPI_HOME=$home iprof -r -j >tally.json
	has_note "Incomplete: LTTng cannot end session"
	run -0 timeout -s KILL 60 "${IPROF[@]}" ./processes calls 3
	check .run.complete
}

@test "a daemon that dies makes the run incomplete" {
	run -1 timeout -s KILL 60 "${IPROF[@]}" sh -c './processes calls 5; kill -KILL "-$(cat .lttng/lttng-sessiond.pid)"'
	check 'calls("clGetPlatformInfo") == 5'
	has_note "Incomplete: LTTng cannot end session"
}

@test "a disk that LTTng fills is named" {
	((EUID == 0)) || skip "only root can mount a disk for the daemon"
	mkdir small
	unshare --mount true || skip "this kernel gives no mount namespaces"
	run -1 unshare --mount sh -c 'mount -t tmpfs -o size=2m,uid=65534 tmpfs small && "$@"' sh \
		timeout -s KILL 60 "${IPROF[@]}" --trace-output small/run ./processes calls 50000
	check 'calls("clGetPlatformInfo") == 50000'
	has_note "No space left on device); the trace may lack events"
}

is_asking_the_daemon() {
	[[ -e stopped && $(pgrep -cxP "$1" iprof) == 1 ]] && ! pgrep -xP "$1" sh
}

@test "a daemon that does not answer is given up, sooner on an interrupt, and the tally still comes" {
	"${IPROF[@]}" --analysis-output interrupted.json sh -c \
		'./processes calls 5; touch ready; timeout 30 sh -c "until [ -e stopped ]; do sleep 0.1; done"' 3>&- &
	interrupted=$!
	eventually test -e ready
	timeout -s KILL 60 "${IPROF[@]}" sh -c './processes calls 5; kill -STOP "$(cat .lttng/lttng-sessiond.pid)"; touch stopped' 3>&- &
	eventually is_asking_the_daemon "$interrupted"
	kill -INT "$interrupted"
	wait "$interrupted" || (($? == 130))
	wait $! || (($? == 1))
	check 'calls("clGetPlatformInfo") == 5'
	has_note "lttng-sessiond made no progress for 10 s"
	mv interrupted.json tally.json
	check 'calls("clGetPlatformInfo") == 5'
	has_note "lttng-sessiond had not finished when iprof was interrupted"
}
