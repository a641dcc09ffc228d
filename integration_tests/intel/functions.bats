# Functions that are newer than some headers, on Intel's real driver. A whole run repeats these with the oldest.
# bats file_tags=unsanitized
load ../helpers/common
load ../helpers/intel

@test "Intel's driver: a graph is one command under either spelling, and its capture gets nothing of ours" {
	export TEST_XE_LAG_US=5
	on_each_gpu "$(intel_program replays)" graph exp
	on_each_gpu "$(intel_program replays)" graph ext
	on_each_gpu "$(intel_program replays)" graph-of-two-lists
}

@test "Intel's driver: lists, launches, copies and fills with parameters" {
	TEST_XE_LAG_US=5 on_each_gpu "$(intel_program replays)" with-parameters
}

@test "Intel's driver: a mutable list is timed through its changes" {
	on_each_gpu "$(intel_program replays)" mutable-list
}

@test "Intel's driver: counter-based events with no description, and with times on the host's clock" {
	on_each_gpu "$(intel_program events)" default-description
	on_each_gpu "$(intel_program events)" host-times
	on_each_gpu "$(intel_program events)" host-times zex
}
