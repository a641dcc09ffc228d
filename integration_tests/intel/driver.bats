# Level Zero and OpenCL on Intel's real driver, as PVC, BMG and DG2.
# bats file_tags=slow,unsanitized
# shellcheck disable=SC2030,SC2031,SC2154 # each test has its own environment; run sets stderr
load ../helpers/common
load ../helpers/intel

@test "Intel's driver takes the stand-in for each GPU" {
	grep -E '^(libze|intel-|libigc)' "$THAPI_TEST_INTEL/versions" | sed 's/^/# /' >&3
	for gpu in "pvc Max 1100" "bmg B580" "dg2 A770"; do
		TEST_XE_GPU=${gpu%% *} run -0 "$THAPI_TEST_INTEL/run" "$(command -v clinfo)" -l
		contains "$output" "${gpu#* }"
	done
}

@test "Intel's driver: the test driver's scenarios for immediate lists" {
	on_each_gpu "$PROGRAMS/ze/immediate" reset-by-device in-order
	for name in reset-by-device never-reset shared-without-order threads contexts-end; do
		on_each_gpu "$PROGRAMS/ze/immediate" "$name"
	done
	for wait in event query synchronous; do
		profile -137 "$THAPI_TEST_INTEL/run" "$PROGRAMS/ze/immediate" wait-and-die "$wait"
		check_expected
	done
}

@test "Intel's driver: the test driver's scenarios for regular lists" {
	on_each_gpu "$PROGRAMS/ze/regular" recorded-again
	on_each_gpu "$PROGRAMS/ze/across_lists" reset-list
}

@test "Intel's driver: no append, wait or query blocks behind a host signal" {
	for events in alone mixed zex; do
		on_each_gpu "$(intel_program events)" nothing-blocks "$events"
	done
}

@test "Intel's driver: barriers that it skips, and copies on the CPU, still need no device" {
	for events in alone zex; do
		on_each_gpu "$(intel_program events)" needs-no-device "$events"
	done
	on_each_gpu "$(intel_program events)" own-counter
}

@test "Intel's driver: the program's events mean what they mean untraced" {
	for lists in alone mixed; do
		on_each_gpu "$(intel_program events)" signalled-again "$lists"
		on_each_gpu "$(intel_program events)" awaited-by-regular-list "$lists"
	done
	on_each_gpu "$(intel_program events)" own-times
}

@test "Intel's driver: a kernel's printf comes out when the host waits, and no sooner" {
	# On DG2 the stand-in cannot find the buffer.
	GPUS=(pvc bmg)
	export TEST_XE_PRINTF=1
	for events in alone mixed zex; do
		on_each_gpu "$(intel_program events)" kernel-prints "$events"
		[[ ${lines[1]} == "the kernel prints" ]]
	done
}

@test "Intel's driver: copies that signal a shared pool's events are timed" {
	on_each_gpu "$(intel_program events)" shared-pool
}

@test "Intel's driver: memory is flat over 100,000 commands, and at most 8 MiB more than untraced" {
	for name in counter-events reset-in-order replayed-list graphs reset-out-of-order; do
		for TEST_XE_GPU in "${GPUS[@]}"; do
			# These two are slow, and take the same path on each.
			[[ $TEST_XE_GPU == pvc || $name != reset-* ]] || continue
			export TEST_XE_GPU
			untraced=$("$THAPI_TEST_INTEL/run" "$(intel_program memory)" "$name" 2>&1 >/dev/null)
			profile "$THAPI_TEST_INTEL/run" "$(intel_program memory)" "$name"
			check_expected
			traced=$(grep ' bytes more$' <<<"$stderr")
			echo "$TEST_XE_GPU, $name: $untraced untraced, $traced traced"
			((${traced%% *} - ${untraced%% *} <= 8 << 20))
		done
	done
}

@test "Intel's OpenCL driver: exact counts, bytes and times" {
	[[ -e $PROGRAMS/opencl/device_work ]] || skip "built without OpenCL"
	compile "$TESTS/intel/opencl.c" -o opencl -lOpenCL
	on_each_gpu ./opencl
}
