# What a later release adds to format 2 is passed over, and changes no number.
# shellcheck disable=SC2154 # set by bats' run
load ../helpers/common

FROZEN=$TESTS/frozen/format-2

setup() {
	enter_test_directory
	cp -r --no-preserve=mode "$FROZEN/run" run
}

# edit FILE PYTHON: changes `data`, the file's bytes.
edit() {
	"$PYTHON" -c "import struct, sys
data = bytearray(open(sys.argv[1], 'rb').read())
$2
open(sys.argv[1], 'wb').write(data)" "$1"
}

same_as_frozen() {
	run -0 --separate-stderr iprof -r run "$@"
	diff "$FROZEN/tally.txt" - <<<"$output"
}

@test "a stored job of format 2 gives the reports that it gave when it was made" {
	same_as_frozen
	same_as_frozen --from-events
	diff "$FROZEN/listing.txt" <(TZ=UTC iprof -r run -t)
	iprof -r run -j -e >tally.json
	check "contains($(<"$FROZEN/extended.json"))"
}

@test "later kinds of counter records, and a longer control file" {
	rm run/summaries/*
	edit run/ranks/0/counters/* "used, = struct.unpack_from('<I', data, 16)
data[used:] = struct.pack('<HH', 999, 2).ljust(128, b'\x04')
struct.pack_into('<I', data, 16, used + 128)"
	echo more >>run/ranks/0/control
	same_as_frozen
}

@test "later kinds of records in a summary, and later numbers in a known one" {
	for summary in run/summaries/*; do
		edit "$summary" "count, = struct.unpack_from('<I', data, 12)
data[24 + 8 * count:24 + 8 * count] = struct.pack('<800xQ', 7)  # far past those that are known
struct.pack_into('<I', data, 12, count + 101)
data[-24:-24] = struct.pack('<IIQQ8s', 999, 1, 1, 7, b'later')"
	done
	same_as_frozen
	contains "$(iprof -r run --debug 2>&1)" "2 ranks are read from summaries"
}

@test "a later event, and a later field of a known one" {
	cd run/ranks/0
	jq '.[0].schema.events |= map(if .symbol == "MARK" then .fields += [{name: "later", type: {kind: "text"}}] else . end)
		+ [{id: 99, name: "lttng_ust_later:event", fields: [{name: "text", type: {kind: "text"}}]}]' schema.json >grown
	mv grown schema.json
	edit "$(grep -l converged trace/[0-9]*)" "bits, = struct.unpack_from('<Q', data, 32)
end = data.index(b'converged') + len('converged') + 1 + 4
ticks = data[end - 28:end - 20]
added = b'field\0' + struct.pack('<H', 99) + ticks + b'event\0'
data[end:end] = added
del data[-len(added):]
struct.pack_into('<Q', data, 32, bits + 8 * len(added))"
	cd ../../..
	same_as_frozen --from-events
	contains "$(iprof -r run -t)" 'lttng_ust_later:event: text: "event"'
}

@test "later kinds of lines among the stacks, and later values in a known one" {
	jq '.call_stacks = true | .samples = {hz: 1000, taken: 5} | .later = 1' run/ranks/0/run.json >grown
	mv grown run/ranks/0/run.json
	cat >run/ranks/0/stacks.jsonl <<-'END'
		["later", "f", "lib", "f.c", 1, false, false, false]
		["frame", "main", "app", "app.c", 1, false, false, false, "later"]
		["stack", "0000000000000001", 5, false, [0], "later"]
	END
	run -0 iprof -r run/ranks/0 --flamegraph out.folded
	grep -x 'cpu;main 5000000' out.folded
}

@test "a later cause of loss still makes the run incomplete" {
	edit run/ranks/0/control "struct.pack_into('<IIQ', data, 4096, 999 << 16, 1, 1)"
	iprof -r run/ranks/0 -j >tally.json
	check '.run | .complete == false and .note_codes == ["lost-records"]'
}
