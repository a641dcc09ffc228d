# However a program ends, its finished calls and the work that it waited for are kept.
# shellcheck disable=SC2154 # bats' run sets stderr and stderr_lines
load ../helpers/common

@test "_exit, abort, SIGSEGV and SIGKILL" {
	scenario -3 processes/dying finish _exit
	check '.run.complete'
	for death in "134 abort" "139 SIGSEGV" "137 SIGKILL"; do
		scenario "-${death% *}" processes/dying finish "${death#* }"
		check ".run.complete == false and (.run.notes[0] | test(\"signal $((${death% *} - 128)) \"))"
	done
}

@test "every way of waiting keeps the work" {
	for wait in wait-for-event blocking-read poll-status other-queue callback; do
		scenario -137 processes/dying "$wait" SIGKILL
	done
}

@test "the call that it died in is named" {
	scenario -137 processes/dying inside-call SIGKILL
	contains "$stderr" "was in clFinish"
	run -0 iprof -r
	[[ $output =~ "Incomplete: process "[0-9]+" died while thread "[0-9]+" was in clFinish." ]]
}

@test "exit() from a signal handler, in the middle of a call" {
	scenario -4 processes/dying inside-call exit
	contains "$stderr" "exited while thread"
}

@test "a crash behind a shell script" {
	profile -139 sh -c "'$PROGRAMS/processes/dying' finish SIGSEGV; exit \$?"
	check_expected
	check '.run.complete == false'
}
