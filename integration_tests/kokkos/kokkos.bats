# Real Kokkos: 3.4 from Debian's Trilinos, and 5.1 inside PennyLane's simulator.
# shellcheck disable=SC2016,SC2030,SC2031,SC2154 # jq's variables; and those set by bats' run
load ../helpers/common
load ../helpers/traces
load ../helpers/work
load ../helpers/jobs

export OMP_NUM_THREADS=1 OMP_PROC_BIND=false TOOL=$SHARED/kokkos-tool.so

setup_file() {
	once "$TOOL" cc -shared -fPIC "$TESTS/kokkos/tool.c" -o "$TOOL"
}

need_old() {
	[[ -e /usr/include/trilinos/Kokkos_Core.hpp ]] || skip "Trilinos' Kokkos is not installed"
}

need_new() {
	NEW=$(compgen -G "${THAPI_TEST_KOKKOS-}/lib/*/site-packages/pennylane_lightning") ||
		skip "THAPI_TEST_KOKKOS names no environment with pennylane-lightning-kokkos"
}

labels_program() {
	need_old
	once "$SHARED/kokkos-labels.o" g++ -isystem /usr/include/trilinos -c "$TESTS/kokkos/labels.cpp" -o "$SHARED/kokkos-labels.o"
	build_with_work labels "$SHARED/kokkos-labels.o" -ltrilinos_kokkoscore -lstdc++
}

# use_kokkos old|new: sets CHOICE to choice.cpp on that Kokkos, and VARIABLE and OPTION to its names for a tool.
use_kokkos() {
	local libraries=(-ltrilinos_kokkoscore)
	"need_$1"
	export VARIABLE=KOKKOS_PROFILE_LIBRARY
	CHOICE=$SHARED/kokkos-choice-$1 OPTION=--kokkos-tools-library
	if [[ $1 == new ]]; then
		libraries=("$NEW/liblightning_kokkos_catalyst.so" "-Wl,-rpath,$NEW") VARIABLE=KOKKOS_TOOLS_LIBS OPTION=--kokkos-tools-libs
	fi
	once "$CHOICE" g++ -rdynamic "$TESTS/kokkos/choice.cpp" -o "$CHOICE" "${libraries[@]}" -ldl
}

# As same_as_untraced, and for stderr too.
prints_the_same() {
	echo "$*"
	same_as_untraced sh -c '"$@" 2>&1' - "$@"
}

is_recorded() {
	prints_the_same "$@"
	contains "$output" "0 fences"
	check '.ranges.data.region.call == 1 and .run.notes == []'
}

keeps_own_tool() {
	prints_the_same "$@"
	contains "$output" "tool: region"
	check '.ranges == null and .run.note_codes == ["kokkos-other-tool", "nothing-recorded"]'
}

gets_our_tool() {
	is_recorded "$CHOICE"
	contains "$output" "unset unset"
	is_recorded env KOKKOS_TOOLS_LIBS= "$CHOICE"
	is_recorded env KOKKOS_PROFILE_LIBRARY= "$CHOICE"
	profile -b cl "$CHOICE"
	check '.run.note_codes == ["nothing-recorded"]'
}

is_never_displaced() {
	keeps_own_tool env "$VARIABLE=$TOOL" "$CHOICE"
	# Which shows that the program sees them.
	contains "$output" "1 fences"
	keeps_own_tool env KOKKOS_PROFILE_LIBRARY="$TOOL" "$CHOICE"
	keeps_own_tool "$CHOICE" "$OPTION=$TOOL"
	keeps_own_tool env WAY=setenv "$CHOICE"
	keeps_own_tool env WAY=callbacks "$CHOICE"
	KOKKOS_PROFILE_LIBRARY=$TOOL keeps_own_tool "$CHOICE"
	profile env WAY=late-callbacks "$CHOICE"
	contains "$output" "tool: region"
	check '.run.note_codes == ["kokkos-replaced", "nothing-recorded"]'
}

@test "a program without Kokkos does not load the backend, and gets no answer" {
	run -1 --separate-stderr iprof grep -F Backend_kokkos /proc/self/maps
	profile "$PYTHON" -c 'import ctypes; print(ctypes.CDLL(None).getenv(b"KOKKOS_TOOLS_LIBS"))'
	[[ $output == 0 ]]
}

@test "3.4 gets the tool with no fence, no message and no variable" {
	use_kokkos old
	gets_our_tool
	is_recorded env WAY=empty-arguments "$CHOICE"
}

@test "5.1 gets the tool with no fence, no message and no variable" {
	use_kokkos new
	gets_our_tool
}

@test "3.4 keeps the program's own tool, however it is chosen" {
	use_kokkos old
	is_never_displaced
	keeps_own_tool env WAY=arguments "$CHOICE"
}

@test "5.1 keeps the program's own tool, however it is chosen" {
	use_kokkos new
	is_never_displaced
	same_as_untraced "$THAPI_TEST_KOKKOS/bin/python" "$TESTS/kokkos/circuit.py" "$TOOL"
	check '.ranges == null and .run.note_codes == ["kokkos-other-tool", "nothing-recorded"]'
}

check_labels() {
	check '.ranges.data | with_entries(select(.key | test("Kokkos::") | not)) | map_values(.call) | del(.Total) == {solve: 1, section: 1,
		"parallel_for:fill": 3, "parallel_reduce:dot": 1, "parallel_scan:sums": 1, "deep_copy:y <- x": 1}'
	check '.marks.data.converged.call == 1 and .run.notes == []'
	check '.device.data.Total as $device | $device.call == 3 and $device.time > 0 and
		([.ranges.data | (.solve, .section, .["parallel_for:fill"]).device_time] | unique == [$device.time]) and
		.ranges.data["parallel_reduce:dot"].device_time == 0'
	check '.allocations.data | .["Host:x"] == {call: 1, bytes: 8000, peak: 8000} and .["Host:scratch"] == {call: 6, bytes: 528, peak: 256}'
}

labels_on_backend() {
	labels_program
	profile ./labels
	contains "$output" "332833500 499500"
	check_labels
}

@test "kernels, regions and copies are ranges with their device time, and labels name allocations" {
	use_real_driver
	on_each_backend labels_on_backend
}

@test "labels are in every report, and a job adds them up" {
	labels_program
	prints_the_same ./labels
	profile -l out.pftrace --html out.html ./labels
	check_labels
	profile -r --from-events
	check_labels
	grep -qF Host:scratch out.html
	iprof -r | grep -E '^ *Host:scratch \| +256.00B \| +528.00B \| +6 \|'
	iprof -r --csv | grep -Fx 'allocations,,Host:scratch,6,0,528,0,256,bytes'
	decode_timeline
	check 'map(select(.name | test("fill$"))) | length == 3'
	profile -b kokkos ./labels
	check '.host == null and .device == null and .ranges.data.solve.call == 1'
	profile --capture-range solve ./labels
	check '(.allocations.data | keys == ["Host:scratch"]) and .ranges.data["parallel_reduce:dot"] == null'
	job 2 "${JSON[@]}" ./labels
	check '.allocations.data["Host:scratch"] == {call: 12, bytes: 1056, peak: 256} and .ranges.data.solve.call == 2'
}

@test "3.4: a kernel without a label has its functor's type, demangled" {
	labels_program
	local names='["Total", "parallel_for:2nd", "parallel_for:Tagged<int>/Phase", "parallel_for:run_without_labels()::{lambda(int)#1}"]'
	profile -l out.pftrace ./labels without
	check ".ranges.data | keys == $names"
	profile -r --from-events
	check ".ranges.data | keys == $names"
	profile -r --no-demangle
	check '.ranges.data | has("parallel_for:6TaggedIiE/5Phase")'
}

@test "PennyLane's simulator gives the same result, with a range for each gate" {
	need_new
	prints_the_same "$THAPI_TEST_KOKKOS/bin/python" "$TESTS/kokkos/circuit.py"
	check '[.ranges.data | to_entries[] | select(.key | test("^parallel_for:Pennylane")).value.call] | sort == [1, 1, 7]'
	check '.allocations.data["Host:data_"].peak == 256 * 16 and .run.notes == []'
	check '.ranges.data["parallel_reduce:Pennylane::LightningKokkos::Functors::getExpectationValuePauliZFunctor<double>"].call == 1'
	# The table has no room for their types, but still tells the gates apart.
	run -0 iprof -r
	contains "$output" "parallel_for:applyNC1Functor<double, applyNCHadamard<"
	contains "$output" "parallel_for:applyNC2Functor<double, applyCNOT<"
	contains "$output" "parallel_for:StateVectorKokkos<double>::setBasisState()::<lambda()> |"
}
