"""What tracing adds to submissions on Intel's real driver, while the device is far behind."""

from __future__ import annotations

import os
from pathlib import Path
from statistics import median

from counting import SOME, count_at, require_counts, tally_of
from measuring import bursts, measure_rounds, verdict

TARGET = 1.2
KERNEL_NS = 1_000_000
# Each sample waits a second for its kernels.
MOST_PAIRS = 20


def require_all_timed(iprof: str, home: Path) -> None:
    launches = "host.1.data.zeCommandListAppendLaunchKernel.call"
    tallies = [tally_of(iprof, run) for run in home.glob("thapi-traces/thapi*")]
    launched = sum(count_at(tally, launches) for tally in tallies)
    require_counts(tallies, {launches: SOME, "device.data.work.time": launched * KERNEL_NS})


def run_intel(prefix: Path, programs: Path, pairs: int, scratch: Path) -> bool:
    driver = Path(os.environ.get("THAPI_TEST_INTEL", "")) / "run"
    if not driver.exists() or not (programs / "ze_backlog").exists():
        print("\nIntel's driver is not there, and is not measured.")
        return True
    iprof, home = str(prefix / "bin/iprof"), scratch / "intel"
    home.mkdir()
    program = [str(driver), str(programs / "ze_backlog")]
    variants = {
        "own": [*program, "timed"],
        "iprof": ["env", f"THAPI_HOME={home}", iprof, "--", *program, "plain"],
    }
    rounds = measure_rounds(variants, bursts, min(pairs, MOST_PAIRS))
    require_all_timed(iprof, home)
    ratio = median(each["iprof"]["ns"] / each["own"]["ns"] for each in rounds)
    own = median(each["own"]["ns"] for each in rounds)
    print(
        f"\nIntel's driver, submitting 1,000 kernels of 1 ms: {ratio:.2f} times a program that times itself"
        f" ({own * ratio:.0f} ns against {own:.0f} ns each); target {TARGET}: {verdict(ratio <= TARGET)}"
    )
    return ratio <= TARGET
