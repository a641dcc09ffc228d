# Counts, bytes and device times of every kind of command.
load ../helpers/common

both_ways() {
	scenario "$@" events
	scenario "$@"
}

@test "kernels, tasks, native kernels, markers and barriers" {
	both_ways opencl/commands kernels
}

@test "buffers: reads, writes, copies, fills, rectangles, migrations and maps" {
	both_ways opencl/commands buffers
}

@test "images" {
	both_ways opencl/commands images
}

@test "SVM" {
	both_ways opencl/commands svm
}

@test "a command buffer that is replayed 100 times" {
	both_ways opencl/commands command-buffer
}

@test "Intel USM, through the extension functions of two platforms (test driver)" {
	use_test_driver
	both_ways opencl/on_test_driver usm
}

@test "Oclgrind behind the loader: kernels, buffers and images" {
	use_oclgrind
	both_ways opencl/commands kernels
	both_ways opencl/commands buffers
	both_ways opencl/commands images
}

@test "Oclgrind in the loader's place" {
	need_command oclgrind
	run -0 --separate-stderr oclgrind iprof -j --analysis-output tally.json "$PROGRAMS/opencl/commands" buffers events
	check_expected
	check '.run.devices[0].name == "Oclgrind Simulator"'
}

@test "--no-profile counts calls and traffic, and times nothing" {
	profile "$PROGRAMS/opencl/commands" buffers
	mv tally.json timed.json
	profile --no-profile "$PROGRAMS/opencl/commands" buffers
	check '.device == null and .run.untimed_commands == 0 and .run.devices == []'
	[[ $(tally '[calls("Total"), (.traffic | del(.[].data[].bandwidth))]') == "$(tally '[calls("Total"), (.traffic | del(.[].data[].bandwidth))]' timed.json)" ]]
}

@test "a host call's time is the time that it took" {
	profile "$PROGRAMS/opencl/device_work" slow-call
	check_expected
}
