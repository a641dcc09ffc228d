# A process keeps its own rows, or the run is incomplete and says why.
# shellcheck disable=SC2016,SC2030,SC2031,SC2154 # inner shells' variables; and those set by bats' run and by the helpers
load ../helpers/common
load ../helpers/traces
load ../helpers/work
load ../helpers/recording

need_root() {
	((EUID == 0)) || skip "only root can change its user"
}

@test "a process that drops root keeps its rows" {
	need_root
	drops() {
		profile "$ACTIONS" open drop-root launch=7 marks=500
		check 'commands("plain") == 7 and .marks.data.Total.call == 500 and .run.complete'
	}
	everywhere drops
	profile "$ACTIONS" drop-root marks=5
	check '.marks.data.Total.call == 5 and .run.complete'
}

@test "what it then cannot record is lost for that reason" {
	need_root
	profile "$ACTIONS" drop-root-directly marks=5
	check '.run.complete == false and .run.lost_records == 5'
	has_note_with other-user "Permission denied"
	profile --transport ctf "$ACTIONS" drop-root marks=5
	check '.marks.data.Total.call == 5 and .run.lost_records == 5 and .run.note_codes == ["other-user"]'
}

@test "so are the programs that another user starts" {
	need_root
	profile "$ACTIONS" drop-root system=true
	check '.run.complete == false and .run.note_codes == ["other-user"]'
	profile setpriv --reuid 65534 true
	has_note_with other-user "any program that it started afterwards"
}

@test "a process that changes its root directory" {
	need_namespaces
	mkdir empty
	in_empty_root() {
		unshare --map-root-user iprof -j --analysis-output tally.json "$ACTIONS" chroot=empty "$@"
	}
	in_empty_root marks=5
	check '.marks.data.Total.call == 5 and .run.complete'
	in_empty_root marks=5000
	check '.marks.data.Total.call + .run.lost_records == 5000 and .run.complete == false'
	has_note_with other-root "No such file or directory"
}

# bats test_tags=unsanitized
@test "processes with one id in different pid namespaces stay apart" {
	need_namespaces
	stay_apart() {
		profile -e --transport "$transport" sh -ec 'for options in "" --mount-proc; do for count in 1 2; do
			unshare --map-root-user -pf $options "$0" open launch=$count; done; done' "$ACTIONS"
		check '.run.processes == 4 and (.device | map(.data.plain.call) == [1, 2, 1, 2] and (map(.Process) | unique | length) == 4)'
		check '.device | map(.Process > 10000000) == [false, false, true, true]'
		check_from_events
	}
	on_each_transport stay_apart
}

@test "a loss names its error, also in a job" {
	limited=(bash -c 'ulimit -f 16; exec "$0" marks=1000' "$ACTIONS")
	profile "${limited[@]}"
	check '.marks.data.Total.call + .run.lost_records == 1000 and .run.note_codes == ["lost-counters"]'
	has_note "File too large; raise ulimit -f"
	two_ranks job "${limited[@]}"
	iprof -r job -j >tally.json
	has_note_with lost-counters "each of ranks 0-1"
}

@test "counters and events resume when a full disk has room again" {
	need_namespaces
	mkdir small
	resumes() {
		unshare --map-root-user --mount sh -ec 'mount -t tmpfs -o size=6m tmpfs small
			iprof --no-analysis --trace-output small/run "$0" open launch=1 fill=small/filler marks=2000 launch=200 \
				remove=small/filler pause=200 push=later marks=1000 launch=5 pop
			iprof -r small/run -j >tally.json
			iprof -r small/run -j --from-events >events.json
			iprof -r small/run -t >listing' "$ACTIONS"
		has_note_with lost-counters "No space left on device"
		has_note_with lost-events "No space left on device"
		for file in tally.json events.json; do
			check '(.marks.data | has("mark 1999") == false and ([.["mark \(range(2000; 3000))"].call] | add) == 1000)
				and .ranges.data.later.call == 1 and .run.complete == false' "$file"
		done
		[[ $(grep -c lttng_ust_tracer:gap listing) == 1 ]]
	}
	everywhere resumes
}

@test "stray files in a run or a job change nothing" {
	litter() {
		local file
		for file in "$@"; do
			cp -r "$file" "$file~"
			cp -r "$file" "$file.bak"
			cp -r "$file" "$file (copy)"
			cp -r "$file" "${file%/*}/#${file##*/}#"
		done
	}
	iprof --trace-output other "$ACTIONS" open launch=1 >/dev/null
	iprof --trace-output run "$ACTIONS" open launch=7 >/dev/null
	cp -r --no-preserve=mode "$TESTS/frozen/format-1/run" old
	for directory in run old; do
		iprof -r "$directory" -j >before.json
		files=("$directory"/counters/*)
		litter "${files[@]}" "$directory"/{run.json,control,counters}
		cp "${files[0]}" "${files[0]}1"
		cp other/counters/* "$directory/counters"
		echo notes | tee "$directory"/counters/{README,2024-01} >/dev/null
		mkdir "$directory/counters/1-2"
		iprof -r "$directory" -j >after.json
		diff before.json after.json
	done

	THAPI_JOBID=job THAPI_RANK=0 iprof --trace-output job "$ACTIONS" open launch=3 >/dev/null
	iprof -r job -j >before.json
	litter job/ranks/0 job/summaries/* job/job.json
	mv job/ranks/0.bak job/ranks/5.bak
	cp -r job/ranks/0 job/ranks/02
	touch job/ranks/7
	iprof -r job -j >after.json
	diff before.json after.json
	iprof -r job -j -e >tally.json
	check '.run.job.ranks == 1'
}

# bats test_tags=unsanitized
@test "no more of a file is mapped than it holds, so memory can be locked" {
	profile --transport ctf "$ACTIONS" open launch=7 marks=20000 'system=cat /proc/$PPID/maps'
	check '.marks.data.Total.call == 20000 and .run.complete'
	mappings=0
	while read -r range _ offset _ _ file; do
		((16#${range#*-} - 16#${range%-*} + 16#$offset < $(stat -c %s "$file") + $(getconf PAGESIZE)))
		((++mappings))
	done < <(grep /thapi-traces/ <<<"$output" | sed 's|/counters/\.|/counters/|')
	((mappings > 3))
	# mlockall() compares the whole address space with ulimit -l, also what is only reserved.
	profile "$ACTIONS" 'system=grep VmSize /proc/$PPID/status' marks=1 'system=grep VmSize /proc/$PPID/status'
	((${lines[1]//[!0-9]/} - ${lines[0]//[!0-9]/} < 1024))
}

# bats test_tags=unsanitized
@test "Valgrind's search for leaks ends" {
	need_command valgrind
	profile valgrind --leak-check=full "$ACTIONS" open launch=7
	check 'commands("plain") == 7 and .run.complete'
}
