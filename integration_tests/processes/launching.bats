# The application's streams, status and signals, and programs that cannot be run or traced.
# shellcheck disable=SC2154 # bats' run sets stderr and stderr_lines
load ../helpers/common

@test "the exit status is the application's" {
	run -0 iprof true
	run -42 iprof sh -c 'exit 42'
	run -143 iprof sh -c 'kill -TERM $$'
}

@test "the application keeps its streams and arguments, and a run without calls says so" {
	# shellcheck disable=SC2016 # for the inner shell
	run -0 --separate-stderr iprof sh -c 'cat; echo "$@"; echo own >&2' sh --json "two words" <<<input
	[[ $output == $'input\n--json two words' && ${stderr_lines[0]} == own ]]
	[[ ${stderr_lines[1]} == "THAPI: Trace location: $THAPI_HOME/thapi-traces/thapi--"* ]]
	[[ ${stderr_lines[2]} == "THAPI: Note: no traced call was made." ]]
}

@test "the application inherits no descriptor, and the signal state that iprof was given" {
	state() { "$@" sh -c 'ls /proc/$$/fd; exec grep -E "^Sig(Blk|Ign)" /proc/self/status'; }
	for ignored in PIPE HUP,CHLD,XFSZ; do
		state env --ignore-signal="$ignored" >untraced
		state env --ignore-signal="$ignored" iprof >traced
		diff untraced traced
	done
}

@test "a program that is missing or not executable" {
	touch plain
	refuses 127 "no-such-program: command not found" no-such-program
	refuses 127 "No such file or directory" ./missing
	refuses 126 "Permission denied" ./plain
	refuses 126 "Is a directory" "$PWD"
	printf '#!/no/such/shell\n' >script
	chmod +x script
	refuses 127 "its interpreter does not exist" ./script
}

# bats test_tags=unsanitized
@test "a static program runs, and the message says why it has no tally" {
	compile -static -x c - -o static <<<'int main(void) { return 5; }'
	run -5 iprof ./static
	contains "$output" "THAPI: './static' is statically linked"
}

@test "a setuid program likewise" {
	if ((EUID == 0)); then
		program=./setuid
		install -o 65534 -m 4755 /bin/true "$program"
	else
		program=$(command -v mount)
	fi
	run -0 iprof "$program" --version
	contains "$output" "is setuid, so its own calls cannot be traced"
}

# Starts iprof as the leader of its own process group, and sets $iprof and $application.
start_waiting_for() {
	rm -f printed
	setsid env --default-signal iprof -j --analysis-output tally.json "$PROGRAMS/processes/signals" "$(kill -l "$1")" >printed 3>&- &
	iprof=$!
	eventually grep -qs ready printed
	application=$(awk '{ print $2 }' printed)
}

arrived_once() {
	wait "$iprof"
	contains "$(<printed)" "arrivals 1"
	check 'calls("clGetPlatformInfo") == 3 and .run.complete'
}

@test "a signal to iprof reaches the application once" {
	for signal in INT TERM HUP USR1 USR2; do
		start_waiting_for "$signal"
		kill "-$signal" "$iprof"
		arrived_once
	done
}

@test "a signal to the process group reaches the application once" {
	for signal in INT TERM HUP USR1 USR2; do
		start_waiting_for "$signal"
		kill "-$signal" -- "-$iprof"
		arrived_once
	done
}

@test "Ctrl-C on a terminal reaches the application once, and the report follows" {
	run -0 "$PYTHON" "$TESTS/processes/terminal.py" env --default-signal iprof "$PROGRAMS/processes/signals" "$(kill -l INT)"
	contains "$output" "terminal=1"
	contains "$output" "arrivals 1"
	contains "$output" "clGetPlatformInfo |"
}

@test "SIGTERM to iprof ends the application, and the report follows" {
	start_waiting_for USR1
	kill -TERM "$iprof"
	wait "$iprof" || status=$?
	((status == 143))
	check 'calls("clGetPlatformInfo") == 3 and .run.complete == false'
}

only_process_left_is() {
	[[ $(ps -o pid=,stat= --sid "$iprof" | awk '$2 !~ /Z/ { print $1 }') == "$1" ]]
}

@test "after SIGKILL to iprof no helper stays, and a replay reads the run" {
	start_waiting_for USR1
	kill -KILL "$iprof"
	eventually only_process_left_is "$application"
	kill -KILL "$application"
	iprof -r -j >tally.json
	check 'calls("clGetPlatformInfo") == 3 and (.run.notes[0] | test("did not see the application end"))'
	check '.host."1".data.clGetPlatformIDs.time | . > 1000 and . < 10e9'
}

@test "a report that cannot be written makes a successful run fail, and only that" {
	run -1 iprof --analysis-output /dev/full "$PROGRAMS/processes/processes" calls 1
	contains "$output" "cannot write the report to '/dev/full': No space left on device"
	run -7 iprof -j --analysis-output /dev/full sh -c 'exit 7'
}
