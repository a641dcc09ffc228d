"""What call stacks and CPU sampling cost. See docs/performance.md."""

from __future__ import annotations

import os
import shutil
import sys
from contextlib import AbstractContextManager
from pathlib import Path
from statistics import median

from counting import COMMANDS_IN_TALLY, SOME, Counts, counted, each_sample, require_counts, tally_of
from measuring import Command, Sampler, bursts, measure_rounds, verdict

LAUNCHES = 20_000
BUSY_ROUNDS = 50_000_000
MIB = 1 << 20
COMMANDS_WITH_STACK = "callers.device.empty.0.call"
SAMPLED: Counts = {"cpu.hz": 1000, "cpu.data.work.samples": SOME}


def on_test_driver(programs: Path) -> Command:
    return ["env", f"OCL_ICD_VENDORS={programs.parent / 'integration_tests/drivers/opencl.so'}"]


def busy(programs: Path, times: int = 1) -> Command:
    """A thread for each processor, so that the sampler's own work is taken from the program."""
    return ["env", "BENCH_BUSY=1", str(programs / "stacks"), str(BUSY_ROUNDS * times), str(processors())]


def processors() -> int:
    return min(len(os.sched_getaffinity(0)), 64)


def added_by_stacks(
    iprof: str, programs: Path, pairs: int, program: Command, also: Counts
) -> tuple[float, float]:
    """To a launch, in nanoseconds and in floors. The stacks' tally must have `also`."""
    start = [*on_test_driver(programs), iprof]

    def counting(command: Command) -> AbstractContextManager[Sampler]:
        if "--call-stacks" not in command:
            return counted(bursts, each_sample(COMMANDS_IN_TALLY, LAUNCHES))(command)
        return counted(bursts, lambda samples: {COMMANDS_WITH_STACK: samples * LAUNCHES, **also})(command)

    variants = {"plain": start + program, "stacks": [*start, "--call-stacks", *program]}
    rounds = measure_rounds(variants, counting, pairs)
    ns = median(each["stacks"]["ns"] - each["plain"]["ns"] for each in rounds)
    return ns, ns / median(each["plain"]["floor_ns"] for each in rounds)


def run_call_stacks(iprof: str, programs: Path, pairs: int) -> bool:
    ns, floors = added_by_stacks(iprof, programs, pairs, [str(programs / "stacks"), str(LAUNCHES), "1"], {})
    print(
        f"a stack of 16 frames adds {ns:.0f} ns, {floors:.1f} floors, to a launch; "
        f"target 25 floors: {verdict(floors <= 25)}"
    )
    return floors <= 25


def run_python_frames(iprof: str, programs: Path, pairs: int) -> bool:
    script = Path(__file__).with_name("python_frames.py")
    program = [sys.executable, str(script), str(programs / "under_python.so"), str(LAUNCHES)]
    # After the C library's few frames come Python's, and this one is the recursion on either thread.
    recursion = script.read_text().splitlines().index("        descend(frames_left - 1)") + 1
    also: Counts = {"callers.device.empty.0.stack.8.line": recursion}
    ns, floors = added_by_stacks(iprof, programs, pairs, [*program, "main"], also)
    print(
        f"a stack with 10 Python frames adds {ns:.0f} ns, {floors:.1f} floors, to a launch; "
        f"target 45 floors: {verdict(floors <= 45)}"
    )
    other_ns, other_floors = added_by_stacks(iprof, programs, pairs, [*program, "thread"], also)
    print(f"on another thread, without the GIL: {other_ns:.0f} ns, {other_floors:.1f} floors")
    return floors <= 45


def run_sampling(iprof: str, programs: Path, pairs: int, scratch: Path) -> bool:
    if not shutil.which("perf"):
        print("perf is not installed, so sampling is not compared with it")
        return True
    perf = ["perf", "record", "-q", "-e", "cpu-clock:u", "-F", "1000", "--call-graph", "dwarf"]
    variants = {
        "untraced": busy(programs),
        "iprof": [iprof, "--sample-cpu=1000", *busy(programs)],
        "perf": [*perf, "--no-buildid", "-o", str(scratch / "perf.data"), *busy(programs)],
    }
    rounds = measure_rounds(variants, counted(bursts, lambda _: SAMPLED), pairs)
    ours, theirs = (
        median(each[name]["ns"] / each["untraced"]["ns"] for each in rounds) for name in ("iprof", "perf")
    )
    against = median(each["iprof"]["ns"] / each["perf"]["ns"] for each in rounds)
    print(
        f"sampling at 1 kHz: {ours:.3f} times untraced, and perf {theirs:.3f}; "
        f"{against:.3f} times perf's; target 1: {verdict(against <= 1)}"
    )
    return against <= 1


def footprint(command: Command, expected: Counts, run: Path, key: str) -> tuple[float, int]:
    """Peak memory in KiB, and the run's bytes of disk."""
    with bursts(command) as sample:
        peak = sample()[key]
    require_counts([tally_of(command[0], run)], expected)
    disk = sum(path.stat().st_blocks * 512 for path in run.rglob("*"))
    shutil.rmtree(run)
    return peak, disk


def run_growth(iprof: str, programs: Path, scratch: Path) -> bool:
    run = scratch / "growth"
    start = [iprof, "--trace-output", str(run)]
    # On PoCL, since the test driver frees no event.
    launches: list[tuple[Command, Counts]] = [
        ([*start, "--call-stacks", str(programs / "stacks"), str(n), "1"], {COMMANDS_WITH_STACK: n})
        for n in (20 * LAUNCHES, 200 * LAUNCHES)
    ]
    sampled = [([*start, "--sample-cpu=1000", *busy(programs, n)], SAMPLED) for n in (20, 200)]
    met = True
    for title, commands, key in (
        ("the program, with stacks", launches, "peak_kib"),
        ("iprof, sampling", sampled, "parent_peak_kib"),
    ):
        (short, short_disk), (long, long_disk) = (footprint(*each, run, key) for each in commands)
        same = long - short < 2048 and long_disk - short_disk < MIB / 16
        print(
            f"{title}: {short / 1024:.1f} MiB and {short_disk // 1024} KiB of disk; ten times as long, "
            f"{long / 1024:.1f} MiB and {long_disk // 1024} KiB; target the same: {verdict(same)}"
        )
        met &= same
    return met


def run_stacks(prefix: Path, programs: Path, pairs: int, scratch: Path) -> bool:
    iprof = str(prefix / "bin/iprof")
    print()
    return all(
        [
            run_call_stacks(iprof, programs, pairs),
            run_python_frames(iprof, programs, pairs),
            run_sampling(iprof, programs, pairs, scratch),
            run_growth(iprof, programs, scratch),
        ]
    )
