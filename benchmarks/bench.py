"""Measures what iprof adds, beside the untraced program and Intel's cliloader. See docs/performance.md."""

from __future__ import annotations

import argparse
import os
import re
import shutil
import subprocess
import tempfile
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from statistics import median, quantiles
from typing import Callable

from compiling import run_build
from counters import run_counters
from counting import CALLS_IN_TALLY, COMMANDS_IN_TALLY, counted, each_sample, require_counts, tally_of
from diff_and_export import run_diff_and_export
from explain import run_explain
from explain_jobs import run_explain_jobs
from growth import run_growth
from intel import run_intel
from jobs import run_jobs
from measuring import Command, Sample, Sampler, Starter, bursts, measure_rounds, verdict, whole_processes
from messages import run_messages
from soak import run_soak
from stacks import run_stacks
from traces import run_traces

CALLS = 500_000
LAUNCHES = 5_000
CALL_TARGET_FLOORS = 1.5
MIB = 1 << 20
GROUPS = (
    "memory",
    "traces",
    "stacks",
    "counters",
    "explain",
    "jobs",
    "explain-jobs",
    "messages",
    "export",
    "growth",
    "intel",
    "soak",
    "build",
)


@dataclass(frozen=True)
class Case:
    """`variants` has the baseline, and the same work under each tracer."""

    title: str
    unit: str
    target: float
    variants: dict[str, Command]
    start: Starter
    compare: Callable[[Sample, Sample], float]


def added_floors(traced: Sample, baseline: Sample) -> float:
    return (traced["ns"] - baseline["ns"]) / baseline["floor_ns"]


def ratio(traced: Sample, baseline: Sample) -> float:
    return traced["ns"] / baseline["ns"]


def added_ns(traced: Sample, baseline: Sample) -> float:
    return traced["ns"] - baseline["ns"]


def added_allocations(traced: Sample, baseline: Sample) -> float:
    return traced["allocations"] - baseline["allocations"]


def counting_calls(count: int, api: str = "opencl") -> Starter:
    return counted(bursts, each_sample(CALLS_IN_TALLY[api], count))


def counting_commands(count: int) -> Starter:
    return counted(bursts, each_sample(COMMANDS_IN_TALLY, count))


def pinned_to_one_core() -> Command:
    return ["taskset", "--cpu-list", str(max(os.sched_getaffinity(0)))]


def on_test_driver(programs: Path, api: str) -> Command:
    drivers = programs.parent / "integration_tests/drivers" / api
    return [
        "env",
        f"LD_LIBRARY_PATH={drivers}",
        f"ZE_ENABLE_ALT_DRIVERS={drivers}/driver.so",
        "TEST_ZE_INSTANT=1",
    ]


def test_driver_cases(prefix: Path, programs: Path, api: str, title: str) -> list[Case]:
    """Such a driver's calls are so cheap that a ratio would say nothing of a real one."""

    def variants(baseline: Command, traced: Command, launcher: Command) -> dict[str, Command]:
        start = on_test_driver(programs, api) + launcher
        return {"baseline": start + baseline, "iprof": [*start, str(prefix / "bin/iprof"), "--", *traced]}

    def launches(batch: int) -> dict[str, Command]:
        command = [str(programs / f"{api}_launches"), str(LAUNCHES * 4), str(batch)]
        return variants([*command, "timed"], [*command, "plain"], pinned_to_one_core())

    calls = [str(programs / f"{api}_calls"), str(CALLS), "1"]
    if not Path(calls[0]).exists():
        print(f"{title} is not built, and is not measured.")
        return []
    of_calls, of_launches = counting_calls(CALLS, api), counting_commands(LAUNCHES * 4)
    both = variants(calls, calls, [])
    return [
        Case(f"{title}: a call", "floors", CALL_TARGET_FLOORS, both, of_calls, added_floors),
        Case(f"{title}: launch and wait", "ns", 300, launches(1), of_launches, added_ns),
        Case(f"{title}: 100 to a wait", "ns", 300, launches(100), of_launches, added_ns),
        Case(f"{title}: allocations", "", 0, launches(100), of_launches, added_allocations),
    ]


def tool_cases(prefix: Path, programs: Path) -> list[Case]:
    iprof = [str(prefix / "bin/iprof")]
    annotations = [str(programs / "annotations"), str(CALLS), "1"]
    calls = [str(programs / "calls"), str(CALLS), "1"]
    subscriber = ["--subscriber", str(programs / "empty_subscriber.so")]

    outside = ["env", "BENCH_ANNOTATION=each", *annotations]
    ranges = ["env", "BENCH_ANNOTATION=range", *iprof, *annotations]
    of_ranges = counted(bursts, each_sample("ranges.data.Total.call", CALLS))

    def case(title: str, target: float, baseline: Command, measured: Command, start: Starter) -> Case:
        return Case(title, "floors", target, {"baseline": baseline, "iprof": measured}, start, added_floors)

    return [
        case("annotation, outside iprof", 0.1, annotations, outside, bursts),
        case("annotation, a range", 3, annotations, ranges, of_ranges),
        case("an empty subscriber", 1, iprof + calls, iprof + subscriber + calls, counting_calls(CALLS)),
    ]


def kokkos_cases(prefix: Path, programs: Path) -> list[Case]:
    """Each may cost what a range may."""

    def case(kind: str, row: str) -> Case:
        command = ["env", f"BENCH_KOKKOS={kind}", str(programs / "kokkos"), str(CALLS), "1"]
        variants = {"baseline": command, "iprof": [str(prefix / "bin/iprof"), *command]}
        start = counted(bursts, each_sample(f"{row}.call", CALLS))
        return Case(f"a Kokkos {kind}", "floors", 3, variants, start, added_floors)

    if not (programs / "kokkos").exists():
        print("Kokkos is not installed, and is not measured.")
        return []
    return [
        case("kernel", "ranges.data.parallel_for:solve the system"),
        case("copy", "ranges.data.deep_copy:to <- from"),
        case("allocation", "allocations.data.Host:to"),
    ]


def start_case(prefix: Path) -> Case:
    """What iprof preloads by default, against the drivers', MPI's, NVTX's and ITT's libraries alone."""

    iprof = [str(prefix / "bin/iprof")]
    baseline = [*iprof, "-b", "cl,ze,cuda,mpi"]

    def start(command: Command) -> AbstractContextManager[Sampler]:
        asked = [*command, "printenv", "LD_PRELOAD"]
        libraries = subprocess.check_output(asked, text=True, stderr=subprocess.DEVNULL).strip()
        for api in ("nvtx", "itt") if command == baseline else ():
            libraries = f"{next(prefix.rglob(f'libThapiBackend_{api}.so'))}:{libraries}"
        return whole_processes(["env", f"LD_PRELOAD={libraries}", "true"])

    return Case("a start, no layer used", "times", 1.02, {"baseline": baseline, "iprof": iprof}, start, ratio)


def reported_cases(prefix: Path, programs: Path) -> list[Case]:
    """Each may cost what a range may."""

    def case(title: str, backend: str, kind: str) -> Case:
        command = ["env", f"BENCH_REPORTED={kind}", str(programs / "reported"), str(CALLS), "1"]
        variants = {"baseline": command, "iprof": [str(prefix / "bin/iprof"), "-b", backend, *command]}
        start = counted(bursts, each_sample("host.2.data.Total.call", CALLS))
        return Case(f"reported: {title}", "floors", 3, variants, start, added_floors)

    return [
        case("OpenMP region", "omp", "region"),
        case("OpenMP copy", "omp", "copy"),
        case("SYCL wait", "sycl", "wait"),
        case("SYCL task", "sycl", "task"),
    ]


def cases(prefix: Path, programs: Path) -> list[Case]:
    tracers = {"iprof": [str(prefix / "bin/iprof"), "--"]}
    if shutil.which("cliloader"):
        tracers["cliloader"] = ["cliloader", "--quiet", "--host-timing", "--device-timing"]

    def variants(baseline: Command, traced: Command, launcher: Command) -> dict[str, Command]:
        return {"baseline": launcher + baseline} | {n: launcher + t + traced for n, t in tracers.items()}

    def calls(title: str, threads: int) -> Case:
        command = [str(programs / "calls"), str(CALLS), str(threads)]
        both = variants(command, command, [])
        return Case(title, "floors", CALL_TARGET_FLOORS, both, counting_calls(CALLS * threads), added_floors)

    def launches(title: str, batch: int) -> Case:
        count = LAUNCHES if batch > 1 else LAUNCHES // 5
        command = [str(programs / "launches"), str(count), str(batch)]
        both = variants([*command, "timed"], [*command, "plain"], pinned_to_one_core())
        return Case(title, "times", 1.15, both, counting_commands(count), ratio)

    paused = [str(programs / "calls_paused"), str(CALLS * 5), "1"]
    paused_variants = {"baseline": paused, "iprof": tracers["iprof"] + paused}
    of_nothing = counted(bursts, lambda _: {"run.toggle.stop": 1, CALLS_IN_TALLY["opencl"]: 0})
    clinfo = ["clinfo", "-l"]
    of_processes = counted(whole_processes, each_sample("run.processes", 1))
    return [
        calls("a call", 1),
        calls("a call, two threads", 2),
        Case("a call, toggled off", "floors", 0.15, paused_variants, of_nothing, added_floors),
        launches("a launch and its wait", 1),
        launches("a launch, 100 to a wait", 100),
        Case("clinfo -l, whole process", "times", 1.3, variants(clinfo, clinfo, []), of_processes, ratio),
        *tool_cases(prefix, programs),
        *kokkos_cases(prefix, programs),
        start_case(prefix),
        *reported_cases(prefix, programs),
        *test_driver_cases(prefix, programs, "cuda", "CUDA"),
        *test_driver_cases(prefix, programs, "ze", "ZE"),
    ]


def processor() -> str:
    described = subprocess.check_output(["lscpu"], text=True, env=os.environ | {"LC_ALL": "C"})
    model = re.search(r"^\s*Model name:\s*(.*)", described, re.MULTILINE)
    return f"{model[1] if model else 'an unnamed processor'}, {len(os.sched_getaffinity(0))} cores"


def readable(ns: float) -> str:
    return f"{ns:,.1f} ns" if abs(ns) < 1000 else f"{ns:,.0f} ns"


def run_case(case: Case, pairs: int) -> bool:
    rounds = measure_rounds(case.variants, case.start, pairs)
    names = list(case.variants)
    results = {name: [case.compare(each[name], each["baseline"]) for each in rounds] for name in names[1:]}
    low, middle, high = quantiles(results["iprof"], n=4)
    peer = f"{median(results['cliloader']):.2f}" if "cliloader" in results else "-"
    added = readable(median(added_ns(each["iprof"], each["baseline"]) for each in rounds))
    baseline = readable(median(each["baseline"]["ns"] for each in rounds))
    if "floor_ns" in rounds[0]["baseline"]:
        baseline += "; a floor is " + readable(median(each["baseline"]["floor_ns"] for each in rounds))
    print(
        f"{case.title:26} {added:>15} {middle:6.2f} {case.unit:6} {low:6.2f} to {high:6.2f}"
        f" {case.target:7.2f}  {verdict(middle <= case.target):6} {peer:>9}  {baseline}",
        flush=True,
    )
    return middle <= case.target


def footprint(prefix: Path, programs: Path, calls: int, run: Path) -> tuple[float, int]:
    """Bytes of memory (the application's growth, and all of iprof) and of disk."""
    command = [str(programs / "calls"), str(calls), "1"]
    with bursts(command) as sample:
        untraced = sample()
    with bursts([str(prefix / "bin/iprof"), "--trace-output", str(run), "--", *command]) as sample:
        traced = sample()
    require_counts([tally_of(str(prefix / "bin/iprof"), run)], {CALLS_IN_TALLY["opencl"]: calls})
    memory = (traced["peak_kib"] - untraced["peak_kib"] + traced["parent_peak_kib"]) * 1024
    return memory, sum(path.stat().st_blocks * 512 for path in run.rglob("*"))


def run_footprint(prefix: Path, programs: Path, scratch: Path) -> bool:
    sizes = {power: footprint(prefix, programs, 10**power, scratch / f"run{power}") for power in (6, 8)}
    print()
    for power, (memory, disk) in sizes.items():
        print(f"10^{power} calls: {memory / MIB:.1f} MiB of memory, {disk // 1024} KiB of disk")
    # The runtime's own peak varies by some hundred KiB from run to run.
    same = sizes[6][1] == sizes[8][1] and abs(sizes[6][0] - sizes[8][0]) < MIB
    met = same and all(memory + disk < 8 * MIB for memory, disk in sizes.values())
    print(f"target: under 8 MiB, and the same for both: {verdict(met)}")
    return met


def run_group(name: str, arguments: argparse.Namespace, scratch: Path) -> bool:
    prefix, programs, pairs = arguments.prefix, arguments.programs, arguments.pairs
    drivers = {"opencl": [], "cuda": on_test_driver(programs, "cuda"), "ze": on_test_driver(programs, "ze")}
    groups: dict[str, Callable[[], bool]] = {
        "memory": lambda: run_footprint(prefix, programs, scratch),
        "traces": lambda: run_traces(prefix, programs, pairs, scratch),
        "stacks": lambda: run_stacks(prefix, programs, pairs, scratch),
        "counters": lambda: run_counters(prefix, scratch),
        "explain": lambda: run_explain(prefix, programs, drivers["cuda"], scratch),
        "jobs": lambda: run_jobs(prefix, scratch),
        "explain-jobs": lambda: run_explain_jobs(prefix, scratch),
        "messages": lambda: run_messages(prefix, scratch),
        "export": lambda: run_diff_and_export(prefix, programs, scratch),
        "growth": lambda: run_growth(prefix, programs, scratch),
        "intel": lambda: run_intel(prefix, programs, pairs, scratch),
        "soak": lambda: run_soak(prefix, programs, drivers, scratch),
        "build": lambda: run_build(programs, arguments.against, scratch),
    }
    return groups[name]()


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("--prefix", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--programs", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--pairs", type=int, default=100, help="rounds for each case (default 100)")
    parser.add_argument(
        "--only",
        default="",
        help=f"run only the cases whose title holds this, or one of {', '.join(GROUPS)}",
    )
    parser.add_argument("--against", default="dd896ba", help="the commit that --only build compares with")
    arguments = parser.parse_args()
    chosen = [case for case in cases(arguments.prefix, arguments.programs) if arguments.only in case.title]
    if arguments.pairs < 2 or not (chosen or arguments.only in GROUPS):
        parser.error("--pairs must be 2 or more, and --only must match a case")

    with tempfile.TemporaryDirectory() as scratch:
        os.environ["THAPI_HOME"] = scratch
        print(f"On {processor()}. Medians of {arguments.pairs} pairs. A floor is two cycle-counter reads.\n")
        if chosen:
            print(
                f"{'':26} {'added':>15} {'':13} {'quartiles':>16} {'target':>7} {'cliloader':>17}  baseline"
            )
        met = [run_case(case, arguments.pairs) for case in chosen]
        # The build takes a quarter of an hour, and so is measured only when asked for.
        names = [arguments.only] if arguments.only else [name for name in GROUPS if name != "build"]
        met += [run_group(name, arguments, Path(scratch)) for name in names if name in GROUPS]
    return 0 if all(met) else 1


if __name__ == "__main__":
    raise SystemExit(main())
