# Other people's programs give the same results traced and untraced.
# bats file_tags=unsanitized
load ../helpers/common

# Debian's Python, which has python3-pyopencl.
PYOPENCL=(/usr/bin/python3 "$TESTS/opencl/saxpy.py")

@test "clinfo" {
	# PoCL derives the memory sizes from what is free at the moment.
	POCL_MEMORY_LIMIT=1 same_as_untraced clinfo --raw
	check 'calls("clGetDeviceInfo") > 100 and .run.complete'
}

@test "clinfo on Oclgrind" {
	use_oclgrind
	same_as_untraced clinfo --raw
	check 'calls("clGetDeviceInfo") > 50'
}

@test "clpeak --kernel-latency" {
	without_latency() { sed -E 's/latency : [0-9.]+ us/latency/'; }
	untraced=$(clpeak --kernel-latency | without_latency)
	profile clpeak --kernel-latency
	diff <(echo "$untraced") <(without_latency <<<"$output")
	contains "$untraced" "Kernel launch latency"
	# Two launches to warm up, then 20,000 with a wait and two time queries each.
	check 'calls("clEnqueueNDRangeKernel") == 20002 and commands("global_bandwidth_v1_local_offset") == 20002'
	check 'calls("clFinish") == 20001 and calls("clGetEventProfilingInfo") == 40000'
	check '.run | .complete and .untimed_commands == 0 and .devices[0].busy_time < .wall_time'
}

@test "a pyopencl script" {
	same_as_untraced "${PYOPENCL[@]}"
	[[ $output == "7333888.0 0" ]]
	check 'commands("saxpy") == 7 and traffic("Total") == [2, 8192, {other: 0, h2d: 4096, d2h: 4096, d2d: 0}]'
}

@test "a pyopencl script on Oclgrind" {
	use_oclgrind
	same_as_untraced "${PYOPENCL[@]}"
	check 'commands("saxpy") == 7'
}

@test "Python's multiprocessing, by fork and by spawn" {
	for method in fork spawn; do
		profile -e "${PYOPENCL[@]}" "$method"
		check '[.device[].data.saxpy.call] == [7, 7, 7] and ([.device[].Process] | unique | length) == 3'
		check '.run.complete'
	done
}
