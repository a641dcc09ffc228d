# When to record: --start-paused, --ignore-toggle, --delay, --duration, --capture-range and --control.
# shellcheck disable=SC2154 # set by bats' run, and by work.bash
load ../helpers/common
load ../helpers/traces
load ../helpers/work

teardown() {
	[[ -z ${running-} ]] || kill "$running" 2>/dev/null || true
}

# start_steps IPROF OPTIONS AND COMMAND: iprof's id is then in $running.
start_steps() {
	rm -rf run to from
	mkfifo to from
	iprof -j --analysis-output tally.json --trace-output run "$@" steps <to >from 3>&- &
	running=$!
	exec 7>to 8<from
}

# step LAUNCHES: the program's id is then in $program.
step() {
	echo "$1" >&7
	read -r -t 30 -u 8 program
}

end_steps() {
	exec 7>&-
	wait "$running"
	exec 8<&-
	running=
}

window_is() {
	local flags
	flags=$(od -An -tu4 -j256 -N4 run/control)
	[[ $1 == "$( ((flags & 4)) && echo closed || echo open)" ]]
}

by_control() {
	start_steps --transport "$transport" --start-paused "$WORK"
	step 1
	iprof --control "$running" start
	step 10
	iprof --control "$program" stop
	step 100
	iprof --control="$program" start
	step 200
	end_steps
	check 'commands("Total") == 210 and .run.toggle == {start: 2, stop: 2}'
	iprof -r run -t -l >listing
	[[ $(grep -c toggle:start listing) == 2 && $(grep -c device:command listing) == 210 ]]
	decode_timeline
	check 'map(select(.name == "Recording")) | length == 2'
}

@test "--control switches a run, by the id of iprof or of the program" {
	on_each_transport on_each_backend by_control
}

@test "--control holds for a program that starts later, and overrules --ignore-toggle" {
	use_test_driver
	# shellcheck disable=SC2016 # for the inner shell
	start_steps --start-paused --ignore-toggle sh -c 'read -r _; echo $$; read -r _; echo $$; exec "$0" "$1"' "$WORK"
	step 0
	iprof --control "$program" start
	step 0
	step 7
	end_steps
	check 'commands("Total") == 7 and calls("clCreateKernel") == 3'
}

@test "a --control start that no call follows still counts as switching on" {
	use_test_driver
	# shellcheck disable=SC2016 # for the inner shell
	start_steps --start-paused sh -c 'read -r _; echo $$; read -r _; true'
	step 0
	iprof --control "$program" start
	end_steps
	check '.run.notes == ["Note: no traced call was made while recording was on."]'
}

@test "--delay and --duration are a window, which the switch cannot open" {
	use_test_driver
	start_steps --delay 1.5 --duration 1500ms "$WORK"
	step 1
	run -0 iprof --control "$running" start
	contains "$output" "nothing is recorded before --delay"
	step 2
	window_is closed
	eventually window_is open
	step 10
	eventually window_is closed
	step 100
	end_steps
	check 'commands("Total") == 10 and calls("Total") == 11 and .run.notes == []'
}

@test "a window that the program never reaches says so" {
	profile --delay 1h "$PROGRAMS/scoping/toggle" not-nested
	check '.host == null'
	has_note "no call after --delay"
}

@test "--ignore-toggle records a program that switches as if it did not" {
	profile --ignore-toggle "$PROGRAMS/scoping/toggle" not-nested
	check 'calls("clGetPlatformInfo") == 111 and .run.toggle == null'
	profile --ignore-toggle --start-paused "$PROGRAMS/scoping/toggle" not-nested
	check '.host == null'
	profile --start-paused "$PROGRAMS/scoping/toggle" not-nested
	check 'calls("Total") == 101'
}

captured() {
	profile --transport ctf --capture-range 'inn*' "$WORK" ranges
	check "(.device.data | map_values(.call)) == {\"$SCALE\": 12, Total: 12}"
	check '(.ranges.data | keys) == ["Total", "inner"] and .run.toggle == {start: 3, stop: 4} and .run.notes == []'
	check_from_events
	profile --capture-range inner,outer "$WORK" ranges
	check 'commands("Total") == 14 and .run.toggle == {start: 1, stop: 2}'
}

@test "--capture-range records while a matching range is open" {
	on_each_backend captured
	profile --capture-range Outer "$WORK" ranges
	check '.host == null'
	has_note "--capture-range 'Outer' matched no range"
}

@test "bad times, and bad uses of --control" {
	refuses 2 "--delay needs a time" --delay soon true
	refuses 2 "--delay needs a time" --delay 1,5 true
	refuses 2 "would record nothing" --duration 0 true
	refuses 2 "--start-paused is for recording" -r --start-paused
	refuses 2 "needs a process id" --control start 12
	refuses 2 "needs start or stop" --control 12
	refuses 2 "takes no other option" --control 12 start true
	refuses 1 "neither an iprof" --control $$ start
	refuses 1 "No such process" --control 2147483647 stop
}

@test "--control refuses another user's process" {
	other=1
	if ((EUID == 0)); then
		setpriv --reuid 65534 sleep 30 3>&- &
		running=$! other=$!
		eventually grep -q '^Uid:.65534' "/proc/$other/status"
		eventually grep -q '^Name:.sleep' "/proc/$other/status"
	fi
	refuses 1 "belongs to another user" --control "$other" start
}
