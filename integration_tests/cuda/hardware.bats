# The checks that need a GPU, and as much of them as can be tried without one.
# bats file_tags=slow,unsanitized
load ../helpers/common
load ../helpers/cuda

CHECKS=$PREFIX/share/thapi/checks/cuda

@test "on a GPU: every step of the hardware check" {
	cp -a "$PREFIX" copied
	LD_LIBRARY_PATH=$GIVEN_LIBRARY_PATH run copied/share/thapi/checks/cuda/check.py
	[[ $status != 77 || $output != SKIPPED:* ]] || skip "${output#SKIPPED: }"
	echo "$output" >&3
	((status == 0))
}

@test "the hardware checks' programs compile" {
	need_command nvcc
	for program in workloads queues launch_cost; do
		nvcc -std=c++17 -arch=sm_90 -Werror all-warnings "$CHECKS/$program.cu" -o "$program"
	done
	run -2 ./workloads
	[[ -z $(toolkit_library libcublas.so) ]] || nvcc -std=c++17 "$CHECKS/blas.cu" -o blas -lcublas
	[[ -z $(toolkit_library libcufft.so) ]] || nvcc -std=c++17 "$CHECKS/fft.cu" -o fft -lcufft
}

@test "the hardware checks' comparison passes what agrees, and fails what does not (test driver)" {
	need_command nvcc
	use_test_cupti
	run -0 "$CHECKS/check.py" --output agrees -- "$PROGRAMS/cuda/streams" own-events
	contains "$output" "met    events: 100 launches of 1 kernels; CUPTI has 100 of 1"
	contains "$output" "met    cupti: +0.0% on CUPTI's 50500 us: work"
	contains "$output" "met    cupti: 0 of 100 commands start before their submission"
	[[ $(cut -d: -f1 agrees/program/commands.txt | head -5 | xargs) == "events cupti untraced build-reference reference" ]]
	run -1 "$CHECKS/check.py" --output differs -- "$PROGRAMS/cuda/streams" private-launch
	contains "$output" "MISSED events: 1 launches of 1 kernels; CUPTI has 2 of 2"
	contains "$output" "met    cupti: 2 launches"
}
