# Random programs, whose own counts say what each reader must find. THAPI_TEST_SEEDS sets how many.
# shellcheck disable=SC2016,SC2030,SC2031,SC2154 # jq's variables; and those set by bats' run and by work.bash
load ../helpers/common
load ../helpers/work
load ../helpers/cases

LAUNCHES='(NDRange|Launch)Kernel'
WAITS='(Finish|(Stream|Queue)Synchronize)'

# is_between LEAST FOUND MOST: only calls that the kill interrupted are in doubt.
is_between() {
	(($1 <= $2 && $2 <= $3)) || contains "$2" "from $1 to $3"
}

# agrees PATTERN BEGUN RETURNED [LEFT]: a call that was left has an entry and nothing else.
agrees() {
	local count="[.host.\"1\".data // {} | to_entries[] | select(.key | test(\"$1\")).value.call] | add // 0"
	local entries exits
	entries=$(grep -cE "${1}_entry" listing || true) exits=$(grep -cE "${1}_exit" listing || true)
	is_between "$3" "$(tally "$count")" "$2"
	is_between "$3" "$exits" "$entries"
	is_between "$3" "$exits" "$2"
	is_between "$exits" "$entries" $(($2 + ${4:-0}))
	[[ $(tally "$count" events.json) == "$exits" ]]
}

holds_for() {
	local launches_begun launches_returned waits_begun waits_returned waits_left serial=()
	echo "seed $1"
	[[ $backend != ze ]] || serial=(serial)
	rm -rf run
	run timeout -s KILL 60 iprof -j --analysis-output tally.json --transport ctf --trace-output run ./random "$1" "${serial[@]}"
	((status == 0 || status == 134 || status == 137))
	read -r launches_begun launches_returned waits_begun waits_returned waits_left _ < <(od -An -tu8 -w48 counts)
	((status || (launches_begun == launches_returned && waits_begun == waits_returned)))
	((status == 0 || $1 % 3))
	iprof -r run -j | cmp - tally.json
	iprof -r run -j --from-events >events.json
	babeltrace2 ./run >listing
	agrees "$LAUNCHES" "$launches_begun" "$launches_returned"
	agrees "$WAITS" "$waits_begun" "$waits_returned" "$waits_left"
	is_between "$launches_returned" "$(tally 'commands("Total") + .run.untimed_commands')" "$launches_begun"
	((status)) || check '.run.complete and .run.untimed_commands == 0'
	((status)) || cmp tally.json events.json
	check ".run.complete == ($status == 0) and .run.lost_records == 0"
}

holds() {
	local seed
	build_helpers
	build_with_work random "$HERE/random.c" "$INSIDE_WAIT" "$FORK_LOCK" -L"$LIBDIR" -Wl,-rpath,"$LIBDIR" -lThapi
	for ((seed = 1; seed <= ${THAPI_TEST_SEEDS:-9}; seed++)); do
		holds_for "$seed"
	done
}

# bats test_tags=threads
@test "the live tally, a replay, the events and babeltrace2 agree with the program" {
	everywhere holds
}
