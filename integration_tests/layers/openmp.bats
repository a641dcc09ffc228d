# OpenMP on LLVM 19's own runtime, which offloads to the host's processor or to CUDA's test driver.
# shellcheck disable=SC2030,SC2031 # each test has its own environment
load ../helpers/common
load ../helpers/explain
load ../helpers/traces

OFFLOAD=$SHARED/omp_offload
TOOL=$SHARED/libomp_tool.so
TO_HOST=(-fopenmp -fopenmp-targets="$(uname -m)-pc-linux-gnu")
TARGET=ompt_callback_target_emi
DATA=ompt_callback_target_data_op_emi

clang19() {
	"$THAPI_TEST_OPENMP/usr/lib/llvm-19/bin/clang" -g -O1 -I"$SOURCE/headers" "$@"
}

setup() {
	[[ -x ${THAPI_TEST_OPENMP-}/usr/lib/llvm-19/bin/clang ]] || skip "THAPI_TEST_OPENMP names no unpacked clang-19"
	enter_test_directory
	LD_LIBRARY_PATH=$THAPI_TEST_OPENMP/usr/lib/llvm-19/lib:$THAPI_TEST_OPENMP/usr/lib/$(uname -m)-linux-gnu
	export LD_LIBRARY_PATH OMP_TARGET_OFFLOAD=mandatory OMP_WAIT_POLICY=passive
	once "$OFFLOAD" clang19 "${TO_HOST[@]}" "$TESTS/layers/offload.c" -o "$OFFLOAD"
	once "$TOOL" clang19 -shared -fPIC "$TESTS/layers/tool.c" -o "$TOOL"
}

# rows JSON: the counts of OpenMP's calls, without what all their names start with.
rows() {
	check "(.host.\"2\".data | del(.Total) | with_entries(.key |= sub(\"^ompt_callback_(target_)?(emi:|data_op_emi:)?\"; \"\") | .value |= .call)) == $1"
}

has_constructs() {
	rows '{enter_data: 1, target: 3, update: 1, exit_data: 1, submit_emi: 3, alloc: 1, delete: 1, transfer_to_device: 1, transfer_from_device: 2}'
	check '.traffic."2".data.Total | [.call, .time, .directions.h2d, .directions.d2h] == [3, 8040, 4000, 4040]'
}

@test "OpenMP: regions, data operations and submissions, by default and under THAPI's names" {
	same_as_untraced "$OFFLOAD" constructs
	has_constructs
	check ".host.\"2\".data | has(\"$TARGET:enter_data\") and has(\"$DATA:transfer_to_device\") and has(\"ompt_callback_target_submit_emi\")"
	check '[.device.data | to_entries[] | select(.key | test("^target region at omp_offload[+]0x")).value.call] == [3]'
	check 'memory == [4000, 1, 0, 0] and .run.complete and .run.notes == []'
	contains "$(iprof -r)" "BACKEND_OMP | 1 Hostnames"
	profile -b cl "$OFFLOAD" constructs
	check '.host == null'
	profile --no-profile "$OFFLOAD" constructs
	has_constructs
	check '.device == null and .run.untimed_commands == 0'
}

@test "OpenMP: a hard pause ends the runtime's reports, and the run says so" {
	same_as_untraced "$OFFLOAD" pauses
	check '.run.note_codes == ["omp-ended"]'
}

@test "OpenMP: the routines for device memory, with a leak" {
	same_as_untraced "$OFFLOAD" routines
	# On this device LLVM copies the 200 bytes by way of the host.
	check '.traffic."2".data.Total.directions | [.h2d, .d2h] == [600, 300]'
	check 'memory == [800, 2, 400, 1]'
}

@test "OpenMP: threads and nowait; parallel regions only with -m full" {
	same_as_untraced "$OFFLOAD" threads
	rows '{target: 20, submit_emi: 20, alloc: 20, delete: 20, transfer_to_device: 20, transfer_from_device: 20}'
	explain -m full "$OFFLOAD" threads
	check '.host."2".data.ompt_callback_parallel.call == 5'
	explained 'on_path("ompt_callback_parallel") == 0'
	same_as_untraced "$OFFLOAD" nowait
	check '.host."2".data.ompt_callback_target_submit_emi.call == 10 and .traffic."2".data.Total.time == 80000'
	profile -m minimal "$OFFLOAD" constructs
	rows '{enter_data: 1, target: 3, update: 1, exit_data: 1, submit_emi: 3, transfer_to_device: 1, transfer_from_device: 2}'
}

@test "OpenMP: the toggle, and omp_control_tool with --start-paused" {
	same_as_untraced env LD_PRELOAD="$LIBDIR/libThapi.so" "$OFFLOAD" toggle
	profile --start-paused sh -c "LD_PRELOAD=\$LD_PRELOAD:$LIBDIR/libThapi.so exec $OFFLOAD toggle"
	rows '{target: 3, submit_emi: 3, alloc: 3, delete: 3, transfer_to_device: 3, transfer_from_device: 3}'
	check '.traffic."2".data.Total.time == 24000 and .device.data.Total.call == 9'
}

# listed_and_drawn OPTIONS
listed_and_drawn() {
	iprof "$@" -t --analysis-output listing "$OFFLOAD" constructs
	grep -qE "lttng_ust_ompt:$DATA:transfer_from_device_entry: .*src_device_num: 0, .*bytes: 40, codeptr_ra: 0x" listing
	grep -qE "lttng_ust_ompt:$DATA:alloc_exit: result: 0x0*[1-9a-f]" listing
	iprof -r -j --from-events >tally.json
	has_constructs
	check 'memory == [4000, 1, 0, 0] and .device.data.Total.call == 6'
	iprof -r -l
	decode_timeline
	check "[.[] | select(.name == \"$TARGET:target\")] | length == 3"
}

@test "OpenMP: the listing, the timeline and the tally from events" {
	listed_and_drawn
	check_with_babeltrace 1000
}

@test "OpenMP: the same through LTTng" {
	use_lttng || skip "built without LTTng"
	listed_and_drawn --transport lttng
}

@test "OpenMP: a fork, and a crash in a kernel" {
	same_as_untraced "$OFFLOAD" forks
	check ".host.\"2\".data[\"$TARGET:target\"].call == 2 and .run.processes == 2"
	ASAN_OPTIONS+=:handle_segv=0 profile -139 "$OFFLOAD" crash
	check ".host.\"2\".data[\"$TARGET:target\"].call == 1 and (.run.notes | any(contains(\"ompt_callback_target_submit_emi\")))"
}

@test "OpenMP: --call-stacks names the construct's line" {
	[[ -e $LIBDIR/thapi/libThapiUnwind.so ]] || skip "built without stacks"
	run -0 iprof --call-stacks "$OFFLOAD" constructs
	contains "$output" "offload.c:$(grep -n '/\* update' "$TESTS/layers/offload.c" | cut -d: -f1)"
	# When it optimises, clang gives the call that launches a region no line. add_one() may be inlined.
	grep -E "$TARGET:target .*offload.c:($(grep -n '/\* target' "$TESTS/layers/offload.c" | cut -d: -f1 | paste -sd'|'))\)" <<<"$output"
	[[ $output != *offload.c:0* ]]
}

@test "OpenMP: transfers feed the advice" {
	explain --capture-range loop "$OFFLOAD" small
	explained 'finding("small-transfers") | .text | startswith("5000 transfers by ompt_") and contains("omp target data")'
	[[ -e $LIBDIR/thapi/libThapiHash.so ]] || skip "built without xxHash"
	explain --capture-range loop --hash-transfers "$OFFLOAD" round-trips
	explained 'finding("round-trip").text | startswith("100 uploads by ompt_")'
}

# bats test_tags=unsanitized
@test "OpenMP above CUDA: each transfer counts once, and the fix is in OpenMP's terms" {
	[[ -x $CUDA_DIRECTORY/bin/ptxas ]] || skip "the toolkit has no compiler"
	LIBRARY_PATH=$LD_LIBRARY_PATH clang19 -fopenmp --offload-arch=sm_80 --cuda-path="$CUDA_DIRECTORY" -Wno-unknown-cuda-version "$TESTS/layers/offload.c" -o offload
	"$PYTHON" "$TESTS/layers/older_cubin.py" offload
	mkdir lib
	ln -s "$DRIVERS/cuda/libcuda.so.1" lib/libcuda.so
	LD_LIBRARY_PATH+=:$PWD/lib
	explain --capture-range loop ./offload small
	check '.traffic."2".data.Total.time == 20000 and (.device.data | keys | all(startswith("ompt") | not))'
	explained '[.explanation.findings[] | select(.rule == "small-transfers").text] | length == 1 and (.[0] | test("^500[0-9] transfers by cuMemcpy.*omp target data"))'
	profile --capture-range loop --limit bytes=30kB ./offload small
	iprof -r -j --explain >tally.json
	explained 'finding("small-transfers").text | test("^500[0-9] transfers by cuMemcpy")'
	# With no backend for the driver, as on another vendor's device.
	explain --capture-range loop -b omp ./offload small
	explained 'finding("small-transfers").text | startswith("5000 transfers by ompt_")'
	profile -b omp ./offload constructs
	check '.run.untimed_commands == 3 and (.run.note_codes | index("omp-enqueued"))'
}

# runs_beside_us COMMAND: the tool prints what it does untraced, and all is recorded too.
runs_beside_us() {
	same_as_untraced "$@" constructs
	contains "$output" "tool: started"
	has_constructs
}

@test "OpenMP: a tool from OMP_TOOL_LIBRARIES still runs, also one for OpenMP 5.0, and one that declines" {
	export OMP_TOOL_LIBRARIES=missing.so::libm.so.6:$TOOL
	runs_beside_us "$OFFLOAD"
	contains "$output" "tool: submit 2"
	contains "$output" "tool: finalized with 42"
	TOOL_KIND=old runs_beside_us "$OFFLOAD"
	contains "$output" "tool: old data 3 of 40, 1 1"
	TOOL_KIND=declining runs_beside_us "$OFFLOAD"
	diff <("$OFFLOAD" constructs) <(LD_PRELOAD=$PRELOAD "$OFFLOAD" constructs)
}

@test "OpenMP: a tool still runs that is in the executable, linked with it, preloaded, or in a plugin" {
	clang19 "${TO_HOST[@]}" -fPIC -c "$TESTS/layers/offload.c"
	clang19 "${TO_HOST[@]}" offload.o "$TESTS/layers/tool.c" -o inside
	runs_beside_us ./inside
	clang19 "${TO_HOST[@]}" offload.o "$TOOL" -o linked
	runs_beside_us ./linked
	runs_beside_us sh -c "LD_PRELOAD=$TOOL:\$LD_PRELOAD exec $OFFLOAD constructs"
	clang19 "${TO_HOST[@]}" -shared offload.o "$TOOL" -o plugin.so
	runs_beside_us "$PYTHON" -c 'import ctypes; ctypes.CDLL("./plugin.so").main(2, (ctypes.c_char_p * 2)(b"", b"constructs"))'
}
