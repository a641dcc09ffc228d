# The tally's forms and options, mostly on a stored run whose numbers are fixed.
# shellcheck disable=SC2154 # bats' run sets stderr and stderr_lines
load ../helpers/common

FROZEN=$TESTS/frozen/format-1

@test "a stored run of format 1 gives the reports that it gave when it was made" {
	diff "$FROZEN/tally.txt" <(iprof -r "$FROZEN/run")
	diff "$FROZEN/extended.txt" <(iprof -r "$FROZEN/run" -e -k)
	diff "$FROZEN/tally.csv" <(iprof -r "$FROZEN/run" --csv)
	iprof -r "$FROZEN/run" -j >tally.json
	check "contains($(<"$FROZEN/tally.json"))"
}

@test "a stored job of format 1 gives its report, from its summaries and from its ranks" {
	diff "$FROZEN-job/tally.txt" <(iprof -r "$FROZEN-job/run")
	contains "$(iprof -r "$FROZEN-job/run" --debug 2>&1)" "3 ranks are read from summaries"
	cp -r "$FROZEN-job/run" .
	chmod -R u+w run
	rm -r run/summaries
	diff "$FROZEN-job/tally.txt" <(iprof -r run)
}

@test "a replay equals the live report, and takes the newest run" {
	iprof "$PROGRAMS/processes/processes" calls 1
	iprof --analysis-output live.txt "$PROGRAMS/opencl/commands" buffers
	diff live.txt <(iprof -r)
	diff live.txt <(iprof --replay="$(find thapi-traces/* -maxdepth 0 | sort -V | tail -n 1)/")
}

@test "text: Calls is the fourth field, rows fall by time, and Error shows only after a failure" {
	run -0 --separate-stderr iprof "$PROGRAMS/processes/processes" calls 12
	[[ $(awk -F'|' '/^ *clGetPlatformInfo / { print $4 + 0 }' <<<"$output") == 12 ]]
	[[ ${lines[1]} == "BACKEND_OPENCL | 1 Hostnames | 1 Processes | 1 Threads | " ]]
	[[ ${lines[3]} == *" clGetPlatformIDs |"* && $output != *Error* && ${lines[-1]} == "Wall time: "* ]]
	run -0 iprof "$PROGRAMS/opencl/answers" bad-arguments
	grep -E '^ +Total \| +[0-9.]+m?s \| 100.00% \| +[0-9]+ \| +15 \| $' <<<"$output"
}

@test "JSON is one line with the documented keys, and Total is the sum" {
	profile "$PROGRAMS/opencl/commands" buffers
	(($(wc -l <tally.json) == 1))
	check 'keys == ["device", "host", "memory", "run", "traffic", "units"] and .units == {size: "bytes", time: "ns"}'
	check '.run | [.version, .complete, .processes, .lost_records, .missing_ranks] == [1, true, 1, 0, []]'
	check '[.host."1", .device, .traffic."1" | .data | .Total.time == ([del(.Total)[].time] | add)] | all'
}

# bats test_tags=threads
@test "-e has a table for each thread" {
	profile -e "$PROGRAMS/opencl/device_work" shared-queue
	check '[.device[].data.empty.call] == [2000, 2000, 2000, 2000] and (.host."1" | length) == 5'
	check '.device[0] | keys == ["Device pointer", "Hostname", "Process", "Subdevice pointer", "Thread", "data"]'
	run -0 --separate-stderr iprof -r -e --csv
	[[ ${lines[0]} == section,level,hostname,process,thread,device,subdevice,name,* ]]
	(($(grep -c "^device,,$(uname -n),[0-9]*,[0-9]*,0x.*,empty,2000,0," <<<"$output") == 4))
}

@test "-k splits kernels by shape, also on replay" {
	profile "$PROGRAMS/opencl/device_work" shapes
	check 'commands("empty") == 3'
	iprof -r -k -j >tally.json
	check '.device.data | map_values(.call) == {"empty[{8,4,1}, {2,2,1}]": 2, "empty[{8,1,1}, {0,0,0}]": 1, Total: 3}'
}

@test "-b sets levels, and warns about a backend that is not built" {
	profile -b 'CL:3, hip,' "$PROGRAMS/opencl/commands" buffers
	check '(.host | keys) == ["3"] and (.traffic | keys) == ["3"]'
	contains "$stderr" "backend 'hip' is not available"
	iprof -r -j --backend cl:7 >tally.json
	check '(.host | keys) == ["7"]'
	profile -b hip "$PROGRAMS/opencl/commands" buffers
	check '.host == null'
}

@test "--metadata" {
	profile --metadata -- true "an argument"
	check ".metadata | [.command, .hostname, .backends[:2], .exit_status] == [[\"true\", \"an argument\"], \"$(uname -n)\", \"cl\", 0]"
	run -0 iprof -r --metadata
	contains "$output" "Command:       true an argument"
}

@test "odd names: JSON and CSV parse, and text stays text (test driver)" {
	use_test_driver
	profile "$PROGRAMS/opencl/on_test_driver" names
	check '.device.data | [._Total, .__Total, ."void saxpy<float>(float*, int)", ._Znot_mangled, ."a \"b\", <c>",
		."=1+2", ."red\u001b[31m\n", ."bad\\xff", ."café", ."a|b" | .time] == [range(100; 110)]'
	check '[.device.data | keys[] | select(length > 10000) | .[-10:]] == [" double>()", "aa, int>()"]'

	iprof -r --csv >tally.csv
	run -0 "$PYTHON" -c 'import csv; print(*(r["name"] for r in csv.DictReader(open("tally.csv"))), sep="\n")'
	contains "$output" $'\'=1+2\na "b", <c>\n'

	iprof -r >tally.txt
	run -1 grep -P '[\x00-\x1f]' tally.txt
	iconv -f UTF-8 -t UTF-8 tally.txt >/dev/null
	[[ $(sed -n '/^Device/,$p' tally.txt | awk -F'|' 'NF == 8 && !/Name/ { print $4 + 0 }' | uniq -c) == *" 12 1" ]]
}

@test "--max-name-size shortens the middle of names, in text only (test driver)" {
	use_test_driver
	profile --max-name-size 21 "$PROGRAMS/opencl/on_test_driver" names
	check '[.device.data | keys[] | length] | max > 10000'
	run -0 iprof -r --max-name-size 21
	contains "$output" $'\nvoid f<a[...]ouble>() |'
	contains "$output" $'\nvoid f<a[...], int>() |'
	(($(iprof -r | awk -F' [|] ' '/void f/ { print length($1); exit }') == 80))
	(($(iprof -r --max-name-size -1 | wc -L) > 10000))
}

@test "a million launch shapes, and many long names, take bounded space (test driver)" {
	use_test_driver
	scenario -k opencl/on_test_driver many-shapes
	scenario opencl/on_test_driver many-names
	(($(du -sk thapi-traces | cut -f1) < 8192))
}
