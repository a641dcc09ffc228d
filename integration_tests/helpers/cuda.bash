# What the CUDA tests share. All but those of cuda_hardware.bats run on the test driver.
# shellcheck disable=SC2034 # for the test on hardware
GIVEN_LIBRARY_PATH=${LD_LIBRARY_PATH-}

need_cuda() {
	[[ -e $PREFIX/share/thapi/cuda_schema.json ]] || skip "built without CUDA"
}

setup() {
	need_cuda
	enter_test_directory
	mkdir lib
	ln -s "$DRIVERS/cuda/libcuda.so.1" lib/libcuda.so.1
	ln -s libcuda.so.1 lib/libcuda.so
	export LD_LIBRARY_PATH=$PWD/lib
}

use_test_cupti() {
	[[ -e $DRIVERS/cupti.so ]] || skip "built without CUPTI's headers"
	for name in libcupti.so{,.12,.13}; do
		ln -sf "$DRIVERS/cupti.so" "lib/$name"
	done
}

# with_both_timings [-STATUS] [IPROF OPTIONS] PROGRAM ARGUMENTS: a scenario, with events and with CUPTI.
with_both_timings() {
	scenario "$@"
	use_test_cupti
	local status_first=()
	[[ $1 != -[0-9]* ]] || { status_first=("$1") && shift; }
	TEST_WITH_CUPTI=1 scenario "${status_first[@]}" --cuda-timing=cupti "$@"
	check '.run.notes | all(contains("CUPTI") | not)'
}

# toolkit_library NAME: prints its path, or nothing.
toolkit_library() {
	find "$CUDA_DIRECTORY"/lib{64,}/ "$CUDA_DIRECTORY"/extras/CUPTI/lib64/ -maxdepth 2 -name "$1" -print -quit 2>/dev/null | head -1
}
