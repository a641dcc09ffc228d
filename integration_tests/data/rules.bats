# The rules of --explain about data, and --hash-transfers. intel/data.bats has them on Intel's driver.
# shellcheck disable=SC2016,SC2154 # jq's variables; and those set by bats' run and by work.bash
load ../helpers/common
load ../helpers/work
load ../helpers/explain
load ../helpers/data

@test "every backend: round-trip, also where the host never waits; not once the host changes the data" {
	need_hashing
	on_each_backend shows_round_trip
}

@test "every backend: repeated-upload; not once the host or the device changes the data" {
	need_hashing
	on_each_backend shows_repeated_upload
}

@test "Level Zero: a regular list's copies are hashed when it is executed" {
	need_hashing
	in_regular_lists() {
		[[ $backend == ze ]] || return 0
		export TEST_ZE_REGULAR=1
		finds round-trip "20 uploads" round-trip at-once
		finds repeated-upload "20 uploads" repeated-upload
		lacks repeated-upload repeated-upload reset
	}
	on_each_backend in_regular_lists
}

@test "rebuild, of programs on PoCL and of modules on the CUDA test driver" {
	rebuilds() {
		[[ $backend == ze ]] || shows_rebuild
	}
	on_each_backend rebuilds
}

@test "CUDA test driver: a kernel object for each launch, allocate-in-loop and pageable-transfer" {
	others() {
		[[ $backend == cuda ]] || return 0
		finds rebuild "50 kernel objects were made again for add" kernel-objects
		lacks rebuild kernel-objects fixed
		shows_allocate_in_loop
		explain --capture-range all -- "$PROGRAMS/data/cuda" repeated-upload
		explained 'any(.explanation.remarks[]; contains("--hash-transfers"))'
		shows_pageable_transfer
		[[ -e $DRIVERS/cupti.so ]] || return 0
		for name in libcupti.so{,.12,.13}; do
			ln -s "$DRIVERS/cupti.so" "$name"
		done
		LD_LIBRARY_PATH+=:$PWD explain --cuda-timing cupti --capture-range all -- "$PROGRAMS/data/cuda" pageable-transfer
		explained '.run.notes == [] and (finding("pageable-transfer").text | startswith("20 copies"))'
	}
	on_each_backend others
}

@test "PoCL: allocate-in-loop; and no pageable-transfer, since it has one kind of host memory" {
	backend=cl shows_temporaries
	backend=cl lacks pageable-transfer pageable-transfer
}

@test "OpenCL: images and rectangles are hashed by their rows, and maps when they are unmapped" {
	need_hashing
	backend=cl finds repeated-upload "20 uploads by clEnqueueWrite" images-and-rectangles
	run -0 iprof --hash-transfers --capture-range all -t -- "$PROGRAMS/data/cl" maps
	# The same hash in both directions, for every other map.
	[[ $(sed -n 's/.*memory:data.* hash: \([^,]*\),.*/\1/p' <<<"$output" | paste - - | awk '{printf "%d", $1 == $2}') == 10101010101010101010 ]]
}

@test "hashing changes nothing for bad arguments, nor for uploads behind a gate" {
	need_hashing
	unchanged() {
		[[ $backend != ze ]] || return 0
		for name in bad-arguments gate; do
			[[ $name != gate || $backend == cl ]] || continue
			untraced=$("$PROGRAMS/data/$backend" "$name")
			profile --hash-transfers -- "$PROGRAMS/data/$backend" "$name"
			[[ -n $output && $output == "$untraced" ]]
		done
	}
	on_each_backend unchanged
}

@test "hashing is shown, is in no row and no finding, and opens its add-on only on request" {
	need_hashing
	TEST_DATA_MIB=8 LD_DEBUG=files LD_DEBUG_OUTPUT=with explain --hash-transfers --capture-range all -- "$PROGRAMS/data/cl" repeated-upload changed
	explained '.run.hashing_time > 1e6 and commands("clEnqueueWriteBuffer") == 21 and commands("clEnqueueReadBuffer") == 0 and
		.explanation.idle.hashing > .run.hashing_time / 2 and saving("host-gap") * 1e6 <= .explanation.idle.host + .explanation.idle.after_last + 1e3'
	explained '.host."1".data.Total.time + .run.hashing_time <= .run.recorded_time'
	run -0 iprof -r
	[[ ${lines[-1]} == *" | Hashing: "* ]]
	LD_DEBUG=files LD_DEBUG_OUTPUT=without explain -- "$PROGRAMS/data/cl" repeated-upload
	explained '(.run | has("hashing_time") | not) and finding("repeated-upload") == null'
	grep -q libThapiHash with.*
	run -1 grep -q libThapiHash without.*
}

@test "through LTTng the findings are the same" {
	need_hashing
	use_lttng || skip "built without LTTng"
	explain --transport lttng --hash-transfers --capture-range all -- "$PROGRAMS/data/cl" round-trip
	explained 'finding("round-trip").text | startswith("20 uploads")'
}

@test "--hash-transfers is for recording, and needs device timing" {
	refuses 2 "--hash-transfers is for recording" -r --hash-transfers
	refuses 2 "--no-profile forbids" --hash-transfers --no-profile -- touch started
}
