"""What a full trace costs to record and to analyse."""

from __future__ import annotations

import shutil
import subprocess
import time
from pathlib import Path
from statistics import median

from measuring import Command, bursts, seconds_and_peak, verdict

RECORDED_CALLS = 100_000
ANALYSED_CALLS = 1_000_000
ANALYSIS_ROUNDS = 7
MIB = 1 << 20


def show(title: str, value: float, unit: str, target: str, met: bool) -> bool:
    print(f"{title:44} {value:7.2f} {unit:7} {target:14} {verdict(met)}", flush=True)
    return met


def recording(iprof: str, calls: Command, pairs: int, scratch: Path) -> list[bool]:
    """One transport after the other: LTTng's consumer would otherwise take a core from ours."""
    floors = {}
    for name, option in {
        "ctf": "--transport=ctf",
        "ring": "--ring-size=16M",
        "lttng": "--transport=lttng",
    }.items():
        run = scratch / name
        traced = [iprof, option, "--trace-output", str(run), "--", *calls]
        with bursts(calls) as untraced_sample, bursts(traced) as traced_sample:
            samples = [(untraced_sample(), traced_sample()) for _ in range(pairs + 1)][1:]
        floors[name] = median(
            (with_["ns"] - without["ns"]) / without["floor_ns"] for without, with_ in samples
        )
        shutil.rmtree(run)
    share = floors["ctf"] / floors["lttng"]
    return [
        show("a traced call with its arguments", floors["ctf"], "floors", "at most 5", floors["ctf"] <= 5),
        show(
            f"the same, against LTTng's {floors['lttng']:.1f} floors",
            share,
            "times",
            "at most 1/3",
            share <= 1 / 3,
        ),
        show(
            "a traced call, into a ring of 16 MiB", floors["ring"], "floors", "at most 5", floors["ring"] <= 5
        ),
    ]


def seconds(command: Command) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    return time.perf_counter() - start


def analysis(iprof: str, program: str, scratch: Path) -> list[bool]:
    small, large = str(scratch / "small"), str(scratch / "large")
    for run, count in ((small, ANALYSED_CALLS), (large, 10 * ANALYSED_CALLS)):
        with bursts([iprof, "--no-analysis", "--trace-output", run, program, str(count), "1"]) as sample:
            sample()
    dummy = ["babeltrace2", small, "-o", "dummy"]
    reports = [
        ("tally from events, against -o dummy", "--from-events", dummy, 20),
        ("timeline, against -o dummy", "--timeline=/dev/null", dummy, 3),
        ("listing, against babeltrace2's text", "--trace", dummy[:2], 4),
    ]
    met = []
    for title, option, peer, target in reports:
        speed = median(seconds(peer) / seconds([iprof, "-r", small, option]) for _ in range(ANALYSIS_ROUNDS))
        met.append(show(title, speed, "times", f"at least {target}", speed >= target))
        short, small_peak = seconds_and_peak([iprof, "-r", small, option])
        long, large_peak = seconds_and_peak([iprof, "-r", large, option])
        flat = large_peak < 100 and abs(large_peak - small_peak) < 2
        met.append(
            show(
                f"  memory at 10^7 calls (10^6: {small_peak:.1f} MiB)", large_peak, "MiB", "same, < 100", flat
            )
        )
        met.append(
            show("  time at 10^7 calls against 10^6", long / short, "times", "about 10", long / short < 15)
        )
    return met


def run_traces(prefix: Path, programs: Path, pairs: int, scratch: Path) -> bool:
    iprof, program = str(prefix / "bin/iprof"), str(programs / "calls")
    print()
    met = recording(iprof, [program, str(RECORDED_CALLS), "1"], pairs, scratch)
    return all(met + analysis(iprof, program, scratch))
