# The hardware check's own logic, and its Python workloads on the CPU.
# shellcheck disable=SC2154 # bats' run sets output
# bats file_tags=unsanitized
load ../helpers/common
load ../helpers/cuda

CHECKS=$PREFIX/share/thapi/checks/cuda

# Every program that this nvcc builds is the script on stdin.
use_stand_in_nvcc() {
	mkdir bin
	{ echo '#!/bin/sh' && cat; } >bin/program
	# shellcheck disable=SC2016 # for the script
	printf '#!/bin/bash\n[[ $1 == --version ]] || cp %q "${@: -1}"\n' "$PWD/bin/program" >bin/nvcc
	chmod +x bin/*
	PATH=$PWD/bin:$PATH
}

is_gone() {
	[[ $(ps -o stat= -p "$1") != [^Z]* ]]
}

@test "a step that hangs, fails or gets a wrong answer leaves the others and the summary whole" {
	use_stand_in_nvcc <<-EOF
		case \$1 in
		kernels) echo "no memory" >&2; exit 3 ;;
		plain) echo "not a number" ;;
		blocked) echo figure 7 >&2 ;;
		dependent) echo "too old a GPU"; exit 77 ;;
		esac
	EOF
	run -1 "$CHECKS/check.py" --output out --only={kernels,full-queue,dependent,cost}
	summary=$(<out/summary.txt)
	contains "$output" "$summary"
	contains "$summary" "iprof: $(iprof --version | head -1)"
	contains "$summary" "FAILED events: status 3: "
	contains "$summary" "figure cupti: 7 launches fit; untraced, 7"
	contains "$summary" "SKIPPED too old a GPU"
	contains "$summary" "FAILED ValueError: could not convert"
	contains "$summary" "not met in: kernels,"
	check '.findings | map(.step) | unique == ["cost", "dependent", "full-queue", "kernels"]' out/summary.json
	grep -q "no memory" out/kernels/cupti.err
	[[ -s out/cost/traceback.txt && -s out/full-queue/events.json ]]

	run -2 "$CHECKS/check.py" --output out
	contains "$output" "out is not empty"
	run -77 "$CHECKS/check.py" --output skipped --only dependent
}

@test "a command that hangs is ended with its children at the time limit, and the next step runs" {
	run -1 timeout 60 "$PYTHON" -B - "$CHECKS/.." <<-'EOF'
		import sys
		from pathlib import Path
		sys.path.append(sys.argv[1])
		from running import Finding
		from steps import Step, run_steps

		def hangs(runner):
		    yield Finding(True, "before")
		    runner.run("deaf", ["sh", "-c", "trap '' TERM; sleep 100 & echo $! >child; wait"])

		def follows(runner):
		    yield Finding("MISSED" not in Path("summary.txt").read_text(), runner.run("echo", ["echo", "after"]).stdout)

		sys.exit(run_steps([Step("hangs", 2, hangs), Step("follows", 30, follows)], Path(), {}))
	EOF
	contains "$(<summary.txt)" $'met    before\n  FAILED deaf: stopped at its time limit of 1.0 s\nfollows\n  met    after'
	eventually is_gone "$(<child)"
}

@test "the steps' limits add up to under ten minutes, and the comparisons fail what is wrong" {
	"$PYTHON" -B - "$CHECKS" <<-'EOF'
		import sys
		from pathlib import Path
		sys.path.append(sys.argv[1])
		from check import Tools, all_steps
		from comparing import compare_copies, compare_kernels, losses, reference_totals
		from timelines import start_delays

		assert sum(step.seconds for step in all_steps(Tools(Path()))) <= 540
		account = "kernel 10 1000000 0 0 long\nkernel 5 10000 0 0 short one\nkernel 1 9 0 1 node\ncopy 2 4000 64 0 h2d\n"
		tally = {
		    "run": {"untimed_commands": 0, "note_codes": ["cuda-overlap"], "notes": ["advice"]},
		    "device": {"data": {"long": {"call": 10, "time": 1030000}, "short one": {"call": 5, "time": 20000},
		                        "cuMemcpyHtoD": {"call": 2, "time": 5000}}},
		    "traffic": {"1": {"data": {name: {"directions": {"h2d": 60}} for name in ("Total", "cuMemcpyHtoD")}}},
		}
		assert list(compare_kernels(tally, reference_totals(account, "kernel", False), True)) == [
		    (True, "15 launches of 2 kernels; CUPTI has 15 of 2"),
		    (False, "+3.0% on CUPTI's 100 us: long"),
		    ("+100.0% on CUPTI's 2 us: short one",),
		]
		assert list(compare_copies(tally, reference_totals(account, "copy", False))) == [
		    (False, "60 bytes h2d; CUPTI has 64"),
		    ("+25.0% on CUPTI's 4 us of copies h2d",),
		]
		assert losses(tally).met
		assert not losses({"run": {"note_codes": ["untimed-commands"], "notes": ["lost"]}}).met
		# A call at 9 ns, and its command at 4.
		packets = [b"\x40%c\x5a\x0a%s12345678" % each for each in ((9, b"\xf9\x02"), (4, b"\x81\x03"))]
		assert start_delays(b"".join(b"\x0a\x0e" + packet for packet in packets)) == [-5]
	EOF
}

@test "the OpenCL step, on the CPU" {
	run -0 "$CHECKS/check.py" --output out --python-device cpu --only opencl --time-factor 10
	contains "$output" "5 met, 0 not"
}

@test "the PyTorch and JAX steps, on the CPU" {
	[[ -x ${THAPI_TEST_FRAMEWORKS-}/bin/python ]] || skip "THAPI_TEST_FRAMEWORKS names no environment with PyTorch and JAX"
	run "$THAPI_TEST_FRAMEWORKS/bin/python" "$CHECKS/check.py" --output out --python-device cpu --time-factor 10 \
		--only={pytorch,slowdown,profiler,jax}
	check '.findings | all(.verdict != "FAILED") and
		(map(select(.text | endswith("the output is as untraced")) | .verdict) == [range(6) | "met"]) and
		any(.text | test("events, eager: .* us a step")) and
		any(.verdict == "met" and (.text | test("events: torch.profiler saw [1-9]")))' out/summary.json
}
