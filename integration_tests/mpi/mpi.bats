# The MPI backend, with one build on each of the MPIs in $THAPI_TEST_MPIS: mpicc.NAME, mpifort.NAME and mpirun.NAME.
# shellcheck disable=SC2016,SC2030,SC2031,SC2154 # jq's variables; and those set by bats' run
# bats file_tags=unsanitized
load ../helpers/common
load ../helpers/mpi

HERE=$BATS_TEST_DIRNAME

setup() {
	enter_test_directory
	needs_mpi_backend
}

# Prints the path of a program of this folder, built for $mpi.
program() {
	local path=$BATS_FILE_TMPDIR/$1.$mpi
	[[ -x $path ]] || "mpicc.$mpi" -w -I"$SOURCE" "$HERE/$1.c" -o "$path" -pthread >&2
	echo "$path"
}

# job RANKS IPROF_ARGUMENTS: one iprof around the launcher, which is quicker than one for each rank.
job() {
	local options=()
	while [[ $2 == -* ]]; do
		options+=("$2")
		set -- "$1" "${@:3}"
	done
	profile "${options[@]}" -- "mpirun.$mpi" -n "$@" </dev/null
}

# The tally has what the ranks expected, and nothing else.
check_known() {
	local ours='(.host."3".data | to_entries[] | ["calls", .key, .value.call], ["errors", .key, .value.error]),
		(.traffic."3".data // {} | to_entries[] | ["transfers", .key, .value.call], ["bytes", .key, .value.time])'
	local summed='group_by(.[:2])[] | .[0][:2] + [map(.[2]) | add] | select(.[2] > 0 and .[1] != "Total")'
	diff <(jq -c -s "$summed" expected.*) <(jq -c "[$ours] | $summed" tally.json)
	check '.run.complete and .run.note_codes - ["isendrecv-bytes"] == []'
}

# check_pairs CONDITION, on what pairs.py makes of the only trace.
check_pairs() {
	babeltrace2 thapi-traces/* | "$PYTHON" "$HERE/pairs.py" >pairs.json
	check "$1" pairs.json
}

ALL_PAIRED='.unpaired + .of_other_size + .partial_collectives + .never_completed == 0'

# knows RANKS PROGRAM PAIRS: in a tally, in a trace, and from the trace's events.
knows() {
	job "$1" "$(program "$2")"
	check_known
	rm -r expected.* thapi-traces
	job "$1" --transport=ctf "$(program "$2")"
	check_known
	iprof -r -j --from-events >tally.json
	check_known
	check_pairs "$ALL_PAIRED and $3"
}

@test "every way to send, receive and wait has its calls, bytes and pairs" {
	with_each_mpi knows 2 messages '.pairs >= 1300'
}

@test "collectives, one-sided calls and files have their bytes, and ignored arguments are not looked at" {
	with_each_mpi knows 3 collectives '.collectives >= 28'
}

fails_and_calls_back() {
	job 2 --transport=ctf "$(program cases)" errors
	check_known
	check '.host."3".data | .MPI_Send.errors == {MPI_ERR_TYPE: 2, MPI_ERR_RANK: 6} and .MPI_Recv.errors == {MPI_ERR_TRUNCATE: 2}'
	check_pairs '.pairs == 8 and .unpaired == 0 and .of_other_size == 2'
}

@test "errors are returned and named, and calls from callbacks are counted" {
	with_each_mpi fails_and_calls_back
}

in_threads() {
	job 2 --transport=ctf "$(program cases)" threads
	check_known
	check_pairs "$ALL_PAIRED and .pairs == 200"
}

@test "threads communicate at once" {
	with_each_mpi in_threads
}

toggles() {
	"mpicc.$mpi" -w -DTOGGLED -I"$SOURCE" "$HERE/cases.c" -o toggled -pthread -L"$LIBDIR" -Wl,-rpath,"$LIBDIR" -lThapi
	job 2 --transport=ctf ./toggled
	check '.traffic."3".data | .MPI_Isend.time == 55 and .MPI_Irecv.time == 55'
	check_pairs '.pairs == 8 and .unpaired == 4 and .of_other_size == 0'
}

@test "ranks that record different parts still pair the right messages" {
	THAPI_TEST_MPIS=openmpi with_each_mpi toggles
}

in_a_session() {
	job 2 --transport=ctf "$(program cases)" session
	check_known
	check_pairs "$ALL_PAIRED and .pairs == 2"
}

@test "a session needs no MPI_Init" {
	THAPI_TEST_MPIS=mpich with_each_mpi in_a_session
}

through_lttng() {
	job 2 --transport=lttng "$(program cases)"
	iprof -r -j --from-events >tally.json
	check_known
	check_pairs "$ALL_PAIRED and .pairs == 2"
}

@test "LTTng carries the same events" {
	use_lttng
	THAPI_TEST_MPIS=mpich with_each_mpi through_lttng
}

stays_flat() {
	job 1 --ring-size=64K "$(program cases)" many
	check '.traffic."3".data.MPI_Irecv.time == 200000'
}

@test "memory does not grow with the requests" {
	THAPI_TEST_MPIS=mpich with_each_mpi stays_flat
}

# is_left_out MPI REASON
is_left_out() {
	[[ $mpi == "$1" ]] && echo "# skipped on $1: $2" >&3
}

from_fortran() {
	local binding
	! is_left_out abi "it has no Fortran" || return 0
	for binding in 1 2 3; do
		((binding < 3)) || ! is_left_out intel "its mpi_f08 is not for gfortran" || return 0
		"mpifort.$mpi" -w -DBINDING=$binding "$HERE/bindings.F90" -o bindings
		job 2 ./bindings
		check '.host."3".data | del(.Total) | map_values(.call) == ({MPI_Init, MPI_Comm_rank, MPI_Irecv, MPI_Isend,
			MPI_Waitall, MPI_Allreduce, MPI_Cart_create, MPI_Neighbor_allgatherv, MPI_Allgatherv, MPI_Finalize} | map_values(2))'
		check '.traffic."3".data | del(.Total) | map_values(.time) == {MPI_Irecv: 24, MPI_Isend: 24, MPI_Allreduce: 40,
			MPI_Neighbor_allgatherv: 8, MPI_Allgatherv: 16}'
	done
}

@test "each of Fortran's three bindings has each call once" {
	with_each_mpi from_fortran
}

# Tells mpi4py's wheel which library is that of $mpi.
choose_for_python() {
	local library
	library=$(ldd "$(program cases)" | awk '/libmpi(ch|_abi)?\.so/ { print $3 }')
	# Debian has renamed MPICH's library.
	[[ $library != */libmpich.so.12 ]] || ln -s "$library" libmpi.so.12
	with_python=(env LD_LIBRARY_PATH="$PWD:${library%/*}" MPI4PY_LIBMPI="$library" "${PERFETTO_PYTHON:-$PYTHON}")
}

from_python() {
	! is_left_out abi "the wheel has no module for it" || return 0
	choose_for_python
	job 2 "${with_python[@]}" "$HERE/with_python.py"
	# It calls the functions for large counts where it finds them.
	check '.traffic."3".data | with_entries(.key |= rtrimstr("_c")) |
		.MPI_Irecv.time == 10 and .MPI_Allreduce.time == 24 and .MPI_Isend.time == 10 + .MPI_Mrecv.time'
	check '.run.complete and .host."3".data.MPI_Waitall.call == 2'
}

@test "mpi4py's wheel" {
	"${PERFETTO_PYTHON:-$PYTHON}" -c 'import mpi4py' || skip "Python's mpi4py package is not installed"
	with_each_mpi from_python
}

# verdicts [IPROF ARGUMENTS]: each rank's result of each test. Those left out need other launches, or are slow.
verdicts() {
	timeout -k 5 900 "mpirun.$mpi" -n "${THAPI_TEST_RANKS:-2}" "$@" sh -c '"$@" 2>verdicts.${OMPI_COMM_WORLD_RANK-$PMI_RANK}' - \
		"${with_python[@]}" -B "$THAPI_TEST_MPI4PY/test/main.py" -v -x spawn -x dynproc -x util_ -x doc </dev/null >&2 || true
	# Without the process ids in Open MPI's warnings.
	sed -E 's/\[[^]]*:[0-9]+\]//; /^(test|ok|OK|FAIL|ERROR)/!d' verdicts.*
}

own_tests() {
	! is_left_out abi "the wheel has no module for it" || return 0
	choose_for_python
	# Over shared memory alone its MPI_Open_port crashes.
	[[ $mpi != intel ]] || local -x I_MPI_FABRICS=ofi FI_PROVIDER=tcp FI_TCP_IFACE=lo
	verdicts >untraced
	verdicts iprof --ring-size=16M -j --analysis-output tally.json >traced
	echo "# $mpi: $(grep -c ' ok$' untraced) passed over all ranks, $(tail -1 untraced)" >&3
	(($(grep -c ' ok$' untraced) > 1000))
	diff untraced traced
	check '.host."3".data | length > 300'
}

@test "mpi4py's own tests have the same verdicts" {
	[[ -d ${THAPI_TEST_MPI4PY-} ]] || skip "THAPI_TEST_MPI4PY does not name mpi4py's sources"
	with_each_mpi own_tests
}

beside_a_tool() {
	"mpicc.$mpi" -shared -fPIC "$HERE/tool.c" -o tool.so
	LD_PRELOAD=$PWD/tool.so job 2 "$(program cases)"
	[[ $output == $'the tool saw 2 waits\nthe tool saw 2 waits' ]]
	check_known
}

@test "another profiling tool works beside the tracer" {
	with_each_mpi beside_a_tool
}

aborts() {
	profile -7 -- "mpirun.$mpi" -n 1 "$(program cases)" abort </dev/null
	check '.host."3".data.MPI_Comm_size.call == 1 and (.run | tostring | contains("MPI_Abort"))'
}

@test "MPI_Abort keeps its status, and is named" {
	with_each_mpi aborts
}

spawns() {
	# Shared memory does not reach another launch.
	export OMPI_MCA_btl=self,tcp OMPI_MCA_btl_tcp_if_include=lo
	job 1 "$(program cases)" spawning
	check_known
	timeout -k 5 60 "mpirun.$mpi" -n 1 iprof -j --analysis-output tally.json "$(program cases)" spawning </dev/null
	check '.run.complete == false and .run.note_codes == ["spawned-ranks"] and .host."3".data.MPI_Barrier.call == 1'
}

@test "spawned ranks are counted, or the run says that they are not" {
	THAPI_TEST_MPIS=openmpi with_each_mpi spawns
}

@test "without MPI a program finds none, and stubs are only counted" {
	compile -fPIC "$HERE/serial.c" -o without
	same_as_untraced ./without
	[[ $output == "0 0 0" ]]

	compile -shared -fPIC -DSTUBS "$HERE/serial.c" -o libstubs.so
	compile -fPIC "$HERE/serial.c" -o with -Wl,--no-as-needed "$PWD/libstubs.so"
	same_as_untraced ./with
	[[ $output == "1 0 0" ]]
	check '.host."3".data.MPI_Send.call == 1 and .traffic."3" == null and .run.note_codes == ["unknown-mpi"]'
}
