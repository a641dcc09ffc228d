# For the tests of --sample: a sysfs of their own, the vendors' stand-ins, and what their programs call.
# shellcheck disable=SC2034 # for the test files
STEPS=$SHARED/counter_steps
OFTEN=--sample-interval=10ms

# with_library FOLDER/NAME SOURCE [FLAGS]
with_library() {
	mkdir -p "$SHARED/${1%/*}"
	once "$SHARED/$1" compile -shared -fPIC -o "$SHARED/$1" "$TESTS/drivers/$2" "${@:3}"
	export LD_LIBRARY_PATH=$SHARED/${1%/*}${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
}

with_nvml() {
	with_library nvml/libnvidia-ml.so.1 nvml.c
}

with_steps() {
	once "$STEPS" compile -o "$STEPS" "$TESTS/counters/steps.c" -I"$PREFIX/include" -L"$LIBDIR" -Wl,-rpath,"$LIBDIR" -lThapi
}

# Whatever the machine has is left out.
only() {
	export THAPI_SAMPLE_SOURCES=$1 THAPI_SYSFS=$PWD/sys
}

# put FILE TEXT: in place and at once, as sysfs changes.
put() {
	[[ $1 != */* ]] || mkdir -p "${1%/*}"
	{ printf '%-48s\n' "$2" >&4; } 4<>"$1"
}

# name DIRECTORY TEXT
name() {
	mkdir -p "$1"
	echo "$2" >"$1/name"
}

# rapl_zone ID NAME MICROJOULES
rapl_zone() {
	name "sys/class/powercap/$1" "$2"
	put "sys/class/powercap/$1/max_energy_range_uj" 262143328850
	put "sys/class/powercap/$1/energy_uj" "$3"
}

# status_field PID NAME: sets $field, which is 0 if the process has gone.
status_field() {
	local line lines=()
	field=0
	mapfile -t lines 2>/dev/null <"/proc/$1/status" || true
	for line in "${lines[@]}"; do
		[[ $line != "$2:"* ]] || field=${line##*$'\t'}
	done
}

# For a command under iprof: waits until each source has been read twice more.
settle() {
	local iprof=$$ sampler first field
	until status_field "$iprof" Name && [[ $field == iprof ]]; do
		status_field "$iprof" PPid
		iprof=$field
		((iprof)) || return
	done
	for sampler in $(pgrep -x -r R,S,D -P "$iprof" thapi-sampler); do
		status_field "$sampler" voluntary_ctxt_switches
		first=$field
		while ((field > 0 && field < first + 4)); do
			sleep 0.04
			status_field "$sampler" voluntary_ctxt_switches
		done
	done
}

# step FILE TEXT: the value stands for a while, with no other change near it.
step() {
	settle
	put "$@"
	settle
}

export -f put status_field settle step

# counter SOURCE DEVICE NAME CONDITION
counter() {
	check "[.counters[] | select(.source == \"$1\" and (.device // \"\") == \"$2\" and .name == \"$3\")] | length == 1 and (.[0] | $4)"
}

# level SOURCE DEVICE NAME VALUE UNIT
level() {
	counter "$1" "$2" "$3" "[.min, .mean, .max, .unit, .total] == [$4, $4, $4, \"$5\", null]"
}

has_no_note() {
	check '.run.note_codes - ["nothing-recorded"] == []'
}

# has_one_note CODE TEXT
has_one_note() {
	check ".run.note_codes - [\"nothing-recorded\"] == [\"$1\"]"
	contains "$(tally '.run.notes')" "$2"
}
