# Recording on a node's own disk.
# shellcheck disable=SC2016,SC2030,SC2031,SC2154 # inner shells' variables; and those set by bats' run
load ../helpers/common
load ../helpers/traces
load ../helpers/work
load ../helpers/jobs

replay_has_calls() {
	iprof -r run -j "${@:2}" >tally.json && check "calls(\"clFinish\") == $1"
}

scratch_is_under_mib() {
	(($(du -sm scratch | cut -f1) < $1))
}

@test "on a shared file system nothing is mapped or locked, and scratch is removed" {
	build gcc -shared -fPIC "$HERE/as_nfs.c" -o as_nfs.so
	mkdir nfs local
	THAPI_HOME=$PWD/nfs TMPDIR=$PWD/local LD_PRELOAD=$PWD/as_nfs.so \
		iprof -l "${JSON[@]}" "$STEPS" calls=5 touch=ready await=go 3>&- &
	eventually test -e ready
	for process in $! $(pgrep -P $!); do
		cat "/proc/$process/maps"
		# One may be closed meanwhile.
		cat "/proc/$process/fdinfo"/* || true
	done >seen
	touch go
	wait $!
	grep -q " rw-s .*$PWD/local/thapi-.*/counters/" seen
	run ! grep -e "$PWD/nfs" -e '^lock:' seen
	check 'calls("clFinish") == 5 and .run.complete'
	rmdir local
}

@test "packets and counters move while the program runs" {
	iprof --no-analysis --scratch scratch --trace-output run "$STEPS" calls=2000000 touch=ready await=go calls=1 3>&- &
	eventually test -e ready
	eventually scratch_is_under_mib 12
	eventually replay_has_calls 2000000
	has_note "1 traced process is still running"
	eventually replay_has_calls 2000000 --from-events
	(($(du -sm run | cut -f1) > 50))
	touch go
	wait $!
	replay_has_calls 2000001 --from-events
	check .run.complete
	rmdir scratch
}

@test "the moved trace is whole, through each transport" {
	is_whole() {
		profile --transport "$transport" --scratch scratch "$STEPS" launch=100 calls=3000
		check 'commands("plain") == 100 and .run.complete'
		check_from_events
		[[ $(babeltrace2 thapi-traces | grep -c clFinish_entry) == 3000 ]]
		rmdir scratch
	}
	on_each_transport is_whole
}

@test "it goes on after iprof is killed, and for a process that is left running" {
	iprof --scratch scratch --trace-output run "$STEPS" calls=1 touch=ready await=go calls=2 3>&- &
	eventually test -e ready
	kill -KILL $!
	touch go
	eventually rmdir scratch
	replay_has_calls 3

	rm -r run go
	iprof --scratch scratch --trace-output run sh -c '"$0" await=go calls=4 &' "$STEPS" 3>&-
	touch go
	eventually rmdir scratch
	replay_has_calls 4
}

@test "it is there before the program, which may kill iprof at once" {
	for _ in {1..5}; do
		rm -rf run
		run -137 iprof --scratch scratch --trace-output run sh -c 'kill -KILL $PPID; exec "$0" calls=2' "$STEPS" 3>&-
		eventually rmdir scratch
		replay_has_calls 2
	done
}

@test "what the run's disk has no room for stays in scratch, and iprof says where" {
	need_namespaces
	mkdir small
	run -1 unshare --map-root-user --mount sh -c 'mount -t tmpfs -o size=2m tmpfs small && "$@"
		status=$?; cp -r small/run moved; exit $status' sh \
		iprof --no-analysis --scratch scratch --trace-output small/run "$STEPS" calls=200000
	contains "$output" "No space left on device; the rest is in '$(echo "$PWD"/scratch/*)'"
	cp -r scratch/*/. moved
	iprof -r moved -j --from-events >tally.json
	check 'calls("clFinish") == 200000'
	iprof -r moved -j >tally.json
	check 'calls("clFinish") == 200000'
}

@test "a scratch that cannot be made, and a program that cannot start, leave nothing" {
	touch file
	refuses 2 "--scratch: cannot create a directory in 'file/x'" --scratch file/x touch started
	printf '#!/no/such\n' >script
	chmod +x script
	refuses 127 "its interpreter does not exist" --scratch scratch ./script
	rmdir scratch
}

@test "a worker that sets its title keeps its scratch, before its first call too, or if /proc hides it" {
	build_with_work retitled "$HERE/retitled.c"
	for hidden in '' hidden; do
		rm -rf run go
		iprof "${JSON[@]}" --scratch scratch --trace-output run ./retitled $hidden 3>&-
		has_note "still running"
		[[ -e $(echo scratch/*/control) ]]
		iprof -r run -j >tally.json
		[[ -z $hidden ]] || has_note "Incomplete: this copy was made while a process still recorded in '$PWD/scratch/"
		touch go
		eventually rmdir scratch
		replay_has_calls 1000
		check .run.complete
	done
}

@test "a loss of the mover stays with the run, whose tally is whole" {
	need_namespaces
	mkdir small
	unshare --map-root-user --mount sh -c 'mount -t tmpfs -o size=2m tmpfs small
		iprof --no-analysis --scratch scratch --trace-output small/run "$0" calls=200000
		iprof -r small/run -j >tally.json' "$STEPS"
	check 'calls("clFinish") == 200000 and .run.complete == false'
	has_note "Incomplete: cannot move the run to '$PWD/small/run': No space left on device; the rest is in"
}

@test "a mover that is killed or stopped loses nothing" {
	for signal in KILL STOP; do
		profile --transport ctf --scratch scratch sh -c '"$0" calls=3000; pkill "-$1" -xP $PPID thapi-mover' "$STEPS" "$signal"
		check 'calls("clFinish") == 3000 and .run.complete'
		check_from_events
		rmdir scratch
	done
}

# bats test_tags=unsanitized
@test "a file system that cannot be mapped gets scratch by itself" {
	build gcc -shared -fPIC "$HERE/odd_disks.c" -o odd_disks.so -ldl
	mkdir unmappable
	export LD_PRELOAD=$PWD/odd_disks.so
	export THAPI_HOME=$PWD/unmappable TMPDIR=$PWD/unmappable
	profile --transport ctf "$STEPS" calls=5
	check 'calls("clFinish") == 5 and .run.complete'
	check_from_events
	THAPI_HOME=$PWD refuses 2 "the files in 'unmappable' cannot be mapped: No such device" --scratch unmappable touch started
}

# bats test_tags=unsanitized
@test "a file system that stalls is given up, sooner on an interrupt, and the tally comes from scratch" {
	build gcc -shared -fPIC "$HERE/odd_disks.c" -o odd_disks.so -ldl
	for name in patient interrupted; do
		env --default-signal LD_PRELOAD="$PWD/odd_disks.so" iprof -j --analysis-output "$name.json" \
			--scratch scratch --trace-output "stalling/$name" "$STEPS" calls=5 3>&- &
		runs+=($!)
	done
	eventually eval '(($(cat scratch/*/run.json | grep -c exit_status) == 2))'
	kill -TERM "${runs[1]}"
	for run in "${runs[@]}"; do
		wait "$run" || (($? == 1))
	done
	check 'calls("clFinish") == 5 and (.run.notes[0] | test("Incomplete: .*copying made no progress for 10 s"))' patient.json
	check 'calls("clFinish") == 5 and (.run.notes[0] | test("Incomplete: .*when iprof was interrupted"))' interrupted.json
	touch released
	eventually rmdir scratch
	iprof -r stalling/patient -j >tally.json
	check 'calls("clFinish") == 5 and .run.complete'
}
