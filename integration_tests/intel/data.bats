# The rules about data, on Intel's real driver.
# bats file_tags=unsanitized
# shellcheck disable=SC2034 # helpers/data.bash reads the variables
load ../helpers/common
load ../helpers/intel
load ../helpers/explain
load ../helpers/data

DATA_RUNNER=${THAPI_TEST_INTEL-}/run
backend=ze

@test "Intel's driver: round-trip and repeated-upload" {
	need_hashing
	shows_round_trip
	shows_repeated_upload
}

@test "Intel's driver: rebuild, allocate-in-loop and pageable-transfer" {
	shows_rebuild
	shows_temporaries
	shows_pageable_transfer
}

@test "Intel's driver: pageable-transfer through OpenCL" {
	backend=cl shows_pageable_transfer
}
