# What the tests of both transports share.
# shellcheck disable=SC2154 # bats' run sets output

# The lines that traces/listing.c expects are in its listing, in order.
check_listing() {
	run -0 --separate-stderr iprof "$@" -t --analysis-output listing "$PROGRAMS/traces/listing"
	sed -n 's/^line //p' <<<"$output" >expected
	(($(wc -l <expected) > 15))
	sed 's/^[0-9:.]\{18\} - [^ ]* - vpid: [0-9]*, vtid: [0-9]* - //' listing | grep -aFxf expected | uniq >found
	diff expected found
}

# The newest run's tally is the same from its events as from its counters.
check_from_events() {
	local unordered='del(.run.notes, .run.complete) | .run.devices |= sort'
	iprof -r -j -e -k >live.json
	iprof -r -j -e -k --from-events >tally.json
	diff <(tally "$unordered" live.json | jq .) <(tally "$unordered" | jq .)
	check '.host."1" | length > 0'
}

# check_with_babeltrace TOLERANCE_NS: for the only run.
check_with_babeltrace() {
	iprof -r -t >ours
	babeltrace2 thapi-traces/* >theirs
	(($("$PYTHON" "$TESTS/helpers/compare_with_babeltrace.py" ours theirs "$1") > 50))
}

# Decodes out.pftrace into tally.json, for check.
decode_timeline() {
	[[ -n ${PERFETTO_PYTHON-} ]] || "$PYTHON" -c 'import perfetto' || skip "Python's perfetto package is not installed"
	"${PERFETTO_PYTHON:-$PYTHON}" "$TESTS/helpers/timeline_to_json.py" out.pftrace >tally.json
}
