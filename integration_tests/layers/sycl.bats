# -b sycl, with DPC++ on Intel's real driver. `./dev test-sycl` installs the toolchain.
# bats file_tags=unsanitized
# shellcheck disable=SC2030,SC2031 # each test has its own environment
load ../helpers/common
load ../helpers/explain
load ../helpers/traces
load ../helpers/ze
load ../helpers/intel

TASKS=$SHARED/sycl_tasks
RUN=${THAPI_TEST_INTEL-}/run

use_tasks() {
	use_sycl
	once "$TASKS" icpx -fsycl -O2 -I"$SOURCE/headers" "$TESTS/layers/tasks.cpp" -o "$TASKS"
	export ONEAPI_DEVICE_SELECTOR=level_zero:0
}

# as_untraced BACKENDS COMMAND
as_untraced() {
	local untraced
	untraced=$(timeout -s KILL 60 "${@:2}")
	profile -b "$1" -- "${@:2}"
	diff <(echo "$untraced") <(echo "$output")
}

line_of() {
	grep -n "// $1\$" "$TESTS/layers/tasks.cpp" | cut -d: -f1
}

# rows JSON: the counts of SYCL's calls.
rows() {
	check "(.host.\"2\".data | del(.Total) | with_entries(.key |= ltrimstr(\"sycl_\") | .value |= .call)) == $1"
}

has_usm() {
	rows '{task: 13, "wait:queue": 11, "wait:event": 3, "alloc:usm": 1, "free:usm": 1}'
	check "(.ranges.data | del(.Total) | map_values(.call)) == {\"Scale (tasks.cpp:$(line_of scale))\": 10, \"Fill (tasks.cpp:$(line_of fill))\": 1,
		\"memcpy (tasks.cpp:$(line_of upload))\": 1, \"memcpy (tasks.cpp:$(line_of download))\": 1}"
}

@test "-b sycl sets XPTI's variables, and keeps what they name" {
	# shellcheck disable=SC2016 # for the traced shell
	show() { "$@" sh -c 'echo "${XPTI_SUBSCRIBERS-} ${XPTI_TRACE_ENABLE-} ${XPTI_FRAMEWORK_DISPATCHER-}"' 2>/dev/null; }
	ours=$(realpath "$LIBDIR/thapi/libThapiBackend_sycl.so")
	[[ $(show iprof) == "  " ]]
	[[ $(show iprof -b sycl) == "$ours 1 libxptifw.so" ]]
	export XPTI_SUBSCRIBERS=a.so,b.so XPTI_TRACE_ENABLE=0 XPTI_FRAMEWORK_DISPATCHER=own.so
	[[ $(show iprof -b sycl iprof -b sycl) == "$ours,a.so,b.so 1 own.so" ]]
	[[ $(show iprof -b sycl iprof) == "a.so,b.so 1 own.so" ]]
}

@test "-b sycl: tasks with their lines and device time, waits and allocations, through both adapters" {
	use_tasks
	for adapter in 0 1; do
		SYCL_UR_USE_LEVEL_ZERO_V2=$adapter as_untraced ze,sycl "$RUN" "$TASKS" usm in-order
		has_usm
		check ".ranges.data[\"Scale (tasks.cpp:$(line_of scale))\"].device_time == .device.data.Scale.time and commands(\"Scale\") == 10"
		check '.run.notes == []'
	done
	profile "$RUN" "$TASKS" usm
	check '.host."2" == null and .ranges == null'
}

@test "-b sycl: above OpenCL, with real results" {
	use_tasks
	export ONEAPI_DEVICE_SELECTOR=opencl:cpu OCL_ICD_VENDORS=$THAPI_TEST_SYCL/etc/OpenCL/vendors
	as_untraced cl,sycl "$TASKS" usm
	[[ ${lines[0]} == 1024 ]]
	has_usm
	check '.ranges.data | all(.device_time > 0)'
}

@test "-b sycl: buffers, a host task, threads and a graph" {
	use_tasks
	as_untraced ze,sycl "$RUN" "$TASKS" buffers
	check ".ranges.data | .[\"Sum (tasks.cpp:$(line_of sum))\"].call == 3 and .[\"host task (tasks.cpp:$(line_of host))\"].call == 1 and has(\"Memory Transfer (Copy)\")"
	check '.host."2".data | .["sycl_alloc:buffer"].call == 1 and .["sycl_free:buffer"].call == 1'
	as_untraced ze,sycl "$RUN" "$TASKS" threads
	check '.host."2".data.sycl_task.call == 100 and .ranges.data.Total.device_time == .device.data.Fill.time'
	as_untraced ze,sycl "$RUN" "$TASKS" graph
	check 'commands("Fill") == 5 and .host."2".data["sycl_wait:event"].call == 5'
}

@test "-b sycl: a task that throws counts as failed, and all after it is recorded" {
	use_tasks
	as_untraced ze,sycl "$RUN" "$TASKS" errors
	check '.host."2".data.sycl_task | [.call, .error, .errors] == [101, 100, {SYCL_EXCEPTION: 100}]'
	check '.ranges.data.Total.call == 101 and .run.notes == []'
	iprof -b ze,sycl -l "$RUN" "$TASKS" errors
	check_from_events
}

@test "-b sycl: the toggle" {
	use_tasks
	profile -b ze,sycl sh -c "LD_PRELOAD=\$LD_PRELOAD:$LIBDIR/libThapi.so exec $RUN $TASKS toggle"
	rows '{task: 1, "wait:event": 1}'
	check '.ranges.data.Total.call == 1'
}

# listed_and_drawn OPTIONS
listed_and_drawn() {
	iprof "$@" -b ze,sycl -t --analysis-output listing "$RUN" "$TASKS" usm
	grep -qE "lttng_ust_sycl:sycl_task_entry: .*line: $(line_of upload), bytes: 4096, name_val: \"memcpy\", file_val: \".*tasks.cpp\"" listing
	grep -qE "lttng_ust_sycl:sycl_wait:queue_entry: .*line: $(line_of wait)," listing
	grep -q "lttng_ust_sycl:sycl_alloc:usm_entry: bytes: 4096," listing
	iprof -r -j --from-events >tally.json
	has_usm
	iprof -r -l
	decode_timeline
	check "[.[] | select(.name == \"Scale (tasks.cpp:$(line_of scale))\")] | length >= 10"
}

@test "-b sycl: the listing, the timeline and the tally from events" {
	use_tasks
	listed_and_drawn
}

@test "-b sycl: the same through LTTng" {
	use_tasks
	use_lttng || skip "built without LTTng"
	listed_and_drawn --transport lttng
}

@test "-b sycl: a needless wait is still found, and its fix is in SYCL's terms" {
	use_tasks
	export ONEAPI_DEVICE_SELECTOR=opencl:cpu OCL_ICD_VENDORS=$THAPI_TEST_SYCL/etc/OpenCL/vendors
	explain -b cl,sycl sh -c "LD_PRELOAD=\$LD_PRELOAD:$LIBDIR/libThapi.so exec $TASKS waits"
	explained 'finding("wait-each-launch").text | contains("property::queue::in_order")'
}

@test "-b sycl: the user's own subscriber still runs" {
	use_tasks
	g++ -std=c++17 -shared -fPIC -I"$THAPI_TEST_SYCL/include" "$TESTS/layers/subscriber.cpp" "$THAPI_TEST_SYCL/lib/libxptifw.so" -o own.so
	XPTI_TRACE_ENABLE=1 XPTI_FRAMEWORK_DISPATCHER=libxptifw.so XPTI_SUBSCRIBERS=$PWD/own.so as_untraced ze,sycl "$RUN" "$TASKS" usm
	contains "$output" "subscriber: task 13"
	has_usm
}

@test "-b sycl: the report says if the runtime cannot load XPTI" {
	use_tasks
	XPTI_FRAMEWORK_DISPATCHER=missing.so profile -b ze,sycl "$RUN" "$TASKS" usm
	check 'commands("Scale") == 10 and (.run.notes | any(contains("did not start XPTI")))'
}
