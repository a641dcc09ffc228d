"""How near --explain's savings are to those of the real fixes, and what it costs."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
from pathlib import Path
from statistics import median

from measuring import Command, bursts, seconds_and_peak
from traces import output_of, require, show

# Each has a scenario in integration_tests/explain/waste.c.
RULES = ["small-transfers", "wait-each-launch", "tiny-kernels", "compile", "warm-up", "host-gap"]
# With their scenarios in integration_tests/data/waste.c.
# PoCL has no pinned memory, and so cannot show pageable-transfer.
DATA_RULES = {rule: rule for rule in ("round-trip", "repeated-upload", "rebuild")} | {
    "allocate-in-loop": "temporaries"
}
DATA_MIB = "16"
ROUNDS = 5
CALLS = 1_000_000


def run_waste(command: Command, directory: Path, is_cold: bool) -> list[str]:
    """Returns the lines that it printed. A cold run has a cache of PoCL's that is new."""
    cache = directory / ("cold" if is_cold else "warm")
    if is_cold:
        shutil.rmtree(cache, ignore_errors=True)
    environment = os.environ | {"POCL_CACHE_DIR": str(cache), "TEST_DATA_MIB": DATA_MIB}
    done = subprocess.run(command, cwd=directory, env=environment, check=True, capture_output=True, text=True)
    return done.stdout.splitlines()


def estimate(iprof: str, waste: str, rule: str, directory: Path) -> bool:
    """The time really saved is that of the untraced program."""
    is_cold = rule == "warm-up"
    explain = [iprof, "--explain", "--json"]
    scenario = DATA_RULES.get(rule, rule)
    if rule in DATA_RULES:
        explain += ["--hash-transfers", "--capture-range", "all"]
    run_waste([waste, scenario], directory, False)
    estimates, savings = [], []
    for _ in range(ROUNDS):
        slow = int(run_waste([waste, scenario], directory, is_cold)[0])
        fixed = int(run_waste([waste, scenario, "fixed"], directory, False)[0])
        report = json.loads(run_waste([*explain, waste, scenario], directory, is_cold)[-1])
        findings = report["explanation"]["findings"]
        estimates.append(sum(each["saving"] for each in findings if each["rule"] == rule))
        savings.append(slow - fixed)
    ratio = median(estimates) / median(savings)
    title = f"{rule}: estimate to {median(savings) / 1e6:.0f} ms saved"
    return show(title, ratio, "times", "0.7 to 1.3", 0.7 <= ratio <= 1.3)


def cost(iprof: str, title: str, commands: dict[int, Command], scratch: Path) -> list[bool]:
    """`commands` has one that makes so many calls, for each of two sizes."""
    run = scratch / "explained"
    times, peaks, ratios = [], [], []
    for calls, command in commands.items():
        with bursts([iprof, "--no-analysis", "--trace-output", str(run), *command]) as sample:
            sample()
        explain = [iprof, "-r", str(run), "--explain"]
        report = json.loads(output_of(*explain, "--json"))
        require("all calls", report["host"]["1"]["data"]["Total"]["call"] >= calls, True)
        require(
            "the path's length",
            report["explanation"]["critical_path"]["time"],
            report["run"]["recorded_time"],
        )
        pairs = [
            (seconds_and_peak(explain), seconds_and_peak([iprof, "-r", str(run), "--timeline=/dev/null"]))
            for _ in range(3)
        ]
        times.append(median(seconds for (seconds, _), _ in pairs))
        peaks.append(max(peak for (_, peak), _ in pairs))
        ratios.append(median(ours[0] / timeline[0] for ours, timeline in pairs))
        shutil.rmtree(run)
    growth = times[1] / times[0]
    return [
        show(f"{title}: to the timeline ({times[1]:.2f} s)", ratios[1], "times", "at most 2", ratios[1] <= 2),
        show(
            f"  memory at 10^7 calls (10^6: {peaks[0]:.1f} MiB)", peaks[1], "MiB", "under 200", peaks[1] < 200
        ),
        show("  time at 10^7 calls against 10^6", growth, "times", "about 10", growth < 15),
    ]


def run_explain(prefix: Path, programs: Path, on_cuda_driver: Command, scratch: Path) -> bool:
    iprof = str(prefix / "bin/iprof")
    waste = str(programs.parent / "integration_tests/explain/waste")
    sizes = (CALLS, 10 * CALLS)
    print()
    met = [estimate(iprof, waste, rule, scratch) for rule in RULES]
    met += [
        estimate(iprof, str(programs.parent / "integration_tests/data/cl"), rule, scratch)
        for rule in DATA_RULES
    ]
    met += cost(iprof, "plain calls", {n: [str(programs / "calls"), str(n), "1"] for n in sizes}, scratch)
    if (programs / "cuda_launches").exists():
        launches = [*on_cuda_driver, str(programs / "cuda_launches")]
        met += cost(
            iprof, "launch and wait", {n: [*launches, str(n // 2), "1", "plain"] for n in sizes}, scratch
        )
    return all(met)
