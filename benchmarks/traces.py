"""What a full trace costs to record and to analyse."""

from __future__ import annotations

import json
import os
import re
import shutil
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from measuring import Command, Sample, Sampler, bursts, seconds_and_peak, verdict

# A burst fills several trace files, so that it pays for making them.
RECORDED_CALLS = 500_000
LTTNG_CALLS = 20_000
RECORDED_LAUNCHES = 2_000
CALLED = "clGetPlatformInfo"
ANALYSED_CALLS = 1_000_000
ANALYSIS_ROUNDS = 7


def show(title: str, value: float, unit: str, target: str, met: bool) -> bool:
    print(f"{title:44} {value:7.2f} {unit:7} {target:14} {verdict(met)}", flush=True)
    return met


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def require(what: str, found: object, expected: object) -> None:
    if found != expected:
        raise SystemExit(f"bench: {what}: found {found}, expected {expected}")


def counted(iprof: str, run: Path, *options: str) -> tuple[int, int]:
    """The cheapest calls, and the timed commands."""
    tally = json.loads(output_of(iprof, "-r", run, "--json", *options))
    calls = tally["host"]["1"]["data"].get(CALLED, {}).get("call", 0)
    return calls, tally.get("device", {}).get("data", {}).get("empty", {}).get("call", 0)


def in_pairs(baseline: Sampler, traced: Sampler, pairs: int) -> list[tuple[Sample, Sample]]:
    """One more pair comes first, to warm up."""
    return [(baseline(), traced()) for _ in range(pairs + 1)][1:]


def traced_pairs(baseline: Command, traced: Command, pairs: int) -> list[tuple[Sample, Sample]]:
    with bursts(baseline) as baseline_sample, bursts(traced) as traced_sample:
        return in_pairs(baseline_sample, traced_sample, pairs)


def show_floors(title: str, samples: list[tuple[Sample, Sample]], target: float) -> bool:
    ns = median(traced["ns"] - baseline["ns"] for baseline, traced in samples)
    floors = median((traced["ns"] - baseline["ns"]) / baseline["floor_ns"] for baseline, traced in samples)
    return show(f"{title} (+{ns:.0f} ns)", floors, "floors", f"at most {target}", floors <= target)


def show_ratio(title: str, samples: list[tuple[Sample, Sample]], target: float) -> bool:
    ns = median(baseline["ns"] for baseline, _ in samples)
    ratio = median(traced["ns"] / baseline["ns"] for baseline, traced in samples)
    return show(f"{title} ({ns:.0f} ns)", ratio, "times", f"at most {target}", ratio <= target)


def calls_in_trace(iprof: str, programs: Path, pairs: int, run: Path) -> bool:
    calls = [str(programs / "calls"), str(RECORDED_CALLS), "0"]
    samples = traced_pairs(calls, [iprof, "--no-analysis", "--trace-output", str(run), *calls], pairs)
    require("calls in the trace", counted(iprof, run, "--from-events")[0], (pairs + 1) * RECORDED_CALLS)
    return show_floors("a call in a full trace", samples, 3)


def calls_in_ring(iprof: str, programs: Path, pairs: int, run: Path) -> bool:
    calls = [str(programs / "calls"), str(RECORDED_CALLS), "0"]
    samples = traced_pairs(calls, [iprof, "--ring-size=16M", "--trace-output", str(run), *calls], pairs)
    require("calls in the tally", counted(iprof, run)[0], (pairs + 1) * RECORDED_CALLS)
    require("a ring with over 150,000 calls", counted(iprof, run, "--from-events")[0] > 150_000, True)
    return show_floors("a call in a ring of 16 MiB", samples, 2)


def launches_in_trace(iprof: str, programs: Path, pairs: int, run: Path, batch: int) -> bool:
    """All on one core, iprof too, since the driver's threads otherwise make the times erratic."""
    pinned = ["taskset", "--cpu-list", str(max(os.sched_getaffinity(0)))]
    launches = [str(programs / "launches"), str(RECORDED_LAUNCHES), str(batch)]
    traced = [iprof, "--no-analysis", "--trace-output", str(run), *launches, "plain"]
    samples = traced_pairs([*pinned, *launches, "timed"], pinned + traced, pairs)
    require("commands in the trace", counted(iprof, run, "--from-events")[1], (pairs + 1) * RECORDED_LAUNCHES)
    return show_ratio(f"{batch} launches a wait, to self-timed", samples, 1.12)


@contextmanager
def bare_session(output: Path) -> Iterator[None]:
    """With the buffers and contexts of iprof's own session, and no filter. A daemon must be running."""
    name = f"bench-{os.getpid()}"
    output_of("lttng", "--no-sessiond", "create", name, "--output", output)
    try:
        for step in (
            "enable-channel --subbuf-size 1M --num-subbuf 4 --blocking-timeout 2000000 bare",
            "add-context --type vpid --type vtid",
            "enable-event --channel bare bare:*",
        ):
            output_of("lttng", *step.split(), "--userspace", "--session", name)
        output_of("lttng", "start", name)
        yield
    finally:
        output_of("lttng", "destroy", name)


def fields_and_count(trace: Path, name: str) -> tuple[list[list[str]], int]:
    """The names of the fields of the last entry and exit, and how many pairs there are."""
    with subprocess.Popen(["babeltrace2", trace], stdout=subprocess.PIPE, text=True) as reader:
        last, count = {}, 0
        for line in reader.stdout or ():
            for side in ("entry", "exit"):
                if name + side in line:
                    last[side] = line
                    count += 1
    return [re.findall(r"(\w+) = ", line) for line in last.values()], count // 2


def calls_through_lttng(iprof: str, programs: Path, pairs: int, run: Path) -> bool:
    arguments = [str(LTTNG_CALLS), "0"]
    traced = [iprof, "--transport=lttng", "--trace-output", str(run / "ours"), str(programs / "calls")]
    bare = ["env", "LTTNG_UST_ALLOW_BLOCKING=1", str(programs / "tracepoints")]
    with bursts(traced + arguments) as traced_sample:
        traced_sample()
        with bare_session(run / "bare"), bursts(bare + arguments) as bare_sample:
            samples = in_pairs(bare_sample, traced_sample, pairs)
    fields, count = fields_and_count(run / "bare", "bare:")
    require("bare pairs", count, (pairs + 1) * LTTNG_CALLS)
    require("LTTng's events", fields_and_count(run / "ours", CALLED + "_"), (fields, count + LTTNG_CALLS))
    return show_ratio("a call through LTTng, to a bare pair", samples, 1.2)


def recording(iprof: str, programs: Path, pairs: int, scratch: Path) -> list[bool]:
    """One case after the other: LTTng's consumer would otherwise take a core from the rest."""
    fewer = max(pairs // 5, 2)
    runs = scratch / "recorded"
    met = [
        calls_in_trace(iprof, programs, fewer, runs / "trace"),
        calls_in_ring(iprof, programs, fewer, runs / "ring"),
        *(launches_in_trace(iprof, programs, pairs, runs / f"batch{each}", each) for each in (1, 100)),
    ]
    if (programs / "tracepoints").exists():
        met.append(calls_through_lttng(iprof, programs, fewer, runs / "lttng"))
    shutil.rmtree(runs)
    return met


def seconds(command: Command) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    return time.perf_counter() - start


def analysis(iprof: str, program: str, scratch: Path) -> list[bool]:
    small, large = str(scratch / "small"), str(scratch / "large")
    for run, count in ((small, ANALYSED_CALLS), (large, 10 * ANALYSED_CALLS)):
        with bursts([iprof, "--no-analysis", "--trace-output", run, program, str(count), "1"]) as sample:
            sample()
        require("calls in the trace", counted(iprof, Path(run), "--from-events")[0], count)
    dummy = ["babeltrace2", small, "-o", "dummy"]
    reports = [
        ("tally from events, against -o dummy", "--from-events", dummy, 30),
        ("timeline, against -o dummy", "--timeline=/dev/null", dummy, 8),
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
    met = recording(iprof, programs, pairs, scratch)
    return all(met + analysis(iprof, program, scratch))
