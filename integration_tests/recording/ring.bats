# --ring-size
# shellcheck disable=SC2016,SC2030,SC2031,SC2154 # jq's variables; and those set by bats' run
load ../helpers/common
load ../helpers/traces
load ../helpers/work
load ../helpers/jobs

trace_is_under_kib() {
	(($(cat "$2"/trace/[0-9]* | wc -c) <= $1 * 1024))
}

keeps_the_last_moments() {
	rm -rf run ready
	iprof "${JSON[@]}" --ring-size 256K --trace-output run "$@" "$STEPS" launch=3000 calls=500000 launch=2 calls=1 touch=ready await=never 3>&- &
	eventually test -e ready
	pkill -KILL -P $! -x steps
	wait $! || (($? == 137))
	trace_is_under_kib 256 run
	check 'calls("clFinish") == 500001 and commands("plain") == 3002'
	has_note "the trace has only each thread's newest 262.14kB of events; the tally is whole"
	iprof -r run -t >listing
	[[ $(tail -3 listing) == *clFinish_exit* && $(grep -c clEnqueueNDRangeKernel_entry listing) == 2 ]]
	(($(wc -l <listing) > 256 * 1024 * 3 / 4 / 20))
	[[ $(babeltrace2 ./run | wc -l) == "$(wc -l <listing)" ]]
	iprof -r run --from-events -j -l >tally.json
	has_note "Incomplete: this tally has only the newest events"
	decode_timeline
	check 'map(select(.name == "plain")) | length == 2'
}

@test "a program that is killed leaves its last events in bounded space, and its whole tally" {
	keeps_the_last_moments
}

@test "likewise through scratch" {
	keeps_the_last_moments --scratch scratch
}

@test "a ring that is not full loses nothing, and one that is being overwritten can be read" {
	profile --ring-size 1M "$STEPS" launch=5 calls=100
	check '.run.notes == []'
	check_from_events
	iprof --ring-size 64K --trace-output run "$STEPS" touch=ready calls=4000000000 3>&- &
	eventually test -e ready
	for _ in {1..20}; do
		iprof -r run -t >listing 2>notes || break
	done
	kill $!
	run -1 grep "could not be read" notes
	wait $! || trace_is_under_kib 64 run
}
