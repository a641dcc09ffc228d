# SYCL on Intel's real driver. `./dev test-sycl` installs the toolchain.
# bats file_tags=unsanitized
load ../helpers/common
load ../helpers/ze
load ../helpers/intel

# through_both_adapters WAY
through_both_adapters() {
	local program=$BATS_FILE_TMPDIR/queues order
	use_sycl
	[[ -e $program ]] || icpx -fsycl -O2 "$TESTS/intel/queues.cpp" -o "$program"
	export ONEAPI_DEVICE_SELECTOR=level_zero:0 SYCL_UR_USE_LEVEL_ZERO_V2 TEST_XE_GPU
	for TEST_XE_GPU in "${GPUS[@]}"; do
		for SYCL_UR_USE_LEVEL_ZERO_V2 in 0 1; do
			for order in in-order out-of-order; do
				echo "on $TEST_XE_GPU, V2=$SYCL_UR_USE_LEVEL_ZERO_V2, $order"
				same_as_untraced "$THAPI_TEST_INTEL/run" "$program" "$order" "$1"
				check '.device.data.Step | [.call, .min, .max] == [1000, 16000, 16000]'
			done
		done
	done
}

@test "SYCL on Intel's driver: launches" {
	through_both_adapters launches
	check '.run.untimed_commands == 0'
}

@test "SYCL on Intel's driver: a profiling queue" {
	through_both_adapters profiling
}

@test "SYCL on Intel's driver: a graph that is a chain" {
	through_both_adapters graph
}

@test "SYCL on Intel's driver: a graph that branches" {
	through_both_adapters branching-graph
}
