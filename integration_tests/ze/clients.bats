# The check for Intel hardware, and SYCL. `./dev test-sycl` installs the toolchain that the SYCL tests need.
# shellcheck disable=SC2030,SC2031 # each test has its own environment
load ../helpers/common
load ../helpers/ze

CHECKS=$PREFIX/share/thapi/checks/ze

use_saxpy() {
	use_sycl
	SAXPY=$BATS_FILE_TMPDIR/saxpy
	[[ -e $SAXPY ]] || icpx -fsycl -O2 "$CHECKS/saxpy.cpp" -o "$SAXPY"
}

@test "on an Intel GPU: the hardware check" {
	unset ZE_ENABLE_ALT_DRIVERS
	CFLAGS=$API_FLAGS run "$CHECKS/check.py"
	[[ $status != 77 ]] || skip "${output#SKIPPED: }"
	echo "$output" >&3
	((status == 0))
}

@test "the hardware check is met on the test driver, and missed where timestamps are refused" {
	[[ -z ${THAPI_TEST_SYCL-} ]] || use_saxpy
	CFLAGS=$API_FLAGS run -0 "$CHECKS/check.py"
	contains "$output" "met    200 of 200 times zeCommandListAppendMemoryFill"
	printf '#!/bin/sh\nexec iprof --no-profile "$@"\n' >untimed-iprof
	chmod +x untimed-iprof
	CFLAGS=$API_FLAGS run -1 "$CHECKS/check.py" --iprof ./untimed-iprof
	contains "$output" "MISSED None of 200 times"
}

@test "SYCL on the test driver, through both adapters, in order and out of order" {
	use_saxpy
	need_function zeCommandListHostSynchronize
	export ONEAPI_DEVICE_SELECTOR=level_zero:0
	for adapter in 0 1; do
		for order in "" in-order; do
			SYCL_UR_USE_LEVEL_ZERO_V2=$adapter same_as_untraced "$SAXPY" $order
			check '.device.data.Saxpy | [.call, .min, .max] == [100, 16000, 16000]'
			check 'traffic("Total") == [3, 12288, {other: 0, h2d: 8192, d2h: 4096, d2d: 0}]'
			check 'commands("zeCommandListAppendMemoryCopy") == 3 and .run.untimed_commands == 0'
		done
		SYCL_UR_TRACE=1 SYCL_UR_USE_LEVEL_ZERO_V2=$adapter "$SAXPY" >"platform$adapter" 2>&1
	done
	grep -q 'platform: .*Level-Zero$' platform0
	grep -q 'platform: .*Level-Zero V2$' platform1
}

@test "SYCL on Intel's OpenCL runtime for CPUs, with real times" {
	use_saxpy
	export ONEAPI_DEVICE_SELECTOR=opencl:cpu OCL_ICD_VENDORS=$THAPI_TEST_SYCL/etc/OpenCL/vendors
	same_as_untraced "$SAXPY"
	[[ $output == 201 ]]
	check '.device.data.Saxpy | .call == 100 and .min > 0'
	check 'traffic("Total") == [3, 12288, {other: 0, h2d: 8192, d2h: 4096, d2d: 0}] and .run.untimed_commands == 0'
}
