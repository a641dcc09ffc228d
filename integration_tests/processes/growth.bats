# Runs with very many threads, streams, queues and processes. benchmarks/growth.py has the full sizes.
# shellcheck disable=SC2154 # set by bats' run
load ../helpers/common
load ../helpers/traces

GROWTH=$THAPI_BUILD/benchmarks/growth

setup() {
	enter_test_directory
	use_test_driver
}

# within_mib MIB COMMAND
within_mib() {
	(ulimit -v $(($1 * 1024)) && "${@:2}")
}

@test "short threads share files, and each keeps its own id (test driver)" {
	for options in --transport=ctf "--transport=ctf --scratch=scratch"; do
		rm -rf thapi-traces
		# shellcheck disable=SC2086 # several words
		profile $options "$GROWTH" threads 600 </dev/null
		check 'calls("clGetPlatformInfo") == 600 and .run.complete'
		files=(thapi-traces/*/trace/[0-9]*)
		((${#files[@]} < 10 && $(cat "${files[@]}" | wc -c) < 600 * 512))
		check_from_events
		check_with_babeltrace 100000
		[[ -z $(babeltrace2 thapi-traces -o dummy 2>&1) ]]
		(($(grep clGetPlatformInfo_exit ours | grep -o 'vtid: [0-9]*' | sort -u | wc -l) == 600))
	done
}

@test "a shared file that is cut short between two threads is named (test driver)" {
	iprof --no-analysis --trace-output run "$GROWTH" threads 10 </dev/null
	truncate -s $(($(od -An -j40 -N8 -tu8 run/trace/2-0) / 8)) run/trace/2-0
	run -1 iprof -r run --from-events
	contains "$output" "it has 2 of the run's 11 packets"
}

# bats test_tags=unsanitized
@test "a stream costs its reader little memory, and its disk one block (test driver)" {
	iprof --no-analysis --trace-output run "$GROWTH" streams 2000 </dev/null
	(($(cat run/trace/[0-9]* | wc -c) == 2001 * 4096))
	within_mib 40 iprof -r run -t -l --from-events --analysis-output listing
	(($(grep -c clGetPlatformInfo_exit listing) == 2000))
}

# bats test_tags=unsanitized
@test "a queue costs the timeline little memory (test driver)" {
	iprof --no-analysis --trace-output run "$GROWTH" queues 5000 </dev/null
	within_mib 40 iprof -r run -l
	grep -qaF "Queue 5000" out.pftrace
}

scratch_has_one_process() {
	(($(find scratch -path '*/counters/*' -o -path '*/trace/[0-9]*' | wc -l) == 2))
}

@test "ended processes leave scratch while the program runs, also with rings (test driver)" {
	for option in --transport=ctf --ring-size=64K; do
		rm -f input printed && mkfifo input
		iprof "$option" -j --analysis-output tally.json --scratch scratch "$GROWTH" processes 100 <input >printed 3>&- &
		exec 5>input
		eventually grep -qs 'done' printed
		# Any signal makes the mover look at once.
		kill -URG $!
		eventually scratch_has_one_process
		exec 5>&-
		wait $!
		check 'calls("clGetPlatformInfo") == 100 and .run.complete'
		check_from_events
		rmdir scratch
	done
}
