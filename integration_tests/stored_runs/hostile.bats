# Runs that are too large or made to harm, and other users of the machine.
# shellcheck disable=SC2016,SC2030,SC2031,SC2154 # jq's variables; and those set by bats' run
load ../helpers/common
load ../helpers/work

fresh_job() {
	rm -rf job
	cp -r "$TESTS/fuzz/job" .
	chmod -R u+w job
}

# Each line of stdin.
run_commands() {
	while read -ra command; do
		echo "${command[*]}"
		run -0 timeout 60 "${command[@]}"
	done
}

@test "the fuzzer's commands read its old job, and nothing that it has found crashes" {
	fresh_job
	# Its second rank has no trace.
	run_commands < <(grep -v ' job -[lt] ' "$TESTS/fuzz/commands")
	shopt -s nullglob
	for finding in "$TESTS"/fuzz/findings/*.tar.xz; do
		rm -rf job
		tar -xf "$finding"
		mapfile -t command <./command
		run timeout 20 "${command[@]}"
		((status <= 3)) && [[ $output != *Sanitizer* && $output != *"runtime error"* ]] || contains "$output" "no crash on $finding"
	done
}

# bats test_tags=unsanitized
@test "the jobs that the fuzzer records are whole, and have each kind of record" {
	need_command mpicc.mpich
	[[ -e $LIBDIR/thapi/libThapiBackend_mpi.so && -e $LIBDIR/thapi/iprof_stacks.so ]] || skip "this build lacks MPI or stacks"
	"$PYTHON" -B "$TESTS/fuzz/recording.py" "$PREFIX/bin/iprof" "$PWD/recorded"
	profile -r recorded/tallied/job
	check '.run.complete and .host."3".data.MPI_Bcast.call == 64 and .memory.peak > 0 and .allocations.data["Host:rank"].call == 2'
	check '.counters | any(.source == "rapl")'
	(($(cat recorded/tallied/job/summaries/* | wc -c) > 1000))
	[[ -n $(cat recorded/sampled/job/ranks/*/readings | tr -d '\0') ]]
	cd recorded/long
	profile -r job --explain
	check '.run.complete and (.explanation.waits | length > 0) and .callers.host != null'
	run_commands <"$TESTS/fuzz/commands"
}

# refuses_quickly FILE PYTHON_EXPRESSION PART
refuses_quickly() {
	fresh_job
	"$PYTHON" -c "import sys; sys.stdout.write($2)" >"$1"
	run -1 "$PYTHON" -c '
import resource, subprocess, sys
status = subprocess.run(sys.argv[2:], timeout=10, stdout=subprocess.DEVNULL).returncode
sys.exit(status if resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss < int(sys.argv[1]) << 10 else 99)' \
		"$((200 + 400 * $(sanitizers | wc -l)))" iprof -r job/ranks/0 -t
	contains "$output" "$3"
}

@test "a run past a limit of size or nesting is refused quickly, in bounded memory" {
	rank=job/ranks/0
	refuses_quickly $rank/run.json '"[" * 10**6' "maximum parsing depth"
	refuses_quickly $rank/run.json '"[" + "{}," * 10**7' "it would take over 64 MiB of memory"
	refuses_quickly $rank/schema.json '"[" + "0," * 10**7' "it would take over 64 MiB of memory"
	refuses_quickly $rank/schema.json '" " * 70 * 2**20' "File too large"
	refuses_quickly $rank/schema.json 'str([{}] * 17)' "over 16 parts"
	refuses_quickly $rank/schema.json '("[{`schema`:{`events`:[{`fields`:[" + "{`type`:{`size`:8,`fields`:[" * 20 + "]}}" * 20 + "]}]}}]").replace("`", chr(34))' \
		"8 levels of structures"
	refuses_quickly $rank/stacks.jsonl '"[" + "0," * 10**7' "line 1 is damaged, or over 4 MiB"
	fresh_job
	truncate -s 1T $rank/counters/*
	run -1 timeout 10 iprof -r $rank
	contains "$output" "File too large"
}

@test "a run's own texts reach no terminal, markup or formula" {
	fresh_job
	rm -r job/summaries
	for file in job/job.json job/ranks/*/run.json; do
		jq '"=\u001b]0;<script>\u009b\n" as $evil | (.hostname, .started, .version, .launcher, .scope, .backends[]?.title) = $evil | .command = [$evil]' "$file" >changed
		mv changed "$file"
	done
	sed -i 's/"main"/"=\\u001b[2J<script>"/' job/ranks/0/stacks.jsonl
	for run in job job/ranks/0; do
		iprof -r $run --metadata -e --flamegraph out.svg
		iprof -r $run --metadata
		iprof -r $run --csv -e | tee -a tally.csv
	done >shown 2>&1
	iprof -r job/ranks/0 -t --html out.html >>shown 2>&1
	contains "$(cat shown)" '=\x1b]0;<script>'
	run -1 grep -P '[\x00-\x08\x0b-\x1f\x{80}-\x{9f}]' shown out.svg out.html
	[[ $(grep -c '<script' out.svg) == 1 && $(grep -o '<script' out.html | wc -l) == 2 ]]
	run -1 grep -E '(^|,)"?=' tally.csv
}

@test "runs, jobs and scratch are private, whatever the umask" {
	umask 0
	THAPI_JOBID=job THAPI_RANK=0 THAPI_SIZE=2 iprof --no-analysis --scratch scratch \
		sh -c '"$0" calls 1 && find scratch/* -perm /077 >open' "$PROGRAMS/processes/processes"
	iprof --no-analysis "$PROGRAMS/processes/processes" calls 1
	mkdir thapi-traces/given
	iprof --trace-output thapi-traces/given true
	find thapi-traces/ -mindepth 1 ! -type l -perm /077 >>open
	[[ ! -s open ]] || contains "$(cat open)" nothing
}

@test "links and directories that another user planted are not followed" {
	((EUID == 0)) || skip "only root can make another user's files"
	mkdir -m 1777 common
	mkdir mine common/theirs
	ln -s ../mine common/link
	ln -s ../mine common/thapi-traces
	ln -s ../mine/file common/tally
	chown -h nobody common/*
	for arguments in {--trace-output,--scratch}=common/{link,link/below,theirs/} {--analysis-output,--timeline}=common/tally; do
		refuses 2 "is another user's" "$arguments" touch started
	done
	THAPI_HOME=common refuses 2 "is another user's" touch started
	THAPI_HOME=common THAPI_JOBID=job THAPI_RANK=1 THAPI_SIZE=2 refuses 2 "is another user's" touch started
	rmdir mine common/theirs
}
