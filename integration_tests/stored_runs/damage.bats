# Replays of runs that are cut short, damaged or newer.
# shellcheck disable=SC2154 # bats' run sets stderr and stderr_lines
load ../helpers/common

copy_run() {
	rm -rf run
	cp -r "$TESTS/frozen/format-1/run" run
	chmod -R u+w run
	files=(run/counters/*)
	file=${files[0]}
}

# replay_names PART: the replay fails, names the damage, and still gives a tally.
replay_names() {
	run -1 --separate-stderr iprof -r run -j --analysis-output tally.json
	contains "$stderr" "$1"
	check '.run.complete == false and calls("Total") > 0'
}

overwrite() {
	dd of="$file" bs=1 seek="$1" conv=notrunc status=none
}

@test "a counter file that is cut short gives its whole records" {
	copy_run
	rm "${files[1]}"
	truncate -s 1000 "$file"
	replay_names "cut short at byte 1000"
	contains "$stderr" "it has 2 of the run's 3 files"
}

@test "a damaged name costs only its three rows" {
	copy_run
	whole=$(iprof -r run --csv | wc -l)
	printf '\xff\xff' | overwrite $(($(grep -abo clEnqueueMigrateMemObjects "$file" | cut -d: -f1) - 4))
	replay_names "384 bytes of records are damaged"
	(($(iprof -r run --csv | wc -l) == whole - 3))
}

@test "a missing or broken description or control file" {
	copy_run
	echo '{"format": 1,' >run/run.json
	replay_names "run.json could not be read whole"
	copy_run
	rm run/control
	replay_names "control could not be read whole"
}

@test "a newer format is named" {
	copy_run
	printf '\x03' | overwrite 8
	sed -i 's/"format": 1/"format": 3/' run/run.json
	replay_names "${file#run/} could not be read whole: it has format 3, and this iprof reads up to 2"
}

@test "random damage never crashes the reader" {
	RANDOM=1
	for _ in {1..150}; do
		copy_run
		size=$(stat -c %s "$file")
		for _ in 1 2 3; do
			printf '%b' "\\x$(printf %x $((RANDOM % 256)))" | overwrite $((RANDOM % size))
		done
		status=0
		iprof -r run -e -k >/dev/null 2>&1 || status=$?
		((status <= 1))
	done
}
