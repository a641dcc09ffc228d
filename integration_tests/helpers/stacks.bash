# What the tests of call stacks, samples and flame graphs share.
HERE=$TESTS/stacks

setup() {
	[[ -e $LIBDIR/thapi/iprof_stacks.so ]] || skip "built without libunwind and elfutils"
	enter_test_directory
}

build_optimised() {
	build "${COMPILER:-gcc}" -g -fomit-frame-pointer "$@"
}

# For the backend of on_each_backend, or else OpenCL.
build_callers() {
	build_with_work callers -g -fomit-frame-pointer "$HERE/callers.c" "$@"
}

build_libraries() {
	build_optimised -shared -fPIC -DINNER=in_first -DFRAME_SIZE=1000 "$HERE/library.c" -o first.so
	build_optimised -shared -fPIC -DINNER=in_second -DFRAME_SIZE=9000 "$HERE/library.c" -o second.so
	build_optimised -shared -fPIC -s "$HERE/library.c" -o stripped.so
}

# weight PATTERN: the nanoseconds of the lines of out.folded that match.
weight() {
	{ grep -E -- "$1" out.folded || true; } | awk '{ sum += $NF } END { printf "%.0f\n", sum }'
}

has_stack() {
	(($(weight "$1") > 0)) || contains "$(cat out.folded)" "$1"
}

lacks_stack() {
	! grep -E -- "$1" out.folded
}
