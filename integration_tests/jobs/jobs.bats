# Jobs, with the ranks started by hand.
# shellcheck disable=SC2016,SC2030,SC2031,SC2154 # inner shells' variables; and those set by bats' run
load ../helpers/common
load ../helpers/traces
load ../helpers/work
load ../helpers/jobs

@test "the least, mean and most over ranks are those of the ranks' own tallies" {
	job 3 "${JSON[@]}" "$STEPS" launch=@0 calls=1
	iprof -r -j -e >extended.json
	check '.device | map([.Rank, .data.plain.call]) == [[0, 10], [1, 20], [2, 30]]' extended.json
	check '.run.devices | map(.Rank) == [0, 1, 2]' extended.json
	for table in '.host."1"' .device; do
		[[ $(tally "$table.data | map_values(.ranks)") == "$(tally "$table as \$ranks | \$ranks[0].data | with_entries(.key as \$name |
			.value = (\$ranks | map(.data[\$name].time) | {min: min, mean: (add / 3 | floor), max: max, max_rank: index(max)}))" extended.json)" ]]
	done
	run -0 iprof -r --metadata
	contains "$output" "| Rank min | Rank mean | Rank max | Max in rank | "
	contains "$output" "THAPI_RANK, 3 ranks"
	contains "$(iprof -r -e)" "BACKEND_OPENCL | Rank: 2 | Hostname: "
	iprof -r --csv | grep -qE '^device,,plain,60,0,([0-9]+,){3}ns,([0-9]+,){3}[0-2]$'
	iprof -r --csv -e | grep -qE '^device,.*,plain,30,0,([0-9]+,){3}ns,2$'
	iprof -r thapi-traces/*/ranks/1 -j >tally.json
	check 'commands("plain") == 20'
}

@test "a rank that lacks a row counts as zero, and notes name their ranks" {
	as_rank 0 3 iprof "${JSON[@]}" true 3>&- &
	as_rank 2 3 iprof "${JSON[@]}" true 3>&- &
	as_rank 1 3 iprof "${JSON[@]}" "$STEPS" launch=3 calls=1
	wait
	check '.device.data.plain | .ranks == {min: 0, mean: (.time / 3 | floor), max: .time, max_rank: 1}'
	check '.run.notes == ["Note: each of ranks 0,2: no traced call was made.", "Note: the ranks did not all have the same command line."]'
}

@test "a summary's notes merge with a run's, and a wording of a later release shows its stored sentence" {
	for rank in 0 1 2; do
		run "-$((3 + rank / 2))" as_rank "$rank" 3 iprof --no-analysis --kernels 'a{b' "$STEPS" launch=1 calls=1 exit=$((3 + rank / 2))
	done
	rm thapi-traces/*/summaries/1+1
	iprof -r -j >tally.json
	has_note "each of ranks 0-2: --kernels 'a{b' matched no kernel."
	has_note "each of ranks 0-1: the application exited with status 3."
	sed -i s/EXIT_STATUS/EXIT_LATER_/ thapi-traces/*/summaries/*
	run -0 iprof -r -j --debug --analysis-output later.json
	contains "$output" "2 ranks are read from summaries"
	cmp tally.json later.json
}

@test "summaries, the ranks' counters and their events give one tally, and a bad summary is passed over" {
	job 4 --no-analysis "$STEPS" launch=@ calls=@
	iprof -r -j >summed.json
	check 'commands("plain") == 10' summed.json
	iprof -r -j --from-events | cmp - summed.json
	[[ $(iprof -r -t | grep -c clFinish_entry) == 10 ]]
	contains "$(iprof -r -k)" "plain[{"
	iprof -r -j --exclude-kernels plain >tally.json
	check 'commands("plain") == 0 and calls("clFinish") == 10 and (.run.notes | any(contains("matched no")) | not)'
	run -0 --separate-stderr iprof -r --timeline=-
	truncate -s -16 thapi-traces/*/summaries/*
	run -0 iprof -r -j --debug --analysis-output tally.json
	contains "$output" "0 ranks are read from summaries"
	cmp tally.json summed.json
}

@test "damage in one rank, or in the job's description, is named and costs only itself" {
	job 3 -l "$STEPS" launch=@ calls=1
	rm -r thapi-traces/*/summaries thapi-traces/*/ranks/0/schema.json
	echo '{' >"$(echo thapi-traces/*/job.json)"
	run -1 iprof -r -j -l --analysis-output tally.json
	has_note "job.json could not be read whole"
	has_note "rank 0: trace could not be read whole"
	check 'commands("plain") == 6'
	decode_timeline
	check 'map(select(.name == "plain")) | length == 5'
}

@test "stacks of all ranks" {
	[[ -e $LIBDIR/thapi/iprof_stacks.so ]] || skip "built without libunwind and elfutils"
	job 3 "${JSON[@]}" --flamegraph out.folded "$STEPS" launch=@ calls=300000
	check '.callers.device.plain | length == 1 and .[0].call == 6 and (.[0].stack | any(.function == "main"))'
	[[ $(grep '^device;.*;main;.*plain ' out.folded) == *" $(tally .device.data.plain.time)" ]]
	[[ $(tally '.cpu.data.Total.samples // 0') == "$(jq -s 'map(.samples.taken // 0) | add' thapi-traces/*/ranks/*/run.json)" ]]
}

@test "every rank has its own toggle, through each transport" {
	each_has_a_toggle() {
		as_rank 0 2 iprof --transport "$transport" "${JSON[@]}" --start-paused "$STEPS" calls=5 3>&- &
		as_rank 1 2 iprof --transport "$transport" "${JSON[@]}" "$STEPS" calls=7
		wait $!
		check 'calls("clFinish") == 7'
		has_note "rank 0: recording was never switched on"
		has_note "not all recorded with the same options"
		[[ $(iprof -r -t | grep -c clFinish_entry) == 7 ]]
	}
	on_each_transport each_has_a_toggle
}

@test "each rank has its own status, and one that failed does not wait" {
	as_rank 0 3 iprof "${JSON[@]}" "$STEPS" calls=1 touch=ended 3>&- &
	first=$!
	as_rank 2 3 iprof "${JSON[@]}" "$STEPS" calls=1 await=go exit=4 3>&- &
	eventually test -e ended
	in_less_than 2 run -3 as_rank 1 3 iprof "${JSON[@]}" "$STEPS" calls=1 exit=3
	contains "$output" "rank 1 ended with status 3; if no report follows, use: iprof -r $PWD/thapi-traces/"
	touch go
	wait $! || status=$?
	((status == 4))
	wait "$first"
	check 'calls("clFinish") == 3 and .run.missing_ranks == []'
	has_note "rank 2: the application exited with status 4"
}

@test "if all fail, the last one reports" {
	run -1 as_rank 0 2 iprof "$STEPS" calls=1 exit=1
	run -1 as_rank 1 2 iprof "${JSON[@]}" "$STEPS" calls=1 exit=1
	check 'calls("clFinish") == 2'
}

@test "ranks that hang or never start are named after the wait, and a replay has what came later" {
	as_rank 1 4 iprof "$STEPS" calls=2 touch=hangs await=go calls=3 2>late 3>&- &
	eventually test -e hangs
	in_less_than 3 as_rank 0 4 iprof --job-wait 300ms "${JSON[@]}" "$STEPS" calls=10
	check 'calls("clFinish") == 12 and .run.missing_ranks == [1, 2, 3] and .run.complete == false'
	has_note "missing ranks 2-3: never started"
	has_note "missing rank 1: not seen to end"
	touch go
	in_less_than 3 wait $!
	contains "$(cat late)" "rank 1 ended after the report"
	iprof -r -j >tally.json
	check 'calls("clFinish") == 15 and .run.missing_ranks == [2, 3]'

	# The id is free again, and a rank that has not started gets less than the whole wait.
	in_less_than 15 as_rank 2 4 iprof "${JSON[@]}" "$STEPS" calls=1
	check 'calls("clFinish") == 1 and .run.missing_ranks == [0, 1, 3]'
}

@test "SIGTERM ends the wait, with a report" {
	THAPI_JOBID=job THAPI_RANK=0 THAPI_SIZE=2 iprof "${JSON[@]}" "$STEPS" calls=1 3>&- &
	eventually compgen -G 'thapi-traces/*/reporter'
	kill -TERM $!
	in_less_than 2 wait $!
	check '.run.missing_ranks == [1]'
}

@test "a --trace-output is one job's" {
	job 2 --trace-output run --no-analysis true
	run -2 as_rank 0 2 iprof --trace-output run touch started
	contains "$output" "it has that rank already"
	JOB=other run -2 as_rank 0 2 iprof --trace-output run touch started
	contains "$output" "it holds another job"
	run -2 as_rank 0 2 iprof --trace-output . touch started
	contains "$output" "it already exists"
	refuses 2 "already exists" --trace-output run touch started
}

# launched VARIABLES: ranks 0 and 1, with @ for the rank.
launched() {
	rm -rf thapi-traces
	env "${@//@/0}" iprof "${JSON[@]}" "$STEPS" calls=1 touch=first await=second 3>&- &
	env "${@//@/1}" iprof "${JSON[@]}" "$STEPS" calls=1 touch=second await=first
	wait $!
	rm first second
}

merges_as() {
	launched "${@:2}"
	has_runs 1
	check "calls(\"clFinish\") == 2 and .run.complete and .run.job.launcher == \"$1\""
}

@test "the environment that srun gave: ranks, steps and the batch script" {
	mapfile -t step <"$HERE/srun.env"
	merges_as Slurm "${step[@]}" SLURM_PROCID=@
	env "${step[@]}" SLURM_PROCID=0 iprof --no-analysis true
	env "${step[@]}" SLURM_PROCID=1 SLURM_STEP_ID=77 iprof --no-analysis true
	has_runs 3
	mapfile -t script <"$HERE/sbatch.env"
	in_less_than 3 env "${script[@]}" iprof "${JSON[@]}" true
	check '.run.job == null'
	merges_as "Open MPI" "${step[@]}" OMPI_COMM_WORLD_RANK=@ OMPI_COMM_WORLD_SIZE=2 PMIX_NAMESPACE=prterun-7
}

@test "PALS, PMIx, Intel's Hydra, and a launcher that names no job" {
	merges_as PALS PALS_RANKID=@ PALS_APID=a1b2 PMI_RANK=@ PMI_SIZE=2
	merges_as PALS PALS_RANKID=@ PALS_APID=a1b2 PMIX_RANK=@ PMIX_NAMESPACE=a1b2
	check '.run.job | has("size") | not'
	merges_as PMIx PMIX_RANK=@ PMIX_NAMESPACE=space
	merges_as Hydra PMI_RANK=@ PMI_SIZE=2 I_MPI_HYDRA_UUID=9d26
	merges_as Hydra PMI_RANK=@ PMI_SIZE=2 THAPI_JOBID=mine
	run -0 launched PMI_RANK=@ PMI_SIZE=2
	contains "$output" "set THAPI_JOBID to merge them"
	has_runs 2
	launched PMIX_RANK=@ PMIX_NAMESPACE=space THAPI_SIZE=1
	has_runs 2
}

@test "lists of ranks as people type them" {
	for list in 1,2 '2, 1' 1-2 '1 2' '1-2,' 1-900; do
		job 3 "${JSON[@]}" -e --traced-ranks "$list" "$STEPS" calls=1
		check '(.host."1" | map(.Rank)) == [1, 2] and .run.complete'
	done
	rm -r thapi-traces
	run -0 as_rank 0 3 iprof --traced-ranks 1 sh -c 'echo "[$THAPI_RUN_DIRECTORY]"'
	[[ $output == "[]" ]]
	for list in '' all 2-1 1- 1,,2 -2 1.5 99999999999; do
		refuses 2 "--traced-ranks needs a list" --traced-ranks "$list" touch started
	done
	refuses 2 "this is no job" --traced-ranks 1 touch started
	THAPI_JOBID=job THAPI_RANK=0 THAPI_SIZE=3 refuses 2 "the job has only ranks 0-2" --traced-ranks 3 touch started
	THAPI_RANK=first refuses 2 "THAPI_RANK must be a number" touch started
	THAPI_RANK=3 THAPI_SIZE=3 refuses 2 "there is no rank 3" touch started
	refuses 2 "--job-wait needs a time" --job-wait soon touch started
}
