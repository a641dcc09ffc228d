# Device memory: its counters, its track and its callers.
# shellcheck disable=SC2016,SC2154 # jq's variables; and those set by bats' run and by work.bash
load ../helpers/common
load ../helpers/work
load ../helpers/traces
load ../helpers/jobs

setup_file() {
	:
}

setup() {
	enter_test_directory
}

@test "every backend: the peak, the allocations and what was never freed" {
	counts() {
		for options in "-m minimal --no-profile" ""; do
			# shellcheck disable=SC2086 # several words, or none
			profile $options -- "$WORK" leaks
			check 'memory == [1051, 4, 1024, 2] and (.memory.devices | length == 1 and (.[0] | {memory: .} | memory) == [1051, 4, 1024, 2])'
		done
		run -0 iprof -r
		grep -E 'memory.*1\.05kB.*1\.02kB never freed' <<<"$output"
	}
	on_each_backend counts
}

@test "every backend: views, images, contexts that end and calls that fail; the events say the same" {
	own_cases() {
		scenario --transport=ctf "data/$backend" memory
		mv tally.json counted.json
		profile -r --delay 0
		[[ $(tally .memory) == "$(tally .memory counted.json)" ]]
		[[ $backend != cuda ]] || scenario data/cuda pools-and-mappings
	}
	on_each_backend own_cases
}

@test "a program that allocates nothing has no memory, nor has a run of an earlier release" {
	use_test_driver
	profile -- "$WORK" ranges
	check 'has("memory") | not'
	iprof -r "$(dirname "$(find "$TESTS/frozen" -name run.json | sort | head -1)")" -j >tally.json || [[ -s tally.json ]]
	check 'has("memory") | not'
}

@test "what was allocated before the recording is in the peak, and in no count" {
	profile --capture-range all -- "$PROGRAMS/data/cl" allocate-in-loop
	check 'memory == [2 * 1048576, 21, 0, 0]'
	profile --capture-range all -- "$PROGRAMS/data/cl" round-trip fixed
	check 'memory == [1048576, 0, 0, 0]'
}

@test "processes that run in turn do not add up to a peak, and the counters survive a kill" {
	profile -137 -- sh -c '"$0" leaks; "$0" leaks; kill -9 $$' "$WORK"
	check 'memory == [1051, 8, 2048, 4] and (.memory.devices | length == 2)'
}

# bats test_tags=threads
@test "threads that allocate at once are all counted, and a forked child starts with nothing" {
	scenario data/cl threads-and-child
}

@test "a job adds up its ranks, from summaries, from their events and from their counters" {
	job 3 "${JSON[@]}" --transport ctf -- "$WORK" leaks
	check 'memory == [3153, 12, 3072, 6] and .memory.ranks == {max: 1051, max_rank: 0} and (.memory.devices | length == 1)'
	mv tally.json live.json
	iprof -r -j --delay 0 >tally.json
	[[ $(tally .memory) == "$(tally .memory live.json)" ]]
	rm thapi-traces/*/summaries/*
	iprof -r -j >tally.json
	[[ $(tally .memory) == "$(tally .memory live.json)" ]]
}

@test "the timeline has a track of the memory in use, through either transport" {
	has_track() {
		iprof --transport "$transport" -l -- "$WORK" leaks
		decode_timeline
		check '[.[] | select(.value and (.track | tostring | contains("Used memory on"))).value] == [1, 1001, 1051, 1001, 1025, 1024]'
	}
	on_each_transport has_track
}

@test "every backend: with stacks, who allocated and who never freed" {
	[[ -e $LIBDIR/thapi/iprof_stacks.so ]] || skip "built without stacks"
	has_callers() {
		profile --call-stacks --transport=ctf -- "$WORK" leaks
		check '[.callers.memory[][] | [.call, .bytes, .not_freed]] == [[1, 1000, 1000], [1, 50, 0], [1, 24, 24], [1, 1, 0]] and
			all(.callers.memory[][]; any(.stack[]; .function == "work_allocate"))'
		mv tally.json counted.json
		profile -r --delay 0
		[[ $(tally .callers.memory) == "$(tally .callers.memory counted.json)" ]]
		run -0 iprof -r
		contains "$output" "Callers of the largest allocations"
	}
	on_each_backend has_callers
}
