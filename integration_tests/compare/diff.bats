# --diff: against a run, a job, a run of format 1 and a saved tally.
# shellcheck disable=SC2016,SC2154 # jq's variables; and those set by bats' run and by the helpers
load ../helpers/common
load ../helpers/work
load ../helpers/recording

# record NAME ARGUMENTS: keeps the run in NAME, and its tally in NAME.json.
record() {
	iprof --trace-output "$1" -j --metadata --analysis-output "$1.json" "${@:2}" 2>/dev/null
}

# Prints the cells of a row of the text, without their blanks.
row() {
	grep -E "^ *$1 \|" <<<"$output" | sed -E 's/ *\| */|/g; s/^ *//'
}

@test "rows that changed, came and went, with the largest change first (test driver)" {
	record base "$ACTIONS" open launch=5 push=old pop mark=step mark=step
	run -0 --separate-stderr iprof --diff base "$ACTIONS" open launch=8 fail=2 push=slow pause=200 pop push=quick pop mark=step
	[[ $(row "Device commands") == "Device commands|5|8|+3|+60.00%|" && $(row step) == "step|2|1|" ]]
	[[ $(row plain) == plain*"|5|8|" && $(row old) == old*"|1||gone" && $(row slow) == "slow||"*"||1|new" ]]
	[[ $(sed -n '/^Ranges/,/Total/p' <<<"$output" | sed -n 4p) == *" slow |"* ]]
	contains "$output" "Note: the runs differ in their command: the base has '$ACTIONS open launch=5"
	[[ $output != *Average* ]]

	run -0 iprof -r --diff base --top 1
	[[ $(row '\(2 others\)') == *"|1|1|" && -n $(row slow) && -z $(row old) ]]

	jq '.ranges.data.old += {call: 9, time: 9} | .ranges.data.quick = {call: 1, time: 1, max: 1e12}' base.json >other.json
	for order in "time slow" "calls old" "max quick" "name old"; do
		run -0 iprof -r --diff other.json --sort "${order% *}" --top 1
		[[ $(sed -n '/^Ranges/,/Total/p' <<<"$output" | sed -n 4p) == *" ${order#* } |"* ]]
	done

	iprof -r --diff base -j >tally.json
	check '.diff | .device.data.plain.call == [5, 8] and .ranges.data.old.call == [1, null] and .ranges.data.slow.time[0] == null
		and .marks.data.step == {call: [2, 1]} and .host."1".data.Total.error == [0, 2] and .run.note_codes == ["other-command"]'
	check '.diff.device.data.plain.time[1] == .device.data.plain.time and .diff.run.wall_time[1] == .run.wall_time'
	run -0 --separate-stderr iprof -r --diff base --csv
	[[ ${lines[0]} == section,level,name,base_calls,calls,base_total,total,unit,change ]]
	grep -E '^ranges,,old,1,0,[0-9]+,0,ns,gone$' <<<"$output"
}

@test "a saved tally gives the diff that its run gives, however it was saved" {
	use_real_driver
	record base "$WORK" mixed
	record this sh -c "$WORK ranges && $WORK leaks"
	diff_with() {
		iprof -r this -j --diff "$1" 2>/dev/null | jq -cS ".diff | ${2:-.}"
	}
	expected=$(diff_with base)
	[[ $(diff_with base .memory.peak) == "$(jq -sc 'map(.memory.peak // 0)' base.json this.json)" ]]
	[[ $(diff_with base.json) == "$expected" && $(diff_with <(cat base.json)) == "$expected" ]]
	{ printf '\xef\xbb\xbf' && jq -S . base.json | sed 's/$/\r/'; } >from-windows.json
	{ printf 'step 1\n{"loss": 3}\ndone {"ok' && cat base.json && echo "THAPI: more"; } >with-output.json
	sed -E 's/("call": [0-9]+)/\1.0/g' base.json >floats.json
	for file in from-windows with-output floats; do
		[[ $(diff_with "$file.json") == "$expected" ]]
	done

	totals='[.host."1", .device, .traffic."1" | .data | map_values([.call, .time, .max])]'
	for option in -e -k; do
		iprof -r base -j "$option" >split.json
		[[ $(diff_with split.json "$totals") == "$(diff_with base "$totals")" ]]
	done
	[[ $(diff_with split.json .run.note_codes) == '["no-metadata"]' ]]
	iprof -r this -k -j --diff split.json >tally.json
	check '.diff.device.data | keys | any(startswith("plain[{"))'
}

@test "a change in time is marked if the calls' own spread could explain it (test driver)" {
	record run "$ACTIONS" open launch=100
	# The base's calls take 1 ms on average; the run's are scripted to take far less.
	with_spread() {
		jq ".device.data.plain |= {call, time: 1e8} + $1" run.json >base.json
		run -0 --separate-stderr iprof -r run --diff base.json
	}
	with_spread '{min: 9e5, max: 11e5}'
	[[ $(row plain) == *"|100|100|" ]]
	with_spread '{min: 1, max: 5e7, stddev: 1e5}'
	[[ $(row plain) == *"|100|100|" ]]
	with_spread '{min: 1, max: 5e7, stddev: 5e6, median: 5e5, p95: 6e5}'
	[[ $(row plain) == *"|100|100|" ]]
	with_spread '{min: 1, max: 5e7, stddev: 5e6, call: 104}'
	[[ $(row plain) == *"|104|100|time within noise" ]]
	with_spread '{min: 1, max: 5e7}'
	[[ $(row plain) == *"|100|100|within noise" ]]
	with_spread '{min: 1, max: 5e7, stddev: 5e6}'
	[[ $(row plain) == *"|100|100|within noise" && $(row "Device time") == *"|within noise" ]]
	contains "$output" " unchanged) |"
	iprof -r run --diff base.json -j >tally.json
	check '[.diff | .. | objects | select(.noise)] | length == 1'

	jq '.host."1".data.clFinish.time += 5000' run.json >base.json
	run -0 iprof -r run --diff base.json
	[[ $(row clFinish) == *"|-5.00us|"*"|1|1|one call" ]]
}

@test "it says when the runs differ in scope, completeness or ranks, and compares jobs (test driver)" {
	record base "$ACTIONS" open launch=2
	profile --diff base --kernels 'p*' "$ACTIONS" open launch=2
	check '.diff.run.note_codes == ["other-scope"]'
	contains "$stderr" "the base has none, and this run has '--kernels"
	profile -137 --diff base.json "$ACTIONS" open launch=2 'system=kill -KILL $PPID'
	check '.diff.run | .complete == [true, false] and .note_codes == ["incomplete-run", "other-exit-status", "other-command"]'
	contains "$(iprof -r base --diff base)" "the base is this same run"

	job 2 --trace-output two -j --analysis-output two.json "$ACTIONS" open launch=@
	for base in two two.json; do
		JOB=$base job 3 "${JSON[@]}" --diff "$base" "$ACTIONS" open launch=@
		check '.diff | .device.data.plain.call == [3, 6] and .device.data.plain.ranks.max_rank[0] != null and
			.run.job.ranks == [2, 3] and .run.note_codes[0] == "other-ranks"'
	done
}

@test "a replay's filters apply to a base that has a trace" {
	use_real_driver
	record base --transport ctf "$WORK" mixed
	record this --transport ctf "$WORK" mixed
	iprof -r this --diff base --kernels plain --transfers none -j >tally.json
	check '.diff | .device.data.Total.call == [40, 40] and .run.note_codes == []'
	iprof -r this --diff base.json --kernels plain -j >tally.json
	check '.diff.run.note_codes == ["other-scope"]'
}

@test "runs and tallies of format 1 can be either side" {
	frozen=$TESTS/frozen
	iprof -r "$frozen/format-1/run" --diff "$frozen/format-1/tally.json" -j >tally.json
	check '[.diff.host, .diff.device, .diff.traffic | .. | arrays] | length > 20 and all(.[0] == .[1])'
	for name in format-1 format-1-job format-2; do
		iprof -r "$frozen/$name/run" -j >base.json
		iprof -r "$frozen/format-1-ctf/run" --diff "$frozen/$name/run" -j >tally.json
		[[ $(tally '.diff.device.data.Total.time[0]') == "$(tally .device.data.Total.time base.json)" ]]
	done
}

@test "a base that is no run and no tally is refused before the program starts (test driver)" {
	record run "$ACTIONS" open launch=1
	iprof -r run --csv >tally.csv
	cat run.json run.json >two.json
	head -c 200 run.json >cut.json
	jq '.device.data.plain.time = "1 ms"' run.json >text.json
	jq 'del(.device.data.plain.call)' run.json >lacking.json
	touch empty.json
	mkdir folder
	while IFS='|' read -r base part; do
		refuses 2 "$part" --diff "$base" touch started
	done <<-'EOF'
		missing|cannot read 'missing': No such file or directory
		folder|folder
		empty.json|it is empty
		tally.csv|'tally.csv' is neither a run nor a tally saved with -j: line 1
		cut.json|saved with -j: line 1
		two.json|it holds more than one tally
		run/run.json|lacks the 'run' of a tally
		text.json|'time' in the device row 'plain' is no number
		lacking.json|'call' in the device row 'plain' is missing
		/dev/zero|it is larger than 32 MiB
	EOF
	for option in --analysis-output --html; do
		refuses 2 "is the base of --diff" --diff run.json "$option" ./run.json touch started
	done
	iprof -r run --diff run.json -j --analysis-output run.json
	refuses 2 "--no-analysis prints no report" --no-analysis --diff run touch started
}
