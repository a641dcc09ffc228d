# Calls and callbacks that are left without returning, and forks beside other libraries' locks.
# shellcheck disable=SC2016,SC2030,SC2031,SC2154 # jq's variables; and those set by bats' run and by work.bash
load ../helpers/common
load ../helpers/traces
load ../helpers/work
load ../helpers/cases

THROWING=$SHARED/throwing.so

setup_file() {
	once "$THROWING" c++ -shared -fPIC "$HERE/throwing.cpp" -o "$THROWING"
}

leaves() {
	local leaving=$SHARED/leaving-$backend
	build_helpers
	once "$leaving" build_with_work "$leaving" "$HERE/leaving.c" "$INSIDE_WAIT" "$THROWING"
	cp "$leaving" leaving
	"$@"
}

# bats test_tags=unsanitized
@test "after a call is left by a jump, an exception or a cancellation, all that follows is recorded" {
	recovers() {
		for way in watchdog "watchdog own-stack" exception cancellation not-at-all; do
			echo "$way"
			# shellcheck disable=SC2086 # one or two words
			profile --transport ctf ./leaving $way
			launched 14
			check ".run.complete and .run.notes == [] and calls(\"$WAIT\") == $([[ $way == not-at-all ]] && echo 3 || echo 2)"
			iprof -r -j --from-events | cmp - tally.json
		done
		iprof -l ./leaving watchdog
		decode_timeline
		check "map(select(.name == \"$WAIT\"))[0].end <= map(select(.name == \"$LAUNCH\"))[0].start"
	}
	everywhere leaves recovers
}

# bats test_tags=unsanitized
@test "a call that is left unseen makes the run incomplete, and recording resumes" {
	is_noticed() {
		profile ./leaving builtin
		check "(.run.complete | not) and (.run.note_codes | index(\"call-left\")) and calls(\"$LAUNCH\") == 7"
		profile ./leaving fiber
		check "(.run.complete | not) and (.run.note_codes | index(\"call-left\")) and calls(\"$LAUNCH\") == 14"
	}
	everywhere leaves is_noticed
}

# bats test_tags=unsanitized
@test "on PoCL, commands are timed after a callback is left" {
	export OCL_ICD_VENDORS=/etc/OpenCL/vendors/pocl.icd
	compile "$HERE/leaving_callback.c" "$THROWING" -o leaving -lOpenCL
	for way in jump exception builtin; do
		profile ./leaving "$way"
		check 'commands("empty") == 5 and .run.complete and .run.notes == []'
	done
}

# forks ARGUMENTS: those of its build.
forks() {
	build_helpers
	build_with_work forker "$HERE/forker.c" "$FORK_LOCK" "$@"
	if [[ $backend == cl ]]; then
		on_each_transport forks_through
	else
		transport=ctf forks_through
	fi
}

forks_through() {
	profile --transport "$transport" --call-stacks ./forker
	check_expected
}

@test "fork beside a library that takes its own lock in a fork handler" {
	everywhere forks
}

# bats test_tags=unsanitized
@test "the tracer's fork handlers neither allocate nor free while the allocator is locked" {
	everywhere forks -DOWN_ALLOCATOR
}

# bats test_tags=unsanitized
@test "fork while LTTng's own thread allocates, as it does when other sessions come and go" {
	use_lttng || skip "built without LTTng"
	backend=cl prepare build_helpers
	build_with_work forker "$HERE/forker.c" "$FORK_LOCK" -DOWN_ALLOCATOR
	{
		for _ in 1 2 3 4; do
			iprof --transport lttng --no-analysis true
		done
		touch over
	} &>/dev/null 3>&- &
	profile --transport lttng ./forker over
	check_expected
}

# bats test_tags=unsanitized
@test "fork with a statically linked jemalloc" {
	backend=cl prepare forks -u malloc -l:libjemalloc_pic.a -lm
}

# bats test_tags=unsanitized
@test "a library's fork handler waits for a traced call before jemalloc's takes its locks" {
	compile -DLIBRARY -shared -fPIC -pthread "$HERE/early_fork_handler.c" -o libforks.so -lOpenCL
	compile -pthread "$HERE/early_fork_handler.c" -o program "$PWD/libforks.so" -u malloc -l:libjemalloc_pic.a -lm
	profile ./program
	check '.host."1".data.clRetainEvent.error == 1'
}

# bats test_tags=unsanitized
@test "jumps at any instant leave the trace whole, and forks beside dlopen do not hang" {
	compile -I"$PREFIX/include" -pthread "$HERE/interrupted.c" -o interrupted -lOpenCL -ldl
	profile --transport ctf ./interrupted jumps
	check_expected
	iprof -r -j --from-events >tally.json
	check_expected
	check '.run.complete'
	profile ./interrupted forks
}
