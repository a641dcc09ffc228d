# What the reports make of MPI: arrows, processes and threads in the timeline, and each rank's time.
# shellcheck disable=SC2016,SC2030,SC2031,SC2154 # jq's variables; and those set by bats' run
# bats file_tags=unsanitized
load ../helpers/common
load ../helpers/traces
load ../helpers/mpi

setup() {
	enter_test_directory
	needs_mpi_backend
}

# launch RANKS COMMAND
launch() {
	run -0 --separate-stderr timeout -k 5 60 "mpirun.$mpi" -n "$@" </dev/null
}

# Turns the decoded timeline into the two ends of each arrow.
ARROWS='(map(select(.name == "receive") | {key: .to[0], value: .}) | from_entries) as $receives |
	map(select(.name == "send") | {send: ., receive: $receives[.from[0]]})'

random_messages() {
	local seed
	"mpicc.$mpi" "$BATS_TEST_DIRNAME/random.c" -o random
	for seed in 1 2 3; do
		echo "seed $seed"
		launch 3 iprof -l ./random "$seed" 25
		[[ $stderr != *"no arrow"* ]]
		decode_timeline
		check "$ARROWS | map(.send.args.bytes) | sort == [range(1; $output + 1)]"
		check "$ARROWS"' | all(.send as $send | .receive | .args.bytes == $send.args.bytes and .args.tag == $send.args.tag and
			.start >= $send.start and (.process | startswith("Rank \($send.args.destination):")) and
			(.args.source as $source | $send.process | startswith("Rank \($source):")))'
	done
}

@test "random programs with wildcards, split communicators and every kind of wait have every pair right" {
	with_each_mpi random_messages
}

build_late() {
	"mpicc.$mpi" -D_GNU_SOURCE -I"$PREFIX/include" "$BATS_TEST_DIRNAME/late.c" -o late -L"$LIBDIR" -Wl,-rpath,"$LIBDIR" -lThapi
}

late_rank() {
	build_late
	launch 2 iprof --ignore-toggle ./late
	contains "$output" "Time of each rank"
	[[ $output == *"Explicit memory traffic"* && $output != *"By direction"* ]]
	iprof -r -j >tally.json
	check '.rank_times.data | .["In MPI"].max_rank == 0 and .["In MPI"].max > 2.9e8 and .Elsewhere.max_rank == 1 and
		.Elsewhere.max > 2.9e8 and .Elsewhere.median_rank == 0 and .["Waiting for the device"].max == 0'
	# From the ranks' own runs, and not from their summary.
	iprof -r -j -e >extended.json
	[[ $(tally .rank_times) == "$(tally .rank_times extended.json)" ]]
}

@test "a job's tally names the rank that waited and the rank that computed" {
	with_each_mpi late_rank
}

partly_recorded() {
	build_late
	launch 2 iprof -l ./late
	contains "$stderr" "0 sends and 2 receives have no arrow"
	decode_timeline
	check "$ARROWS"' | map([.send.args.bytes, .receive.args.bytes]) | sort == [[1, 1], [4, 4], [5, 5]]'
	check 'map(select(.name == "unpaired receive").args.bytes) | sort == [2, 3]'
	check 'map(select(.name == "MPI_Allreduce") | [(.process | sub(" on .*"; "")), .thread]) | sort ==
		[["Rank 0: late", "solver"], ["Rank 1: late", "solver"]]'
	check '. as $all | map(select(.name == "receive")) |
		all(. as $end | $all | any(.name == "MPI_Recv" and .start <= $end.start and $end.start < .end))'
}

@test "the timeline has processes and threads by name, and says which messages have no arrow" {
	with_each_mpi partly_recorded
}

@test "-e splits a job's CPU samples by rank" {
	local mpi=mpich
	[[ -e $LIBDIR/thapi/iprof_stacks.so ]] || skip "built without libunwind and elfutils"
	iprof --sample-cpu true 2>/dev/null || skip "this kernel does not let the user sample"
	build_late
	launch 2 iprof --ignore-toggle --sample-cpu -e ./late
	contains "$output" "CPU samples | Rank: 1 | "
	iprof -r -e -j >tally.json
	check '.cpu_by_rank | map([.Rank, (.data.compute.samples // 0) > 100]) == [[0, false], [1, true]]'
	check '(.cpu_by_rank | map(.data.Total.samples) | add) == .cpu.data.Total.samples'
}

factorises() {
	local tester
	tester=$(echo /usr/lib/*/scalapack/"$mpi"-tests/xdlu)
	[[ -x $tester ]] || skip "ScaLAPACK's tests are not installed"
	# A line each: two matrices, in blocks of 4, with 3 right-hand sides, on a grid of 1 by 2.
	printf '%s\n' "'title'" "'machine'" "'LU.out'" 6 2 '13 31' '13 31' 1 4 1 3 1 3 1 1 2 1.0 F >LU.dat
	verdicts() {
		grep -oE 'PASSED|FAILED|[0-9]+ tests.*' <<<"$output"
	}
	launch 2 "$tester"
	verdicts >untraced
	grep -q '^2 tests completed and passed' untraced
	launch 2 iprof -j --analysis-output tally.json "$tester"
	verdicts | diff untraced -
	check '.run.complete and (.traffic."3".data | .MPI_Recv.time == (.MPI_Send.time // 0) + .MPI_Isend.time)'
}

@test "ScaLAPACK's tests give the same verdicts" {
	THAPI_TEST_MPIS="openmpi mpich" with_each_mpi factorises
}
