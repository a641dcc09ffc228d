# Registering and removing callbacks.
# bats file_tags=threads
load ../helpers/common
load ../helpers/work

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	build_c -shared -fPIC "$SOURCE/benchmarks/empty_subscriber.c" -o empty.so
	# shellcheck disable=SC2086 # several flags
	build_c $API_FLAGS -I"$SOURCE" "$TESTS/subscribers/callbacks.c" -o callbacks -lOpenCL
}

callbacks() {
	use_test_driver
	profile --subscriber "$BATS_FILE_TMPDIR/empty.so" "${@:2}" "$BATS_FILE_TMPDIR/callbacks" "$1"
	check_expected
}

@test "a callback is registered, removed and registered again, and duplicates are detected" {
	callbacks registering
}

@test "from inside a callback, whose own calls and marks come back to none" {
	callbacks from-callback
}

@test "from four threads, while they call, launch and publish" {
	callbacks threads
	callbacks threads --transport ctf
}

# bats test_tags=unsanitized
@test "notifying allocates nothing" {
	callbacks no-allocation
}
