# Patterns of device work, and the answers that the application gets.
# shellcheck disable=SC2154 # bats' run sets stderr and stderr_lines
load ../helpers/common

@test "100,001 launches" {
	scenario opencl/device_work many
}

@test "work that the program did not wait for is timed at exit" {
	scenario opencl/device_work no-wait
}

@test "a command that can never start does not hold up the exit, and is counted as untimed" {
	scenario opencl/device_work never-starts
	contains "$stderr" "2 device commands are untimed"
}

@test "one event variable for many commands" {
	scenario opencl/device_work one-event-variable
}

@test "a command that waits for a later host signal" {
	scenario opencl/device_work host-signal
}

@test "an out-of-order queue with blocked commands ahead" {
	scenario opencl/device_work out-of-order
}

# bats test_tags=threads
@test "threads that share a queue" {
	scenario opencl/device_work shared-queue
}

@test "a sub-device is shown under its device" {
	scenario -e opencl/device_work subdevices
}

@test "queues answer as untraced" {
	same_as_untraced "$PROGRAMS/opencl/answers" queues
	check 'commands("empty") == 7'
}

@test "reference counts are as untraced" {
	same_as_untraced "$PROGRAMS/opencl/answers" references
	check 'commands("empty") == 3'
}

@test "bad arguments get the runtime's own errors, which are counted" {
	same_as_untraced "$PROGRAMS/opencl/answers" bad-arguments
	check_expected
}

@test "errno is kept" {
	same_as_untraced "$PROGRAMS/opencl/answers" errno
}

@test "a stale kernel handle is refused, and a reused one has its new name (test driver)" {
	use_test_driver
	scenario opencl/on_test_driver stale-handles
}

@test "device clocks that wrap at 32, 36 and 64 bits (test driver)" {
	use_test_driver
	for bits in 32 36 64; do
		TEST_DRIVER_CLOCK_BITS=$bits scenario opencl/on_test_driver wrapping-clock
	done
}

@test "overlapping commands count once in the busy time (test driver)" {
	use_test_driver
	scenario opencl/on_test_driver overlap
}

@test "a device that refuses profiling still gets its queues (test driver)" {
	use_test_driver
	TEST_DRIVER_NO_PROFILING=1 scenario opencl/on_test_driver without-times
}

@test "clSetCommandQueueProperty neither sees nor stops our profiling (test driver)" {
	use_test_driver
	scenario opencl/on_test_driver changed-properties
}

@test "extension functions that the headers lack or have otherwise pass through, and are named (test driver)" {
	use_test_driver
	scenario opencl/on_test_driver other-revision
}
