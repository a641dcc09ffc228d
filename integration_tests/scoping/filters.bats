# --kernels, --exclude-kernels, --transfers and --min-transfer.
# shellcheck disable=SC2030,SC2031,SC2154 # set by bats' run, and by work.bash
load ../helpers/common
load ../helpers/traces
load ../helpers/work

KEPT='[(.device.data // {} | del(.Total) | map_values(.call)), (.traffic."1".data // {} | map_values([.call, .time]))]'

# keeps KERNELS TRANSFERS BYTES OPTIONS: while recording, and on replay of the whole trace in ./whole.
keeps() {
	profile "${@:4}" "$WORK" mixed
	check "commands(\"Total\") == $1 + $2 and traffic(\"Total\")[:2] == [$2, $3]"
	check '.run.untimed_commands == 0 and .run.notes == []'
	iprof -r whole -j >whole.json
	[[ $(tally '.host."1".data | map_values(.call)') == "$(tally '.host."1".data | map_values(.call)' whole.json)" ]]
	iprof -r whole -j "${@:4}" >replayed.json
	[[ $(tally "$KEPT") == "$(tally "$KEPT" replayed.json)" ]]
	check '.run.notes == [] and .run.devices[0].busy_time <= .device.data.Total.time + 0' replayed.json
}

record_whole() {
	rm -rf whole
	iprof --no-analysis --trace-output whole "$@" "$WORK" mixed
}

by_name() {
	record_whole
	keeps 10 5 3398 --kernels saxpy
	check "commands(\"$SAXPY\") == 10"
	keeps 60 5 3398 --kernels 'ns::scale<int, float>, pla?n'
	keeps 10 5 3398 --kernels "$SAXPY"
	keeps 20 5 3398 --kernels '*float*' --exclude-kernels 'sax*'
	keeps 40 5 3398 --exclude-kernels saxpy --exclude-kernels "$SCALE"
}

@test "kernels, by their demangled names" {
	on_each_backend by_name
}

by_transfer() {
	record_whole
	keeps 70 2 2010 --transfers h2d
	keeps 70 3 1388 --transfers 'D2H, d2d,other'
	keeps 70 0 0 --transfers none
	keeps 70 2 3024 --min-transfer 1K
	keeps 70 1 2000 --min-transfer 0.3kB --transfers h2d
}

@test "transfers, by direction and size" {
	on_each_backend by_transfer
}

in_every_report() {
	local filters=(--kernels saxpy --transfers h2d)
	profile --transport "$transport" "${filters[@]}" "$WORK" mixed
	check_from_events
	record_whole --transport "$transport"
	for source in "" "whole ${filters[*]}"; do
		# shellcheck disable=SC2086 # several words
		iprof -r $source -t -l >listing
		[[ $(grep -c 'device:command' listing) == 12 && $(grep -c 'device:submit' listing) == 12 ]]
		[[ $(grep -c 'device:traffic' listing) == 2 ]]
		decode_timeline
		check 'map(select(.track | test("Queue"))) | length == 12 and all(.name == "saxpy(float*, int)" or .args.direction == "h2d")'
	done
}

@test "the listing and the timeline, on both transports" {
	on_each_transport on_each_backend in_every_report
}

spares_events() {
	[[ $backend == cuda ]] || return 0
	profile "$WORK" mixed
	contains "$output" "events recorded: 150"
	# Beside the kept ones: each kernel's first launch, and the 2D copy, which are judged after the call.
	profile --kernels saxpy --transfers none "$WORK" mixed
	contains "$output" "events recorded: $((2 * (10 + 2 + 1)))"
}

@test "what is filtered out gets no events" {
	[[ -x $PROGRAMS/work/cuda ]] || skip "built without CUDA"
	on_each_backend spares_events
}

with_cupti() {
	[[ $backend == cuda ]] || return 0
	profile --cuda-timing cupti --kernels saxpy --transfers h2d "$WORK" mixed
	check 'commands("Total") == 12 and .run.untimed_commands == 0 and .run.notes == []'
	profile --transport ctf --cuda-timing cupti --kernels side --transfers none "$PROGRAMS/cuda/streams" graph
	check '(.device.data | map_values(.call)) == {side: 100, Total: 100} and .run.untimed_commands == 0'
	check_from_events
}

@test "with CUPTI each kernel of a graph is judged" {
	[[ -e $DRIVERS/cupti.so ]] || skip "built without CUPTI's headers"
	for name in libcupti.so{,.12,.13}; do
		ln -s "$DRIVERS/cupti.so" "$name"
	done
	LD_LIBRARY_PATH=$PWD on_each_backend with_cupti
}

@test "a filter that matched nothing says so" {
	filters=(--kernels 'saxpy,typo*' --exclude-kernels absent --min-transfer 1M)
	record_whole
	profile "${filters[@]}" "$WORK" mixed
	cp tally.json live.json
	iprof -r whole -j "${filters[@]}" >tally.json
	[[ $(tally .run.notes) == "$(tally .run.notes live.json)" ]]
	check '.run.notes | length == 3'
	has_note "--kernels 'typo*' matched no kernel"
	has_note "--exclude-kernels 'absent' matched no kernel"
	has_note "--min-transfer matched no transfer"
	contains "$(iprof -r --metadata)" "Scope:         --kernels 'saxpy,typo*' --exclude-kernels 'absent' --min-transfer '1M'"
}

@test "a trace from before events had a kind is filtered too" {
	iprof -r "$TESTS/frozen/format-1-ctf/run" -j >whole.json
	iprof -r "$TESTS/frozen/format-1-ctf/run" -j --exclude-kernels '*' >tally.json
	check 'commands("Total") == 3' whole.json
	check 'commands("Total") == 0 and .run.untimed_commands == 0'
}

@test "bad values, and a replay without a trace" {
	refuses 2 "not 'up'" --transfers h2d,up true
	refuses 2 "none alone" --transfers none,h2d true
	refuses 2 "--min-transfer needs a size" --min-transfer 12Q true
	refuses 2 "--min-transfer needs a size" --min-transfer -1 true
	refuses 2 "too large" --min-transfer 99999999T true
	refuses 2 "--kernels needs a name" --kernels ' , ' true
	refuses 2 "up to 63 globs" --kernels "$(seq -s, 64)" true
	refuses 2 "none to filter" --no-profile --kernels a true
	iprof --trace-output run true
	refuses 2 "--kernels needs a trace" -r run --kernels a
}
