#!/usr/bin/env bats
# --sample: when it counts, what it survives, jobs, and the reports. The meters are fixtures.
# shellcheck disable=SC2016,SC2030,SC2031,SC2154 # commands are for the shell under iprof; bats sets $stderr

load ../helpers/common
load ../helpers/jobs
load ../helpers/counters
load ../helpers/browser

setup_file() {
	with_steps
}

setup() {
	enter_test_directory
	only nvml
	with_nvml
}

@test "bad values" {
	refuses 2 "from 1ms to 10s, not '50'; a number alone is seconds" --sample-interval 50 touch started
	refuses 2 "from 1ms to 10s" --sample-interval 0 touch started
	refuses 2 "--sample-interval is for recording" -r --sample-interval 1s
	THAPI_SAMPLE_SOURCES=host,nvidia refuses 2 "unknown source 'nvidia' (available: host," -s touch started
	printf '#!/missing\n' >script
	chmod +x script
	run -127 iprof -s -t ./script
	[[ -z $(ls -A thapi-traces) ]]
}

@test "without the option nothing is sampled" {
	profile -- true
	check 'has("counters") | not'
	[[ ! -e started ]]
}

@test "the toggle: only what happens while it is on" {
	put load 1
	profile "$OFTEN" -- bash -ec 'step joules 1; put load 20; "$0" "step joules 10" start "step joules 110" stop \
		"step load 99; step joules 1110; step load 30" start "step joules 1115"; step load 98; step joules 9000' "$STEPS"
	counter nvml gpu0 energy '.total == 105'
	counter nvml gpu0 utilization '.min == 20 and .max == 30'
}

@test "--start-paused and --control" {
	profile "$OFTEN" --start-paused -- bash -ec 'step joules 10; iprof --control $$ start; step joules 17; iprof --control $$ stop; step joules 100'
	check '.energy.total == 7'
}

@test "--delay and --duration that leave nothing or the start" {
	profile "$OFTEN" --delay 1h -- bash -ec 'step joules 10'
	check 'has("counters") | not'
	profile "$OFTEN" --duration 1ms -- bash -ec 'sleep 0.01; step load 50; step joules 10'
	counter nvml gpu0 energy '.total == 0'
	counter nvml gpu0 utilization '.max == 0'
}

@test "--capture-range, when recording and on a replay" {
	local work=("step joules 10; step load 20" +solve "step joules 110" - "step load 99; step joules 1110; step load 20" +solve "step joules 1115" - "step joules 2000")
	profile "$OFTEN" --ignore-toggle --capture-range solve -- "$STEPS" "${work[@]}"
	counter nvml gpu0 energy '.total == 105'
	level nvml gpu0 utilization 20 %
	rm joules
	timeout 60 iprof "$OFTEN" --ignore-toggle --no-analysis -- "$STEPS" "${work[@]}"
	profile -r --capture-range solve
	counter nvml gpu0 energy '.total == 105'
	level nvml gpu0 utilization 20 %
	profile -r
	mv tally.json whole.json
	profile -r --duration 1h
	check '.energy.total == 2000'
	[[ $(tally '[.counters[] | [.name, .total]]') == "$(tally '[.counters[] | [.name, .total]]' whole.json)" ]]
	profile -r --delay 1h
	check 'has("counters") | not'
}

@test "a source that refuses is named once, with its reason" {
	TEST_NVML=refuses profile -s -- true
	has_one_note counters-refused "counters of nvml are missing: nvmlInit: Insufficient Permissions"
	profile "$OFTEN" -- bash -ec 'step joules 5; put fault 1; until [[ $(grep -c fault started) -gt 4 ]]; do sleep 0.02; done'
	has_one_note counters-refused "nvmlDeviceGetTotalEnergyConsumption: GPU is lost"
	check '.energy.total == 5'
}

# The other source goes on being read: the program waits until it has stored a reading.
WAITS_FOR_RAPL='put sys/class/powercap/intel-rapl:0/energy_uj 3000000
	until iprof -r "$THAPI_RUN_DIRECTORY" -t 2>/dev/null | grep -q "source: rapl.*value: 3$"; do sleep 0.1; done'

@test "a source that hangs holds up neither the others nor the report, and leaves no process" {
	only nvml,rapl
	rapl_zone intel-rapl:0 package-0 0
	TEST_NVML=hangs profile "$OFTEN" --transport ctf -- bash -ec 'pgrep -P $PPID >helpers; step joules 5; put fault 1
		until grep -q fault started; do sleep 0.02; done;'"$WAITS_FOR_RAPL"
	has_one_note counters-hung "on: it did not answer"
	check '.energy.parts == {cpu: 3, gpu: 5}'
	eventually have_ended
}

have_ended() {
	! ps -o stat= -p "$(paste -sd, helpers)" | grep -qv Z
}

@test "a source that hangs at its start, one that is slow to start, and one that dies" {
	only nvml,host
	TEST_NVML=hangs-at-start profile -s -- true
	has_one_note counters-hung "counters of nvml are missing: it did not answer"
	counter host "" cpu_time '.total > 0'
	only nvml
	TEST_NVML=slow profile "$OFTEN" --transport ctf -- bash -ec 'put go 1; until [[ -s $THAPI_RUN_DIRECTORY/readings ]]; do sleep 0.02; done; put joules 4'
	has_one_note counters-late "counters of nvml lack the first"
	check '.energy.total == 4'
	TEST_NVML=crashes profile -3 "$OFTEN" -- bash -ec 'step joules 6; put fault 1; until grep -q fault started; do sleep 0.02; done; exit 3'
	has_one_note counters-died "the process that read them died (Killed)"
	check '.energy.total == 2'
}

@test "a vendor's library that calls exit harms neither the run nor its job" {
	only nvml,host
	export TEST_NVML=exits
	profile -s --trace-output run -- "$PROGRAMS/processes/processes" calls 2
	check 'calls("clGetPlatformInfo") == 2'
	has_one_note counters-died "it exited"
	for rank in 0 1; do
		THAPI_JOBID=job THAPI_RANK=$rank THAPI_SIZE=2 iprof -s --no-analysis --trace-output job -- sh -c 'ls job/nodes/*/*.running'
	done
	profile -r job
	has_one_note counters-died "it exited"
}

@test "a killed iprof leaves the totals, and no process" {
	run -137 timeout 60 iprof "$OFTEN" --trace-output run -- bash -ec 'pgrep -P $PPID thapi-sampler >helpers; put joules 8
		until iprof -r run -j 2>/dev/null | grep -q "\"total\": 8"; do sleep 0.1; done; kill -KILL $PPID'
	eventually have_ended
	profile -r run
	check '.energy.total == 8'
}

@test "a tally and a ring keep no readings, and a trace keeps few of what stands still" {
	local option
	for option in --profile --ring-size=1M --transport=ctf; do
		profile --sample-interval 1ms "$option" --trace-output "run$option" -- bash -ec 'for _ in {1..5}; do settle; done'
		counter nvml gpu0 clock '.readings > 10'
	done
	[[ ! -e run--profile/readings && ! -e run--ring-size=1M/readings ]]
	[[ $(stat -c %s run--profile/sensors) -eq $((4136 + 8 * 176)) ]]
	[[ $(stat -c %s run--transport=ctf/readings) -le $((8 * 3 * 40)) ]]
}

@test "through scratch; damage is named" {
	mkdir scratch
	profile -s --scratch scratch --transport ctf --trace-output run -- bash -ec 'put joules 8'
	iprof -r run -t | grep -q 'device: gpu0, name: energy, unit: J, value: 8$'
	truncate -s 50 run/readings
	run -1 iprof -r run -t
	contains "$output" "readings could not be read whole: it is cut short"
	truncate -s 4400 run/sensors
	run -1 iprof -r run
	contains "$output" "sensors could not be read whole: it is cut short"
	contains "$output" "Energy: 8.00J"
}

# on_host NAME RANK SIZE ARGUMENTS: a rank in that host's directory, which has its meters.
on_host() {
	mkdir -p "$1"
	as_rank "$2" "$3" unshare --uts --map-root-user bash -c 'hostname "$0" && cd "$0" && exec "$@"' "$1" \
		iprof "$OFTEN" --json --analysis-output "$PWD/tally.json" "${@:4}" 3>&-
}

@test "a job samples each node once, and adds up the nodes" {
	unshare --uts --map-root-user hostname a 2>/dev/null || skip "this user cannot make namespaces"
	only nvml,host
	local rank ranks=() hosts=(a a b b) program='touch "../here-$THAPI_RANK"; until [[ $(ls ../here-* | wc -l) -eq 4 ]]; do sleep 0.02; done
		put joules "$(<spends)"'
	mkdir a b
	put a/load 10
	put b/load 30
	echo 100 >a/spends
	echo 250 >b/spends
	for rank in 0 1 2 3; do
		on_host "${hosts[rank]}" "$rank" 4 bash -ec "$program" &
		ranks+=($!)
	done
	for rank in "${ranks[@]}"; do wait "$rank"; done
	check '.energy.total == 350 and .run.job.hosts == 2'
	counter nvml gpu0 utilization '.min == 10 and .max == 30 and .mean > 10 and .mean < 30'
	has_no_note
	mv tally.json from_summaries.json
	profile -r -e
	[[ $(tally '[.counters[] | [.name, .total, .readings]]') == "$(tally '[.counters[] | [.name, .total, .readings]]' from_summaries.json)" ]]
	local sum=0
	for rank in thapi-traces/thapi*/ranks/*; do
		profile -r "$rank"
		sum=$((sum + $(tally '.counters[0].total')))
	done
	check ".counters[0] | .name == \"cpu_time\" and .total == $sum" from_summaries.json
}

@test "when the rank that samples a node ends, another takes over" {
	as_rank 0 2 iprof "$OFTEN" "${JSON[@]}" -- bash -ec 'put joules 5; touch first; until [[ -e second ]]; do sleep 0.02; done' 3>&- &
	eventually test -e first
	as_rank 1 2 iprof "$OFTEN" "${JSON[@]}" --transport ctf -- bash -ec '[[ $(wc -l <started) -eq 1 ]]; touch second
		until [[ -s $THAPI_RUN_DIRECTORY/readings ]]; do sleep 0.02; done; put joules 12'
	wait $!
	check '.energy.total == 12'
	[[ -n ${PERFETTO_PYTHON-} ]] || return 0
	iprof -r "$(echo thapi-traces/thapi*/ranks/1)" -l out.pftrace
	"$PERFETTO_PYTHON" "$TESTS/helpers/timeline_to_json.py" out.pftrace >tally.json
	check '[.[] | select(.track | endswith("power, in W")).value] | .[0] == 250.5 and .[-1] == 0'
}

@test "a rank that ends while it takes over neither waits nor complains" {
	as_rank 0 2 iprof "$OFTEN" "${JSON[@]}" -- bash -ec 'put joules 5; touch first; until [[ -e second ]]; do sleep 0.02; done' 3>&- &
	eventually test -e first
	TEST_NVML=slow as_rank 1 2 iprof "$OFTEN" "${JSON[@]}" -- bash -ec 'touch second; until [[ $(wc -l <started) -eq 2 ]]; do sleep 0.02; done'
	wait $!
	check '.energy.total == 5 and (.run.note_codes | index("counters-hung") | not)'
}

record_for_reports() {
	only nvml,rapl,host
	rapl_zone intel-rapl:0 package-0 0
	timeout 60 iprof "$OFTEN" --no-analysis -- "$STEPS" start 'step load 50; step joules 15000; step sys/class/powercap/intel-rapl:0/energy_uj 5000000000' \
		stop 'settle; settle' start settle
}

@test "the text, CSV and the export" {
	record_for_reports
	run -0 iprof -r
	[[ $output =~ "nvml gpu0 energy |"\ +"250.50W |".*" 15.00kJ |" ]]
	[[ $output =~ "nvml gpu0 clock |"\ +"1.41GHz |"\ +"1.41GHz |" ]]
	contains "$output" "Energy: 20.00kJ (5.00kJ in processors, 15.00kJ in GPUs), at a mean of"
	iprof -r --csv | grep -qx 'counters,,nvml gpu0 utilization,[0-9]*,0,,0,50,%'
	[[ -e $LIBDIR/thapi/iprof_sqlite.so ]] || skip "this build has no SQLite"
	iprof -r --export run.db >/dev/null
	query() {
		"$PYTHON" -c 'import sqlite3, sys; print(*sqlite3.connect("run.db").execute(sys.argv[1]).fetchall())' "$1"
	}
	[[ $(query "SELECT source, device, unit, sum(amount) FROM counters WHERE name = 'energy' GROUP BY 1") == "('nvml', 'gpu0', 'J', 15000.0) ('rapl', 'package-0', 'J', 5000.0)" ]]
	[[ $(query "SELECT min(value), max(value), count(amount) FROM counters WHERE name = 'utilization'") == "(0.0, 50.0, 0)" ]]
	[[ $(query "SELECT sum(total) FROM counter_totals WHERE name = 'energy'") == "(20000.0,)" ]]
}

@test "the timeline has a track for each, which falls to zero in a pause" {
	[[ -n ${PERFETTO_PYTHON-} ]] || skip "PERFETTO_PYTHON is not set"
	record_for_reports
	iprof -r -l out.pftrace
	"$PERFETTO_PYTHON" "$TESTS/helpers/timeline_to_json.py" out.pftrace >tally.json
	values() {
		tally "[.[] | select(.track == \"process/Sampled counters/$1\").value] | reduce .[] as \$each ([]; if .[-1] == \$each then . else . + [\$each] end) | .[:4] | map(. + 0)"
	}
	[[ $(values "nvml gpu0 power, in W") == "[250.5,300.5,0,300.5]" ]]
	[[ $(values "nvml gpu0 clock, in Hz") == "[1410000000,0,1410000000"* ]]
	[[ $(values "host cpu, in % of a core") != "[]" ]]
}

# bats test_tags=unsanitized
@test "the page has the energy, the table and the tracks" {
	need_command chromium
	record_for_reports
	iprof -r --html out.html >/dev/null
	run -0 open_in_browser out.html 1280,720
	contains "$output" '<div class="muted">Energy</div><b>20.00 kJ</b>'
	contains "$output" 'title="power nvml gpu0"'
	contains "$output" 'title="resident_memory host"'
	contains "$output" '>nvml gpu0 energy</button>'
}
