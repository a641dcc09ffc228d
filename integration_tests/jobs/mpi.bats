# Real Open MPI and real MPICH, on PoCL.
# shellcheck disable=SC2016,SC2030,SC2031,SC2154 # inner shells' variables; and those set by bats' run
# bats file_tags=slow,unsanitized
load ../helpers/common
load ../helpers/traces
load ../helpers/work
load ../helpers/jobs
load ../helpers/mpi

setup() {
	enter_test_directory
}

with_each_mpi() {
	local mpi
	for mpi in openmpi mpich; do
		need_command "mpicc.$mpi"
		echo "with $mpi"
		rm -rf thapi-traces tally.json ready
		[[ -x $BATS_FILE_TMPDIR/$mpi ]] ||
			COMPILER=mpicc.$mpi build_with_work "$BATS_FILE_TMPDIR/$mpi" "$HERE/ranks.c"
		RANKS=$BATS_FILE_TMPDIR/$mpi "$@"
	done
}

launch() {
	timeout -k 5 60 "mpirun.$mpi" "$@" </dev/null
}

merges() {
	run -0 --separate-stderr launch -n 4 iprof -- "$RANKS" uneven
	[[ ${lines[0]} == "the ranks add up to 6" && $(grep -c BACKEND_OPENCL <<<"$output") == 1 ]]
	contains "$output" "BACKEND_OPENCL | 1 Hostnames | 4 Processes | 4 Threads | "
	contains "$output" "| 4 ranks on 1 host | "
	[[ $stderr == "THAPI: Trace location: $(echo "$PWD"/thapi-traces/*)" ]]
	has_runs 1
	iprof -r -j >tally.json
	check 'commands("plain") == 100 and calls("clEnqueueNDRangeKernel") == 100 and calls("clFinish") == 4'
	check '.run | .complete and .missing_ranks == [] and .processes == 4 and .job.size == 4'
}

@test "one report and one directory, with exact counts" {
	with_each_mpi merges
}

keeps_apart() {
	launch -n 2 iprof --json --analysis-output other.json "$RANKS" uneven 3>&- &
	launch -n 2 iprof "${JSON[@]}" "$RANKS" uneven
	wait $!
	has_runs 2
	check 'commands("plain") == 30 and .run.complete'
	check 'commands("plain") == 30 and .run.complete' other.json

	launch -n 3 sh -c 'iprof -j --analysis-output other.json "$0" launch=1 calls=1 && iprof -j --analysis-output tally.json "$1" uneven' "$STEPS" "$RANKS"
	has_runs 4
	check 'commands("plain") == 3 and .run.complete' other.json
	check 'commands("plain") == 60 and .run.complete'
}

@test "two jobs at once, and two iprofs in one launch, stay apart" {
	with_each_mpi keeps_apart
}

reuses_its_id() {
	export MPIEXEC_PORT_RANGE=41230:41250
	[[ $mpi == mpich ]] || local -x THAPI_JOBID=again
	launch -n 1 iprof --no-analysis "$STEPS" calls=1 : -n 2 true
	launch -n 3 iprof "${JSON[@]}" "$STEPS" calls=10
	has_runs 2
	check 'calls("clFinish") == 30 and .run.complete'
}

@test "a job that lacked ranks does not gain those of a later one with its id" {
	with_each_mpi reuses_its_id
}

is_refused() {
	in_less_than 20 run ! launch -n 3 iprof --analysis-output nowhere/tally "$RANKS" uneven
	contains "$output" "cannot write 'nowhere/tally'"
}

@test "a rank that iprof refuses to start ends the job" {
	with_each_mpi is_refused
}

traces_some() {
	launch -n 4 iprof "${JSON[@]}" -e --traced-ranks 1,3 --trace-output "$mpi/run" "$RANKS" uneven
	check '.device | map([.Rank, .data.plain.call]) == [[1, 20], [3, 40]]'
	check '.run.complete'
	[[ $(ls "$mpi/run/ranks") == $'1\n3' && ! -e thapi-traces ]]
}

@test "--traced-ranks without rank 0, in one --trace-output" {
	with_each_mpi traces_some
}

on_two_hosts() {
		timeout -k 5 60 unshare --map-root-user "mpirun.$mpi" </dev/null -n 4 unshare --uts sh -c \
		'hostname "node$((${PMI_RANK:-$OMPI_COMM_WORLD_RANK} % 2))" && exec iprof -l -j --analysis-output job.json "$0" uneven' "$RANKS"
	check 'commands("plain") == 100 and .run.job.hosts == 2' job.json
	run -0 iprof -r --debug
	contains "$output" "4 ranks are read from summaries, and 0 from their runs"
	contains "$output" "| 2 Hostnames | 4 Processes |"
	[[ $(find thapi-traces/*/summaries -type f | wc -l) == 2 ]]
	decode_timeline
	check 'map(select(.name == "plain").process | capture("^(?<place>Rank .: [a-z]+ on node.), process").place | sub(": [a-z]+"; "")) | group_by(.) | map([.[0], length]) ==
		[["Rank 0 on node0", 10], ["Rank 1 on node1", 20], ["Rank 2 on node0", 30], ["Rank 3 on node1", 40]]'
	# No rank leaves the reduction before the last has entered it.
	check '(map(select(.name == "clFinish").end) | max) <= (map(select(.name == "met").start) | min) + 50000'
	check '(map(.from[]) | sort) as $from | ($from | unique | length) == 100 and $from == (map(.to[]) | sort)'
}

@test "two hosts: a summary each, and one timeline on one axis" {
	need_namespaces
	with_each_mpi on_two_hosts
}

loses_a_rank() {
	in_less_than 20 run ! launch -n 3 iprof "$@" "$RANKS" loses-rank-1
	eventually is_whole_but_for_its_end
	has_note "rank 1: the application was ended by signal 9"
}

is_whole_but_for_its_end() {
	iprof -r -j >tally.json && check 'calls("clEnqueueNDRangeKernel") == 60 and .run.complete == false'
}

@test "a rank that is killed ends the job, and a replay has every rank's calls" {
	with_each_mpi loses_a_rank
	with_each_mpi loses_a_rank --scratch scratch
}

is_terminated() {
	"mpirun.$mpi" -n 3 iprof "$@" "$RANKS" waits </dev/null 3>&- &
	eventually test -e ready
	kill -TERM $!
	in_less_than 10 wait_for_failure $!
	eventually is_whole_but_for_its_end
	check 'commands("plain") == 60'
}

wait_for_failure() {
	wait "$1" || true
}

@test "all ranks ended by SIGTERM" {
	with_each_mpi is_terminated
	with_each_mpi is_terminated --scratch scratch
	eventually rmdir scratch
}

around_the_launcher() {
	profile "mpirun.$mpi" -n 3 "$RANKS" uneven </dev/null
	check 'commands("plain") == 60 and .run.processes == 3 and .run.complete'
	contains "$stderr" "only the ranks on this node are traced"
}

@test "iprof -- mpirun" {
	with_each_mpi around_the_launcher
}

@test "a process that gets the environment on another node is left alone, and says so" {
	need_namespaces
	echo another-boot >boot
	profile unshare --map-root-user --mount sh -c 'mount --bind boot /proc/sys/kernel/random/boot_id && "$0" calls=1' "$STEPS"
	contains "$stderr" "iprof runs on another node"
	check '.run.processes == 0'
}
