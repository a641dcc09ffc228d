# --explain on Intel's real driver.
# bats file_tags=unsanitized
load ../helpers/common
load ../helpers/intel
load ../helpers/explain

@test "Intel's driver: host work after a wait is a gap, and before it is hidden" {
	explain -- "$THAPI_TEST_INTEL/run" "$(intel_program overlap)" after
	explained '(.explanation.busy / 1e6 | . > 399 and . < 401) and on_path("lengthy") > 390 and on_path("read_input") >= 195'
	explained '.explanation.findings | any(.subject == "read_input" and .saving >= 1.95e8 and (.text | contains("Append")))'
	explain -- "$THAPI_TEST_INTEL/run" "$(intel_program overlap)" before
	explained 'on_path("lengthy") > 390 and hidden("read_input") >= 195 and (.explanation.findings | all(.subject != "read_input"))'
}

@test "Intel's driver: a wait after each launch takes the host's work that the kernel could hide" {
	explain -- "$THAPI_TEST_INTEL/run" "$(intel_program overlap)" each
	explained 'saving("wait-each-launch") >= 30 and (finding("wait-each-launch").text | startswith("99 times") and contains("in-order command list"))'
}
