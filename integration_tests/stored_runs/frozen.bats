# Stored runs with what format 2 has gained since its first release. docs/format.md says what each holds.
load ../helpers/common
load ../helpers/explain

# replays_as_before NAME: copies that run to ./run. JSON may gain keys.
replays_as_before() {
	local frozen=$TESTS/frozen/$1
	cp -r --no-preserve=mode "$frozen/run" run
	diff "$frozen/tally.csv" <(iprof -r run --csv --statistics)
	diff "$frozen/listing.txt" <(TZ=UTC iprof -r run -t)
	profile -r run
	# shellcheck disable=SC2016 # jq's variables
	jq -e --slurpfile old "$frozen/tally.json" \
		'. as $new | $old[0] | all(paths(type != "object" and type != "array") as $path | getpath($path) == ($new | getpath($path)); .)' tally.json
	check '.run.complete and .run.notes == []'
}

@test "a stored run of Python keeps its stacks, samples, histograms, memory, hashes and counters" {
	replays_as_before format-2-python
	check 'commands("twice") == 40 and .energy.total == 4.5'
	check '.callers.device.twice[0].stack | any([.function, .library, .line] == ["step", "(Python)", 14])'
	profile -r run --explain
	explained 'finding("round-trip") | .where == "steps.py:12" and (.text | startswith("7 uploads"))'
	iprof -r run --flamegraph out.svg
	grep -q 'steps.py' out.svg
}

@test "a stored job of MPI and Kokkos keeps its messages, collectives, labels and counters" {
	replays_as_before format-2-mpi
	check '.host."3".data.MPI_Send.call == 6 and .ranges.data.step.call == 6 and .energy.total == 6'
	mv tally.json from_summary.json
	rm -r run/summaries
	profile -r run
	diff <(tally . from_summary.json) <(tally .)
	profile -r run --explain
	explained 'finding("late-sender").subject == "parallel_for:fill" and finding("late-rank").subject == "parallel_reduce:sum"'
}
