# What the tests on Intel's real driver share. It runs on drivers/xe, a stand-in for the GPU.
# shellcheck disable=SC2154 # bats' run sets output
GPUS=(pvc bmg dg2)

setup() {
	[[ -e $PREFIX/share/thapi/ze_schema.json ]] || skip "built without Level Zero"
	[[ -f ${THAPI_TEST_INTEL-}/run ]] || skip "THAPI_TEST_INTEL names no copy of Intel's driver from Debian unstable"
	enter_test_directory
}

# intel_program NAME: prints its path. It is built with the driver's headers, whatever iprof's are.
intel_program() {
	local program=$SHARED/intel_$1
	once "$program" cc -O2 -D_GNU_SOURCE -I"$SOURCE" -isystem "$THAPI_TEST_INTEL/include" \
		"$TESTS/intel/$1.c" "$THAPI_TEST_INTEL"/usr/lib/*/libze_loader.so -Wl,--allow-shlib-undefined -o "$program"
	echo "$program"
}

# on_each_gpu PROGRAM ARGUMENTS: it prints the same as untraced, and the tally is what it expects.
on_each_gpu() {
	for TEST_XE_GPU in "${GPUS[@]}"; do
		echo "on $TEST_XE_GPU: ${*:2}"
		export TEST_XE_GPU
		same_as_untraced "$THAPI_TEST_INTEL/run" "$@"
		check_expected
	done
}
