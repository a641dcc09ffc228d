# For the programs of every_backend/, which run on every backend's test driver.
# shellcheck disable=SC2034,SC2154 # variables shared with the test files and work.bash
HERE=$TESTS/every_backend

setup() {
	enter_test_directory
	use_test_driver
}

# Also sets the backend's names.
prepare() {
	CASES=$SHARED/cases-$backend
	once "$CASES" build_with_work "$CASES" "$HERE/cases.c"
	case $backend in
	cl) RUNTIME=$($CC -print-file-name=libOpenCL.so.1) START=clGetPlatformIDs WAIT=clFinish LAUNCH=clEnqueueNDRangeKernel ;;
	cuda) RUNTIME=$DRIVERS/cuda/libcuda.so.1 START=cuInit WAIT=cuStreamSynchronize LAUNCH=cuLaunchKernel ;;
	ze) RUNTIME=$($CC -print-file-name=libze_loader.so.1) START=zeInit WAIT=zeCommandQueueSynchronize LAUNCH=zeCommandListAppendLaunchKernel ;;
	esac
	rm -rf thapi-traces
	"$@"
}

everywhere() {
	on_each_backend prepare "$@"
}

launched() {
	check "calls(\"$LAUNCH\") == $1 and commands(\"plain\") == $1 and .run.untimed_commands == 0"
}

# Builds the libraries $INSIDE_WAIT and $FORK_LOCK.
build_helpers() {
	INSIDE_WAIT=$SHARED/inside_wait-$backend.so FORK_LOCK=$SHARED/fork_lock.so
	once "$INSIDE_WAIT" build_c -shared -fPIC -DWAIT="$WAIT" "$HERE/inside_wait.c" -o "$INSIDE_WAIT"
	once "$FORK_LOCK" build_c -shared -fPIC "$HERE/fork_lock.c" -o "$FORK_LOCK"
}

copy_opener() {
	once "$SHARED/opener" build_c "$HERE/opener.c" -o "$SHARED/opener" -ldl
	cp "$SHARED/opener" .
}
