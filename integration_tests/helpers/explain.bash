# For the tests of --explain.

# explained CONDITION: like check, with the functions of explain.jq too.
explained() {
	check "include \"explain\"; $1"
}

# explain [-STATUS] ARGUMENTS: like profile, and checks that the explanation's parts add up.
explain() {
	local status_first=()
	[[ $1 != -[0-9]* ]] || { status_first=("$1") && shift; }
	profile "${status_first[@]}" --explain "$@"
	explained adds_up
}
