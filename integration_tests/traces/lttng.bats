# The LTTng-UST transport.
# shellcheck disable=SC2154 # bats' run sets stderr
load ../helpers/common
load ../helpers/traces

setup() {
	use_lttng || skip "built without LTTng"
	enter_test_directory
}

teardown() {
	[[ -z ${started-} ]] || kill "$started"
	[[ -z ${started-} ]] || wait "$started" || true
}

daemon_state() {
	if lttng --no-sessiond list &>/dev/null; then echo running; else echo absent; fi
}

daemon_is() {
	[[ $(daemon_state) == "$1" ]]
}

count_in() {
	babeltrace2 "$1" 2>/dev/null | grep -c "$2"
}

@test "the listing is what the program expects, and nothing is left behind" {
	use_lttng --exclusive
	had_daemon=$(daemon_state)
	check_listing --transport lttng
	daemon_is "$had_daemon"
}

@test "both transports give the same events" {
	for transport in ctf lttng; do
		iprof --transport "$transport" -m full -t --analysis-output listing "$PROGRAMS/opencl/commands" images events
		sed -E 's/^.* - lttng/lttng/; s/0x[0-9a-f]{6,}/ADDRESS/g; s/(vtid|_time|_ns): [0-9:.]+//g; /ProfilingInfo_exit/s/[0-9]+$//' listing >"$transport"
	done
	(($(wc -l <ctf) > 100))
	diff ctf lttng
}

@test "across fork, with threads and after SIGKILL: babeltrace2 agrees, and so does the tally from events" {
	run -137 iprof --transport lttng sh -c "cd '$PROGRAMS'; processes/processes family; opencl/device_work shared-queue; processes/dying finish SIGKILL"
	check_from_events
	check '.run.processes == 6'
	check_with_babeltrace 100000
}

@test "the events of a process that does not reach the daemon are counted as lost" {
	LTTNG_UST_REGISTER_TIMEOUT=0 profile --transport lttng "$PROGRAMS/processes/processes" calls 10
	check ".run.lost_records + $(iprof -r -t | grep -c lttng_ust_opencl) == 22 and .run.complete == (.run.lost_records == 0)"
}

@test "a timeline" {
	iprof --transport lttng -l "$PROGRAMS/opencl/device_work" shapes
	decode_timeline
	check 'map(select(.name == "empty").args.global_size) == ["{8,4,1}", "{8,4,1}", "{8,1,1}"]'
}

@test "runs beside each other do not mix" {
	use_lttng --exclusive
	had_daemon=$(daemon_state)
	for count in 1000 2000 3000; do
		iprof --transport lttng --trace-output "$count" sh -c "sleep 1; '$PROGRAMS/processes/processes' calls $count" 3>&- &
		runs+=($!)
	done
	wait "${runs[@]}"
	for count in 1000 2000 3000; do
		(($(count_in "$count" clGetPlatformInfo_exit) == count))
	done
	daemon_is "$had_daemon"
}

@test "as an ordinary user" {
	as_user=()
	((EUID)) || as_user=(setpriv --reuid 65534 --regid 65534 --clear-groups)
	home=$(mktemp -d)
	cp -a "$PREFIX" "$PROGRAMS/processes/processes" "$home"
	((EUID)) || chown -R 65534 "$home"
	run -0 "${as_user[@]}" env -C "$home" HOME="$home" LTTNG_HOME="$home" THAPI_HOME="$home" XDG_CACHE_HOME="$home" \
		"$home/${PREFIX##*/}/bin/iprof" --transport lttng -t ./processes calls 5
	[[ ! -e $home/.lttng/lttng-sessiond.pid ]]
	rm -r "$home"
	(($(grep -c clGetPlatformInfo_exit <<<"$output") == 5))
}

start_daemon_if_absent() {
	use_lttng --exclusive
	daemon_is running && return
	lttng-sessiond --no-kernel &>/dev/null 3>&- &
	started=$!
	eventually daemon_is running
}

@test "--lttng-session joins the user's session, and leaves it" {
	start_daemon_if_absent
	lttng create "own-$$" --output "$PWD/own"
	profile --transport lttng --lttng-session "own-$$" "$PROGRAMS/processes/processes" calls 5
	profile --transport lttng --lttng-session "own-$$" "$PROGRAMS/processes/processes" calls 7
	check 'calls("clGetPlatformInfo") == 7'
	contains "$(lttng list "own-$$")" "[active]"
	lttng destroy "own-$$"
	(($(count_in own clGetPlatformInfo_exit) == 12))
	rm -r thapi-traces
	refuses 2 "session 'no-such-session'" --transport lttng --lttng-session no-such-session touch started
}

@test "another session's filters see numbers, strings and sequences" {
	start_daemon_if_absent
	lttng create "filtered-$$" --output "$PWD/filtered"
	enable=(lttng enable-event --session "filtered-$$" --userspace)
	"${enable[@]}" lttng_ust_opencl:clCreateKernel_entry --filter 'kernel_name_val == "emp*"'
	"${enable[@]}" lttng_ust_opencl:clEnqueueNDRangeKernel_entry --filter 'work_dim == 2 && global_work_size_vals[1] == 4'
	"${enable[@]}" lttng_ust_device:command --filter 'name == "empty" && global_y == 1'
	lttng start "filtered-$$"
	profile --transport lttng "$PROGRAMS/opencl/device_work" shapes
	lttng destroy "filtered-$$"
	[[ $(count_in filtered clCreateKernel)/$(count_in filtered clEnqueueNDRange)/$(count_in filtered device:command) == 1/2/1 ]]
}

@test "events that LTTng discarded are reported" {
	start_daemon_if_absent
	lttng create "small-$$" --output "$PWD/small"
	lttng enable-channel --session "small-$$" --userspace --subbuf-size 4096 --num-subbuf 2 mine
	lttng start "small-$$"
	profile --transport lttng --lttng-session "small-$$" "$PROGRAMS/processes/processes" calls 100000
	lttng destroy "small-$$"
	contains "$stderr" "LTTng discarded"
	check ".run.complete == false and (.run.lost_records | . > 0 and . <= 200002 - $(count_in small lttng_ust_opencl))"
}

is_listening() {
	(: <"/dev/tcp/127.0.0.1/$1") 2>/dev/null
}

@test "--lttng-url streams to a relay daemon on loopback" {
	port=$((20000 + $$ % 10000))
	lttng-relayd -C "tcp://127.0.0.1:$port" -D "tcp://127.0.0.1:$((port + 1))" -L "tcp://127.0.0.1:$((port + 2))" \
		-o "$PWD/relayed" &>/dev/null 3>&- &
	started=$!
	eventually is_listening "$port"
	profile --transport lttng --lttng-url "net://127.0.0.1:$port:$((port + 1))" "$PROGRAMS/processes/processes" calls 9
	(($(count_in relayed clGetPlatformInfo_exit) == 9))
	run -2 iprof -r -t
	contains "$output" "events went to LTTng's 'net://127.0.0.1"
}
