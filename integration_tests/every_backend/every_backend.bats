# The ways of loading, leaving and naming that each backend must handle. OpenCL's own files go further.
# shellcheck disable=SC2016,SC2030,SC2031,SC2154 # jq's variables; and those set by bats' run and by work.bash
load ../helpers/common
load ../helpers/traces
load ../helpers/work
load ../helpers/cases

# bats test_tags=unsanitized
@test "a runtime that is opened by soname, path, RPATH or as a renamed copy, probed, closed and opened again" {
	build_c "$HERE/opener.c" -o opener -ldl -Wl,-rpath,"$PWD/wheel"
	opens() {
		mkdir -p wheel
		cp "$RUNTIME" "wheel/lib$backend-1a2b.so"
		ln -sf "$RUNTIME" "wheel/lib$backend.so"
		for file in "${RUNTIME##*/}" "$RUNTIME" "lib$backend.so" "lib$backend-1a2b.so"; do
			same_as_untraced ./opener runtime "$file" "$START"
			check "calls(\"$START\") == 3"
		done
	}
	everywhere opens
}

@test "a plugin has the tally of the linked program" {
	copy_opener
	as_plugin() {
		build_with_work "$backend.so" -shared -fPIC "$HERE/cases.c"
		profile "$CASES" plain
		mv tally.json linked.json
		profile ./opener plugin "./$backend.so" plain
		launched 7
		[[ $(tally counts) == "$(tally counts linked.json)" ]]
	}
	everywhere as_plugin
}

@test "the program's own preload with RTLD_NEXT, and AddressSanitizer" {
	with_others() {
		build gcc -shared -fPIC -DFUNCTION="$WAIT" "$HERE/interposer.c" -o interposer.so -ldl
		LD_PRELOAD=$PWD/interposer.so profile "$CASES" plain
		contains "$output" interposed
		check "calls(\"$WAIT\") == 1"
		build_with_work sanitized -fsanitize=address "$HERE/cases.c"
		ASAN_OPTIONS=detect_leaks=0 profile ./sanitized plain
		launched 7
	}
	everywhere with_others
}

@test "calls from a constructor, an exit handler and a destructor" {
	early_and_late() {
		export TEST_EARLY_AND_LATE=1
		if [[ $backend == cuda ]]; then
			# The driver has shut down by then.
			run -99 "$CASES" at-exit
			profile -99 "$CASES" at-exit
			check '.host."1".data.cuLaunchKernel | [.call, .error] == [6, 1]'
			return
		fi
		profile "$CASES" at-exit

		check "calls(\"$LAUNCH\") == 7 and commands(\"plain\") + .run.untimed_commands == 7 and commands(\"plain\") >= 5"
	}
	everywhere early_and_late
}

@test "_exit, abort, SIGSEGV and SIGKILL, and the call that it died in" {
	dies() {
		for way in 0:exit 134:abort 139:segv 137:kill; do
			profile "-${way%:*}" "$CASES" dies "${way#*:}"
			launched 7
		done
		build gcc -shared -fPIC -DFUNCTION="$WAIT" "$HERE/interposer.c" -o interposer.so -ldl
		TEST_DIES_INSIDE=1 LD_PRELOAD=$PWD/interposer.so profile -137 "$CASES" plain
		has_note "was in $WAIT"
	}
	everywhere dies
}

@test "system and exec; closing every descriptor and changing directory" {
	starts_others() {
		TEST_PROGRAM=$CASES profile "$CASES" execs
		launched 21
		check '.run.processes == 2'
		profile --transport ctf "$CASES" closes-descriptors
		launched 7
		check_from_events
	}
	everywhere starts_others
}

# bats test_tags=threads
@test "two thousand threads on a small stack" {
	short_threads() {
		profile "$CASES" short-threads "$(($(getconf PTHREAD_STACK_MIN) * (1 + 15 * $(sanitizers | wc -l))))"
		launched 2000
		(($(du -sk thapi-traces | cut -f1) < 1024 && $(find thapi-traces -type f | wc -l) == 3))
	}
	everywhere short_threads
}

@test "ulimit -f: the program runs on, and the loss is counted" {
	hits_the_limit() {
		run -0 iprof --no-analysis "$CASES" file-size-limit
		iprof -r -j >tally.json
		launched 7
		check '.run.lost_records > 5000 and .run.complete == false'
	}
	everywhere hits_the_limit
}

@test "a full disk: likewise" {
	need_namespaces
	mkdir small
	fills_the_disk() {
		unshare --map-root-user --mount sh -ec 'mount -t tmpfs -o size=3m tmpfs small
			iprof --no-analysis --trace-output small/run sh -c "\"$0\" fills-the-disk && rm small/filler"
			iprof -r small/run -j >tally.json' "$CASES"
		launched 7
		check '.run.lost_records > 5000 and .run.complete == false'
	}
	everywhere fills_the_disk
}

@test "a child that is left running, with a ring" {
	outlives_iprof() {
		rm -f go
		mkfifo go
		profile --ring-size 64K sh -c '(cat go && "$0" short-threads 262144) >/dev/null 2>&1 3>&- &' "$CASES"
		has_note "still running"
		echo >go
		eventually replay_has 2000
	}
	replay_has() {
		iprof -r -j >tally.json && launched "$1" && check '.run.complete'
	}
	everywhere outlives_iprof
}

# bats test_tags=unsanitized
@test "a million launch shapes take bounded space" {
	has_shapes() {
		TEST_ZE_INSTANT=1 profile -k "$CASES" shapes
		check '.device.data | .Total.call == 1000000 and length == 8192 + 2'
		(($(du -sk thapi-traces | cut -f1) < 4096))
	}
	everywhere has_shapes
}

@test "a device clock that falls behind the host's: exact durations, and nothing before its submission" {
	drifts() {
		TEST_ZE_DRIFT=-0.01 profile -l "$CASES" pauses
		check '.device.data.plain | .call == 30 and .max - .min <= .max / 50'
		decode_timeline
		check '(map(select(.from != []) | {key: .from[0], value: .start}) | from_entries) as $submitted |
			map(select(.name == "plain")) | length == 30 and all(.start - $submitted[.to[0]] | . >= 0 and . < 50e6)'
	}
	everywhere drifts
}

@test "kernels with awkward names, and long ones that differ at the end" {
	long=$(printf 'a%.0s' {1..10000})
	printf '%s\n' '#define WORK_KERNEL_NAMES "Total", "=a\"b,<script>\033[31m\xc2\x9b\xff", "@x"' >odd.h
	echo "#define WORK_KERNEL_NAMES \"${long}1\", \"${long}2\", \"${long}3\"" >long.h
	stay_text() {
		WORK_NAMES=odd.h build_with_work odd "$HERE/cases.c"
		profile -l --call-stacks ./odd each-kernel
		check '.device.data | keys == ["=a\"b,<script>\u001b[31m\u009b\\xff", "@x", "Total", "_Total"]'
		iprof -r -t >shown
		iprof -r -e >>shown
		iprof -r --csv --flamegraph out.svg >tally.csv
		iprof -r --flamegraph out.folded >>shown
		run -1 grep -P '[\x00-\x08\x0b-\x1f\x{80}-\x{9f}]' shown tally.csv out.svg out.folded
		"$PYTHON" -c '
import csv, xml.etree.ElementTree as tree
assert sum(each.tag.endswith("script") for each in tree.parse("out.svg").iter()) == 1
assert not any(cell[:1] in tuple("=+-@") for row in csv.reader(open("tally.csv")) for cell in row)'
		decode_timeline
		check 'map(select(.name | startswith("=a"))) | length == 1'

		rm named-*.o
		WORK_NAMES=long.h build_with_work long "$HERE/cases.c"
		rm named-*.o
		profile ./long each-kernel
		check '[.device.data | keys[] | select(length == 10001)[-1:]] == ["1", "2", "3"]'
	}
	[[ -e $LIBDIR/thapi/iprof_stacks.so ]] || skip "built without libunwind and elfutils"
	everywhere stay_text
}

@test "among many busy queues, what a wait has waited for survives SIGKILL" {
	keeps() {
		OCL_ICD_VENDORS=/etc/OpenCL/vendors/pocl.icd profile -137 "$CASES" dies-among-busy-queues
		check 'commands("plain") == 7 and .run.untimed_commands == 200'
	}
	everywhere keeps
}
