# --explain across ranks: waits and their causes, the critical path, clocks, and replays that are shared out.
# shellcheck disable=SC2016,SC2030,SC2031,SC2154 # jq's variables; and those set by bats' run
load ../helpers/common
load ../helpers/traces
load ../helpers/mpi
load ../helpers/browser

HERE=$BATS_TEST_DIRNAME
export PYTHONPATH=$SOURCE/benchmarks PYTHONDONTWRITEBYTECODE=1

setup() {
	enter_test_directory
	needs_mpi_backend
}

record_delays() {
	# conda-forge's compiler does not look in the system's directories.
	"mpicc.$mpi" -D_GNU_SOURCE -I"$PREFIX/include" -idirafter /usr/include "$HERE/delays.c" -o "$1.program" \
		"$(cc -print-file-name=libOpenCL.so)" -Wl,--allow-shlib-undefined
	timeout -k 5 120 "mpirun.$mpi" -n 3 iprof --explain --analysis-output "$1.txt" --trace-output "$1" \
		"$1.program" </dev/null >"$1.expected"
}

# Sets $real to a run of delays.c on $mpi, which the tests only read.
use_real_job() {
	need_command "mpicc.$mpi"
	real=$BATS_FILE_TMPDIR/$mpi
	once "$real" record_delays "$real"
}

explain() {
	iprof -r "$@" --explain -j | jq .explanation >tally.json
}

# Each wait and part that the program has measured is there, within 10%. A wait is mostly charged to the right rank.
check_delays() {
	jq -e --slurpfile expected "$real.expected" '(.waits + .critical_path.parts) as $found | $expected | length == 8 and all(
		. as $one | $found | map(select([.kind, .name, .rank] == [$one.kind, $one.name, $one.rank])) |
		((map(.time) | add) / $one.time | . > 0.9 and . < 1.1) and .[0].cause_rank == $one.cause_rank)' tally.json ||
		{ cat "$real.expected" tally.json && false; }
	check '.job.causes | map(select(.name == "MPI_Allreduce"))[0] | [.cause_rank, .cause_kind, .cause] == [1, "command", "flux"]'
	check '.job.causes | map(select(.name == "MPI_Probe"))[0] | [.cause_rank, .cause] == [2, "read_input"]'
	check '.findings | map(.rule) | contains(["late-rank", "late-sender"])'
	check '.job | .unpaired_ends + .partial_collectives + .clocks.early_messages == 0'
}

# move_to_host RANK NAME OFFSET DRIFT: as if its clock were so many nanoseconds ahead, and ran fast by that share.
move_to_host() {
	"$PYTHON" - "run/ranks/$1/run.json" "${@:2}" <<-'END'
		import json, pathlib, sys
		path = pathlib.Path(sys.argv[1])
		run = json.loads(path.read_text())
		run["hostname"] = sys.argv[2]
		run["trace"]["time_of_day_ns"] += int(sys.argv[3])
		run["end"]["ns"] += round((run["end"]["ns"] - run["trace"]["ns"]) * float(sys.argv[4]))
		path.write_text(json.dumps(run))
	END
}

planted_delays() {
	use_real_job
	explain "$real"
	check_delays
	check '.job | .clocks.count == 1 and (.pairs | map([.source, .destination, .bytes]) | sort) == [[1, 0, 4], [2, 0, 4], [2, 1, 4]]'
	tr -s ' \n' ' ' <"$real.txt" | grep -E "ranks 0,2 in MPI_Allreduce for rank 1, which was waiting for (kernel|its device[^.]* for) flux"
	cp -r "$real" run
	move_to_host 1 second 50000000 0.001
	move_to_host 2 third -50000000 -0.0005
	explain run
	check_delays
	check '.job.clocks | .count == 3 and .offset > 3e7 and .offset < 7e7 and .uncertainty > 0'
}

# bats test_tags=unsanitized
@test "planted delays have their waits, causes and path, also on hosts whose clocks are 50 ms apart and drift" {
	with_each_mpi planted_delays
}

# bats test_tags=unsanitized
@test "the timeline has the critical path, and aligns the hosts' clocks" {
	local mpi=openmpi
	use_real_job
	cp -r "$real" run
	move_to_host 1 second 50000000 0.001
	move_to_host 2 third -50000000 -0.0005
	run -0 iprof -r run -l
	[[ $output != *"clocks differ"* ]]
	decode_timeline
	check 'map(select(.track == "Critical path")) | . as $path | all(range(1; length); $path[.].start >= $path[. - 1].end)'
	check 'def time(rows): map(select(rows) | .end - .start) | add;
		time(.track == "Critical path" and (.name | startswith("Rank 1:"))) == time(.name == "Rank 1")'
	check '(map(select(.name == "flux")) | max_by(.end - .start)) as $kernel |
		any(.name == "Rank 1: flux" and (.start - $kernel.start | fabs) < 1e5 and (.end - $kernel.end | fabs) < 0.01 * (.end - .start))'
	check 'map(select(.name == "MPI_Allreduce")) | length == 3 and (map(.start) | max) <= (map(.end) | min)'
}

# Sets $template to a run whose schema has the events of MPI and OpenCL.
use_template() {
	template=$BATS_FILE_TMPDIR/template
	once "$template" make_template
}

make_template() {
	compile "$SOURCE/examples/saxpy.c" -o saxpy -lOpenCL
	iprof --no-analysis --trace-output "$template" ./saxpy
	jq -c -s '.[0] + [{first_id: 61440, schema: .[1]}]' "$template/schema.json" "$PREFIX/share/thapi/mpi_schema.json" >schema.json
	mv schema.json "$template"
}

# random_job SEED [skewed]: makes run and expected.json.
random_job() {
	echo "seed $*"
	rm -rf run
	"$PYTHON" "$HERE/random_job.py" "$template" run "$@" >expected.json
}

# agrees FILTER NAME TOLERANCE: the rows' times differ from those expected by no more than that share of them, in all.
agrees() {
	jq -e --slurpfile expected expected.json "($1) as \$found | \$expected[0].$2 as \$rows |"'
		($found + ($rows | map(.time *= -1)) | group_by(del(.time)) | map(.[0] + {time: (map(.time) | add | fabs)})) as $wrong |
		if ($wrong | map(.time) | add) <= '"$3"' * ($rows | map(.time) | add) then true else $wrong | sort_by(-.time)[:5] | error(tojson) end' tally.json
}

all_agree() {
	agrees .waits waits "$1"
	agrees .job.causes causes "$1"
	agrees .critical_path.parts parts "$1"
	check "$(<expected.json)"' as $expected | .job | (.pairs | map(del(.messages)) | sort) == ($expected.pairs | sort) and
		(.load_balance - $expected.load_balance | fabs) < 1e-3 and
		(.communication_efficiency - $expected.communication_efficiency | fabs) < 1e-3 and .clocks.early_messages == 0'
}

@test "random jobs have exactly the waits, causes and path of a plain reference" {
	local seed
	use_template
	for seed in $(seq "${THAPI_TEST_SEEDS:-4}"); do
		random_job "$seed"
		explain run
		all_agree 0
	done
}

@test "so have random jobs on hosts whose clocks are apart and drift, nearly" {
	local seed
	use_template
	for seed in $(seq "${THAPI_TEST_SEEDS:-2}"); do
		random_job "$seed" skewed
		explain run
		# Where two ranks come within microseconds, either may seem the later.
		all_agree 0.1
		check "$(<expected.json)"' as $expected | .job.waiting / ($expected.waits | map(.time) | add) | . > 0.999 and . < 1.001'
		check '.job.clocks | .count > 1 and .uncertainty < 1e5 and .offset > 4.9e7 and .drift > 2.9e-4'
	done
}

# bats test_tags=unsanitized
@test "a large job has exact waits, sampled causes, and its heaviest pairs" {
	use_template
	"$PYTHON" -c "import explain_jobs, pathlib; explain_jobs.write_job(pathlib.Path('$template'), pathlib.Path('run'), 80, 120_000)"
	explain run
	check '.job | .sampled_instants > 0 and .messages == 120000 and .unpaired_ends + .clocks.early_messages == 0 and .clocks.count == 10'
	check '(.waits | map(.time) | add) == .job.waiting'
	# The ranks' own jitter causes the rest, and the slow one's neighbours only pass its delay on.
	check '.job.waiting as $all | .waits | group_by(.cause_rank) | map([(map(.time) | add) / $all, .[0].cause_rank]) | sort |
		.[-1][1] == 77 and .[-1][0] > 0.6 and .[-2][0] < 0.05'
	check '.critical_path.parts[0].rank == 77 and (.findings | any(.text | test("for rank 77,")))'
	check '.job.pairs | length == 160 and all(.messages == 750)'
}

@test "a tight loop of tests is a wait, and tests between stretches of work are not" {
	use_template
	"$PYTHON" - "$template" <<-'END'
		import pathlib, sys
		from synthetic_job import FIRST_TICK, WORLD, Host, SyntheticJob, call
		job = SyntheticJob(pathlib.Path(sys.argv[1]), pathlib.Path("run"), 3)
		sent, sends = FIRST_TICK + 10_000_000, []
		for rank, gap in ((1, 2000), (2, 1_000_000)):
		    message = {"communicator": WORLD, "destination": rank, "number": 1}
		    sends += call("MPI_Send", sent + rank, sent + rank + 1, ("send", message))
		    events = call("MPI_Irecv", FIRST_TICK + 1, FIRST_TICK + 2, ("post", {"operation": 1}))
		    for time in range(FIRST_TICK + gap, sent + 1, gap):
		        events += call("MPI_Test", time, time + 100)
		    events += call("MPI_Test", sent + gap, sent + gap + 100, ("receive", {**message, "operation": 1}))
		    job.add_rank(rank, job.encode(events), 2 * sent - FIRST_TICK, Host())
		job.add_rank(0, job.encode(sends), 2 * sent - FIRST_TICK, Host())
	END
	explain run
	check '.waits == [{kind: "late-sender", name: "MPI_Test", rank: 1, cause_rank: 0, time: 9998001}]'
}

# stepping_job RANK0 RANK1: two ranks that meet in MPI_Allreduce after each step. A rank's steps are a Python list of
# the milliseconds of each kernel. A kernel with a negative time runs during the collective, and the others before it.
stepping_job() {
	use_template
	"$PYTHON" - "$template" "$@" <<-'END'
		import ast, pathlib, sys
		from synthetic_job import FIRST_TICK, PATTERNS, WORLD, Host, SyntheticJob, call
		job = SyntheticJob(pathlib.Path(sys.argv[1]), pathlib.Path("run"), 2)
		ranks = [ast.literal_eval(steps) for steps in sys.argv[2:]]
		events, start = [[], []], FIRST_TICK + 100
		for number, step in enumerate(zip(*ranks)):
		    end = start + 10**6 * max(map(sum, step)) + 1000
		    for rank, kernels in enumerate(step):
		        now, commands = start, []
		        for at, ms in enumerate(kernels):
		            events[rank] += call("clEnqueueNDRangeKernel", start + 2 * at, start + 2 * at + 1)
		            times = {"submit_time": start + 2 * at, "start_time": now + 20, "duration_ns": abs(ms) * 10**6}
		            commands.append(("command", {"backend": "cl", "submit_stream": 1, "kind": 1, "name": f"k{at}", **times}))
		            now += abs(ms) * 10**6
		        share = {"communicator": WORLD, "number": number + 1, "members": 2, "rank": rank, "place": rank, "root": -1}
		        share["pattern"] = PATTERNS.index("all_to_all")
		        if min(kernels) > 0:
		            events[rank] += call("clFinish", start + 20, now + 30, *commands)
		            events[rank] += call("MPI_Allreduce", now + 40, end, ("collective", share))
		        else:
		            events[rank] += call("MPI_Allreduce", start + 40, end, ("collective", share))
		            events[rank] += call("clFinish", end + 10, end + 20, *commands)
		    start = end + 100
		for rank in range(2):
		    job.add_rank(rank, job.encode(events[rank]), start, Host())
	END
	explain run
	text=$(iprof -r run --explain | tr -s ' \n' ' ')
}

@test "a late rank's many kernels make one line, and the path is summed by rank" {
	stepping_job '[[10]]' '[[10, 10, 20, 10, 10, 10]]'
	contains "$text" "60.00ms 100.00% rank 0 in MPI_Allreduce for rank 1, which was waiting for its device, most of all for k2 Critical"
	contains "$text" "The path is 100% on rank 1."
	check '.findings[0] | [.rule, .subject, (.saving / 1e6 | round)] == ["late-rank", "k2", 30]'
}

@test "balance saves nothing of a wait in which the rank's own device works" {
	stepping_job '[[-10, -10]]' '[[60]]'
	check '.job.waiting / 1e6 | round == 60'
	check '.findings[0] | [.rule, (.saving / 1e6 | round)] == ["late-rank", 20]'
}

@test "of ranks that take turns to be late, none is blamed" {
	stepping_job '[[10], [20], [10], [20]]' '[[21], [10], [21], [10]]'
	check '.findings[0] | [.rule, .subject] == ["late-rank", "MPI_Allreduce"]'
	contains "$text" "the ranks take turns to be late: rank 1 waited 20.00ms there too."
	[[ $text != *"Spread the work"* ]]
}

@test "a wait for a message is no wait for the device, which idles in MPI meanwhile" {
	use_template
	"$PYTHON" - "$template" <<-'END'
		import pathlib, sys
		from synthetic_job import FIRST_TICK, Host, SyntheticJob, call
		job = SyntheticJob(pathlib.Path(sys.argv[1]), pathlib.Path("run"), 1)
		events = []
		for start in range(FIRST_TICK + 100, FIRST_TICK + 10**8, 10**7):
		    kernel = {"backend": "cl", "submit_stream": 1, "kind": 1, "name": "k", "submit_time": start}
		    kernel |= {"start_time": start + 20, "duration_ns": 10**6}
		    events += call("clEnqueueNDRangeKernel", start, start + 10)
		    events += call("MPI_Waitall", start + 30, start + 10**7 - 10, ("command", kernel))
		job.add_rank(0, job.encode(events), FIRST_TICK + 10**8 + 100, Host())
	END
	explain run
	check '[.busy, .idle.mpi, .idle.other_calls] | map(. / 1e6 | round) == [10, 81, 0]'
	check '.findings | all(.rule != "wait-each-launch")'
}

@test "no rank seems to leave a barrier before the last has come, though neither is on the first host" {
	use_template
	"$PYTHON" - "$template" <<-'END'
		import pathlib, sys
		from synthetic_job import FIRST_TICK, WORLD, Host, SyntheticJob, call
		job = SyntheticJob(pathlib.Path(sys.argv[1]), pathlib.Path("run"), 3)
		# Each rank's entry and exit in microseconds. Rank 2 mostly leaves late, as if its clock were 1 ms ahead.
		barriers = 3 * [[(0, 2000), (0, 2000), (0, 3000)]] + [[(0, 5010), (5000, 5010), (0, 5010)]]
		for rank in range(3):
		    events = []
		    for number, times in enumerate(barriers, 1):
		        entry, end = (FIRST_TICK + number * 10**7 + 1000 * us for us in times[rank])
		        share = {"communicator": WORLD, "number": number, "members": 3, "rank": rank, "place": rank, "root": -1}
		        events += call("MPI_Barrier", entry, end, ("collective", share))
		    job.add_rank(rank, job.encode(events), FIRST_TICK + 5 * 10**7, Host(f"node{rank}"))
	END
	explain run
	check '.job.clocks | .count == 3 and .offset <= 1e4'
}

@test "a send that blocks for long has waited for its receiver, though their clocks leave it in doubt" {
	use_template
	"$PYTHON" - "$template" <<-'END'
		import pathlib, sys
		from synthetic_job import FIRST_TICK, WORLD, Host, SyntheticJob, call
		job = SyntheticJob(pathlib.Path(sys.argv[1]), pathlib.Path("run"), 2)
		start, end = FIRST_TICK + 100, FIRST_TICK + 2 * 10**8
		message = {"communicator": WORLD, "destination": 1, "number": 1}
		events = [call("MPI_Ssend", start, end, ("send", message))]
		events.append(call("MPI_Recv", end - 1000, end + 1000, ("receive", message)))
		# Rank 0 leaves each barrier 1 ms late, which makes its clock seem ahead by that.
		for number in range(1, 4):
		    for rank in range(2):
		        entry = end + number * 2 * 10**6
		        share = {"communicator": WORLD, "number": number, "members": 2, "rank": rank, "place": rank, "root": -1}
		        events[rank] += call("MPI_Barrier", entry, entry + (1_900_000, 900_000)[rank], ("collective", share))
		job.add_rank(0, job.encode(events[0]), end + 10**7, Host("a"))
		job.add_rank(1, job.encode(events[1]), end + 10**7, Host("b"))
	END
	explain run
	check '.job.clocks.offset > 5e5 and (.waits[0] | [.kind, (.time / 1e7 | round)] == ["late-receiver", 20])'
}

@test "a job with a missing rank is explained as far as it can be" {
	use_template
	random_job 1
	rm -r run/ranks/1
	explain run
	check '.job | .unpaired_ends > 0 and .partial_collectives > 0 and .unexplained > 0 and .waiting > 0'
	check '(.waits + .critical_path.parts | all(.rank != 1 and .cause_rank != 1)) and (.remarks | any(test("not recorded")))'
}

# bats test_tags=unsanitized
@test "messages whose other end was toggled off are named, and the rest is explained" {
	local mpi=openmpi
	need_command "mpicc.$mpi"
	"mpicc.$mpi" -D_GNU_SOURCE -I"$PREFIX/include" "$HERE/late.c" -o late -L"$LIBDIR" -Wl,-rpath,"$LIBDIR" -lThapi
	# One run with both processes.
	profile --explain -- "mpirun.$mpi" -n 2 ./late </dev/null
	check '.explanation | .job.unpaired_ends == 2 and (.remarks | any(test("not recorded for 2 ends of messages"))) and
		(.waits | any([.name, .rank, .cause_rank] == ["MPI_Allreduce", 0, 1] and .time > 2e8))'
}

# as_process RANK SIZE ARGUMENTS
as_process() {
	THAPI_JOBID=replay THAPI_RANK=$1 THAPI_SIZE=$2 iprof "${@:3}"
}

@test "a replay that is shared out reads no other process's traces at its end, and gives the answer of one" {
	use_template
	random_job 3 skewed
	iprof -r run --explain -j >alone.json
	run -0 as_process 1 3 -r run --explain -j
	[[ -z $output ]]
	as_process 2 3 -r run --explain -j
	rm -r run/ranks/[1245]/trace
	as_process 0 3 -r run --explain -j | diff alone.json -
	[[ $(ls -A run) == $'job.json\nranks' ]]
}

@test "the first process reads the share of one that does not deliver" {
	use_template
	random_job 1
	iprof -r run --explain >alone.txt
	run -0 --separate-stderr as_process 0 2 -r run --explain
	[[ $output == "$(<alone.txt)" ]]
	contains "$stderr" "process 1 of the replay has not delivered rank 1"
}

shared_by_launcher() {
	local count
	use_real_job
	cp -r "$real" run
	iprof -r run --explain >alone.txt
	for count in 2 4; do
		timeout -k 5 60 "mpirun.$mpi" -n "$count" iprof -r run --explain </dev/null | diff alone.txt -
	done
	[[ $(ls -A run) != *.replay* ]]
}

# bats test_tags=unsanitized
@test "a launcher shares out a replay, with fewer processes than ranks and with more" {
	with_each_mpi shared_by_launcher
}

# bats test_tags=unsanitized
@test "the page says who waits for whom, and who sends to whom" {
	need_command chromium
	mpi=openmpi
	use_real_job
	iprof -r "$real" --explain -j --html out.html >explained.json
	use_page
	check '.delays | any(test("MPI_Allreduce for rank 1, .*flux")) and any(test("MPI_Probe for rank 2, .*read_input"))'
	check ".pairs | length > 0 and length == $(tally '.explanation.job.pairs | length' explained.json)"
}
