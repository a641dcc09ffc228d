# NVTX as NCCL and PyTorch use it, with NVIDIA's headers. annotations.bats has its plain ranges.
# shellcheck disable=SC2154 # bats' run sets output
load ../helpers/common
load ../helpers/traces
load ../helpers/work
load ../helpers/cuda

# nvtx_program NAME: prints its path. It is built once for the file.
nvtx_program() {
	local program=$BATS_FILE_TMPDIR/$1
	[[ -x $program ]] || compile -pthread "$TESTS/annotations/$1.c" "$DRIVERS/cuda/libcuda.so.1" -ldl -o "$program"
	echo "$program"
}

need_header() {
	[[ -e $CUDA_DIRECTORY/include/nvtx3/$1 ]] || skip "the CUDA toolkit has no nvtx3/$1"
}

@test "the payload extension's ranges and marks, named by their payloads" {
	need_header nvToolsExtPayload.h
	same_as_untraced "$(nvtx_program nvtx_payloads)"
	check '.ranges.data | map_values(.call) == {"D:as NCCL": 1, "D:pushed": 1, "D:started": 1, Total: 3}'
	check '.marks.data | map_values(.call) == {"D:attached": 1, "D:(unnamed)": 2, "D:embedded": 1, "D:by schema": 1,
		"D:bare": 1, "D:registered": 1, "D:wide 🚀": 1, "D:counted": 1, Total: 9}'
	check '.run.notes == []'
}

@test "PyTorch's numbered ranges are one row, past the limit on names" {
	need_header nvToolsExtCuda.h
	profile "$(nvtx_program nvtx_names)" numbered 100000
	check_expected
	check '.run.notes == []'
	profile --capture-range aten::mul_ "$(nvtx_program nvtx_names)" numbered 5
	check '.ranges.data["aten::mul_"].call == 5 and commands("work") == 3'
}

whole_names() {
	profile --transport "$transport" "$(nvtx_program nvtx_names)" numbered 5
	check_expected
	check_from_events
	iprof -r -t >listing
	(($(grep -c 'range_p.*"aten::mul_, seq = 2, op_id = 4"' listing) == 2))
	iprof -r -l
	decode_timeline
	check 'any(.name == "aten::to, op_id = 7") and any(.name == "started, op_id = 9")'
}

@test "events keep a numbered range's whole name" {
	need_header nvToolsExtCuda.h
	on_each_transport whole_names
}

@test "threads and streams have the names that NVTX gave them" {
	need_header nvToolsExtCuda.h
	use_test_cupti
	for timing in events cupti; do
		iprof -l --cuda-timing "$timing" "$(nvtx_program nvtx_names)" threads-and-streams
		run -0 iprof -r -e
		for name in main resource "a name of over fifteen letters, é"; do
			contains "$output" "$name"
		done
		[[ $output != *system* ]]
		decode_timeline
		check 'map(select(.name == "work")) | sort_by(.end - .start) | map(.track | sub(".*/Queue [0-9]"; "") | sub(" on .*"; "")) ==
			[": named late", ": resource", ": default", ": own", ""]'
	done
}
