# Known answers of the rules about data, for the program of data/ that $backend names. $DATA_RUNNER starts it on
# the stand-in for Intel's GPU, which moves no data and so cannot be read back.
# shellcheck disable=SC2154 # on_each_backend sets backend

need_hashing() {
	[[ -e $LIBDIR/thapi/libThapiHash.so ]] || skip "built without xxHash"
}

explain_data() {
	local hashing=()
	[[ ! -e $LIBDIR/thapi/libThapiHash.so ]] || hashing=(--hash-transfers)
	echo "$*"
	explain "${hashing[@]}" --capture-range all -- ${DATA_RUNNER:+"$DATA_RUNNER"} "$PROGRAMS/data/$backend" "$@"
}

# finds RULE START_OF_TEXT ARGUMENTS. On a busy machine a pause can dwarf the waste, so it may try again.
finds() {
	for _ in 1 2 3 4; do
		explain_data "${@:3}"
		[[ $(tally "include \"explain\"; finding(\"$1\")") == null ]] || break
	done
	explained "finding(\"$1\") | (.text | startswith(\"$2\")) and .where == \"all\""
	# Level Zero's barriers count as work, and nothing is read back behind a download.
	[[ -n ${DATA_RUNNER-} || "$backend ${*: -1}" == "ze at-once" ]] || explained "finding(\"$1\").text | contains(\"unless\") | not"
}

# lacks RULE ARGUMENTS
lacks() {
	explain_data "${@:2}"
	explained "finding(\"$1\") == null"
}

shows_round_trip() {
	finds round-trip "20 uploads" round-trip
	explained 'finding("repeated-upload") == null and (finding("round-trip").text | contains("20.97MB"))'
	[[ -n ${DATA_RUNNER-} ]] || finds round-trip "20 uploads" round-trip at-once
	lacks round-trip round-trip fixed
	lacks round-trip round-trip changed
}

shows_repeated_upload() {
	finds repeated-upload "20 uploads" repeated-upload
	lacks repeated-upload repeated-upload fixed
	lacks repeated-upload repeated-upload changed
	[[ -n ${DATA_RUNNER-} ]] || lacks repeated-upload repeated-upload reset
}

shows_rebuild() {
	finds rebuild "4 builds of a source" rebuild
	lacks rebuild rebuild fixed
}

shows_allocate_in_loop() {
	finds allocate-in-loop "20 allocations" allocate-in-loop
	explained 'finding("repeated-upload") == null'
	lacks allocate-in-loop allocate-in-loop fixed
}

# For a runtime whose allocations are quick.
shows_temporaries() {
	finds allocate-in-loop "19984 allocations" temporaries
	lacks allocate-in-loop temporaries fixed
}

shows_pageable_transfer() {
	finds pageable-transfer "20 copies" pageable-transfer
	lacks pageable-transfer pageable-transfer fixed
}
