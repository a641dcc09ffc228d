# --explain. unit_tests/explain.c has the exact answers; here the delays are wide, since the machine may be busy.
# shellcheck disable=SC2016,SC2154 # jq's variables; and those set by bats' run and by work.bash
load ../helpers/common
load ../helpers/work
load ../helpers/explain

WASTE=$PROGRAMS/explain/waste

# Its binary takes PoCL a second to make.
prepare_waste() {
	once "$SHARED/waste.bin" env -C "$SHARED" "$WASTE" nothing
	cp "$SHARED/waste.bin" .
}

# without_finding CONDITION ARGUMENTS: no finding meets the condition. On a busy machine any build or first launch
# can be held up for 2% of a short run, so this has several tries.
without_finding() {
	for _ in {1..8}; do
		explain -- "$WASTE" "${@:2}"
		[[ $(tally "any(.explanation.findings[]; $1)") == true ]] || break
	done
	explained "any(.explanation.findings[]; $1) | not"
}

# with_and_without RULE SUBJECT TEXT [CONDITION]: the example gets the finding, and its fixed form does not; or none that meets the condition.
with_and_without() {
	prepare_waste
	explain -- "$WASTE" "$1"
	explained "finding(\"$1\") | .subject == \"$2\" and (.text | contains(\"$3\"))"
	without_finding "${4:-.rule == \"$1\"}" "$1" fixed
}

# Sets $PLANTED for $backend.
build_planted() {
	PLANTED=$SHARED/planted-${backend:-cl}
	once "$PLANTED" build_with_work "$PLANTED" -g -O0 "$TESTS/explain/planted.c"
}

@test "small-transfers, with and without" {
	with_and_without small-transfers clEnqueueWriteBuffer "20000 transfers by clEnqueueWriteBuffer moved 64.00B"
}

@test "wait-each-launch, with and without" {
	with_and_without wait-each-launch clFinish "299 times"
}

@test "tiny-kernels, with and without" {
	with_and_without tiny-kernels spin cl_khr_command_buffer
}

# bats test_tags=unsanitized
@test "compile, with and without" {
	with_and_without compile clBuildProgram "3 calls of clBuildProgram"
}

@test "warm-up, with a cold cache and with a warm one" {
	prepare_waste
	export POCL_CACHE_DIR=$PWD/cache
	explain -- "$WASTE" warm-up
	explained 'finding("warm-up").subject == "spin" and .explanation.idle.queued >= finding("warm-up").saving / 2'
	without_finding '.rule == "warm-up"' warm-up
}

@test "host-gap, with and without; the fixed program's host work is hidden, and it is told that it is clean" {
	with_and_without host-gap read_input clFlush true
	explained 'hidden("read_input") > 100'
	run -0 iprof -r --explain
	contains "$output" "the run is clean"
	grep -E '^  Hidden behind these: .*ms of read_input' <<<"$output"
}

@test "every backend: a planted gap is the longest, is on the path, and has its range and line" {
	has_gap() {
		build_planted
		explain --capture-range all -- "$PLANTED" gap
		explained '.explanation.idle.host >= 3e8 and on_path("read_input") >= 300 and
			(.explanation.gaps | map(select(.name == "read_input")) | length == 1 and .[0].cause == "host") and
			(finding("host-gap") | .subject == "read_input" and .where == "read_input" and .saving >= 3e8) and
			saving("host-gap") * 1e6 <= .explanation.idle.host + .explanation.idle.after_last + 1e3'
		explained '(.explanation.busy - .run.devices[0].busy_time | fabs) < 1e5'
		[[ -e $LIBDIR/thapi/iprof_stacks.so ]] || return 0
		explain --call-stacks -- "$PLANTED" gap
		explained '[.explanation.findings[] | select(.subject == "read_input")][0].where | test("^(planted|opencl|cuda|ze|setup)\\.[ch]:[0-9]+$")'
	}
	on_each_backend has_gap
}

@test "every backend: waits after each launch and small transfers, with the fix in the API's own terms" {
	has_habits() {
		local -A waits=([cl]=clFinish [cuda]=cudaStreamSynchronize)
		local -A copies=([cl]=clEnqueueWriteBuffer [cuda]=cudaMemcpyAsync [ze]=zeCommandListAppendMemoryCopy)
		build_planted
		explain --capture-range all -- "$PLANTED" transfers
		explained "finding(\"small-transfers\").text | startswith(\"3000 transfers\") and contains(\"${copies[$backend]}\")"
		# Its launches block by themselves; intel/explain.bats has the waits.
		[[ $backend != ze ]] || return 0
		explain --capture-range all -- "$PLANTED" waits
		explained "finding(\"wait-each-launch\") | .where == \"all\" and (.text | startswith(\"2999 times\") and contains(\"${waits[$backend]}\"))"
	}
	on_each_backend has_habits
}

@test "the path goes through a thread that is joined" {
	build_planted
	explain -- "$PLANTED" joined
	explained 'on_path("read_input") >= 300 and on_path("write_output") >= 100 and .explanation.idle.after_last >= 1e8'
}

@test "a replay gives the live explanation, through either transport, and the tally stays in the JSON" {
	build_planted
	same_again() {
		explain --transport "$transport" -- "$PLANTED" gap
		explained 'commands("plain") == 2 and on_path("read_input") >= 300'
		mv tally.json live.json
		explain -r
		[[ $(tally .explanation) == "$(tally .explanation live.json)" ]]
	}
	on_each_transport same_again
}

@test "the text is one screen in place of the tally, and names stay text" {
	build_planted
	run -0 --separate-stderr iprof --explain -- "$PLANTED" gap $'two\nlines\e[31m'
	((${#lines[@]} <= 45 && $(wc -L <<<"$output") <= 132))
	[[ $output != *BACKEND_* && $output != *$'\e'* ]]
	grep -E '^ +[0-9.]+m?s +[0-9.]+%  idle: host code$' <<<"$output"
	grep -E '^ +[0-9.]+m?s +[0-9.]+%  host     two.+lines' <<<"$output"
	grep -E '^ [1-4]\. Save about [0-9.]+m?s \([0-9.]+%\): host-gap, two.+lines' <<<"$output"
}

@test "a run with only a tally gets what counters can tell, and what a trace would add" {
	prepare_waste
	profile -- "$WASTE" compile
	explain -r
	explained '.explanation | .source == "counters" and .critical_path == null and .busy > 0 and .idle.unknown > 0'
	explained 'finding("compile").saving == .host."1".data.clBuildProgram.time'
	run -0 iprof -r --explain
	contains "$output" "Save up to"
	contains "$output" "A trace would add"
}

@test "counters also tell small transfers and tiny kernels" {
	prepare_waste
	for rule in small-transfers tiny-kernels; do
		profile -- "$WASTE" "$rule"
		explain -r
		explained "finding(\"$rule\") != null"
	done
}

# bats test_tags=unsanitized
@test "the example of the docs has its findings, at their lines, until each is fixed" {
	[[ -e $LIBDIR/thapi/iprof_stacks.so ]] || skip "built without stacks"
	local frames=$SOURCE/examples/frames.c line
	line=$(grep -n 'y \* WIDTH' "$frames" | cut -d: -f1)
	compile -g -O1 -DFRAMES=15 -I"$PREFIX/include" "$frames" -o slow -lOpenCL
	compile -g -O1 -DFRAMES=15 -DONE_TRANSFER -DOVERLAP -I"$PREFIX/include" "$frames" -o fast -lOpenCL
	diff <(./slow) <(./fast)
	explain --call-stacks -- ./slow
	explained "finding(\"small-transfers\").where == \"frames.c:$line\" and any(.explanation.findings[]; .subject == \"decode\")"
	explain -- ./fast
	explained 'finding("small-transfers") == null and hidden("decode") + hidden("blur") > 0'
}

@test "a ring, no device timing, no work and a killed program are explained as far as they can be" {
	build_planted
	explain --ring-size 64K -- "$PLANTED" waits
	explained '.explanation | .idle.unknown > 0 and (.remarks[0] | contains("ring"))'
	explain --no-profile -- "$PLANTED" gap
	explained 'on_path("read_input") >= 300 and finding("host-gap") == null and (.explanation.remarks[0] | contains("--no-profile"))'
	explain -- true
	explained '.explanation | .findings == [] and .devices == []'
	contains "$(iprof -r --explain)" "nothing to explain"
	explain -137 -- sh -c '"$0" gap; kill -9 $$' "$PLANTED"
	explained 'on_path("read_input") >= 300'
	contains "$(iprof -r --explain --delay 100)" "nothing to explain"
}

@test "runs of earlier releases are explained" {
	local run count=0
	while read -r run; do
		[[ $run != *lttng* || -e $LIBDIR/thapi/iprof_lttng.so ]] || continue
		iprof -r "${run%/*}" --explain --json >tally.json || [[ -s tally.json ]]
		explained '.explanation.source | . == "trace" or . == "counters"'
		count=$((count + 1))
	done < <(find "$TESTS/frozen" -name run.json)
	((count > 0))
}

@test "--explain does not go with CSV, nor with --no-analysis" {
	refuses 2 "no CSV form" --explain --csv -- touch started
	refuses 2 "prints no report" --explain --no-analysis -- touch started
}
