"""A long run: its counts must be exact, and its memory flat. See docs/performance.md."""

from __future__ import annotations

import json
import subprocess
from pathlib import Path

from measuring import Command, bursts, verdict

BURSTS = 10
CALLS = 10**8
LAUNCHES = 10**7
RING = "16M"
SLACK_KIB = 2048


def resident_kib(program: str) -> int:
    """Of the newest process of that name, with the pages of its ring."""
    pid = subprocess.run(["pgrep", "-nf", f"^{program} "], check=True, capture_output=True, text=True).stdout
    lines = Path(f"/proc/{pid.strip()}/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith("VmHWM"))


def soak(title: str, start: Command, program: Command, expected: int, run: Path) -> bool:
    tally = run.with_suffix(".json")
    options = ["--ring-size", RING, "--trace-output", str(run), "-j", "--analysis-output", str(tally)]
    peaks = []
    with bursts([*start, *options, *program]) as sample:
        for _ in range(BURSTS):
            sample()
            peaks.append(resident_kib(program[0]))
    report = json.loads(tally.read_text())
    calls = max(row["call"] for name, row in report["host"]["1"]["data"].items() if name != "Total")
    counted = report["device"]["data"]["Total"]["call"] if expected == LAUNCHES else calls
    growth = peaks[-1] - peaks[0]
    disk = sum(path.stat().st_size for path in run.glob("trace/[0-9]*")) >> 20
    met = counted == expected and report["run"]["complete"] and growth < SLACK_KIB
    print(
        f"{title}: {counted:,} counted; {growth} KiB more memory than at a tenth; "
        f"{disk} MiB of trace: {verdict(met)}",
        flush=True,
    )
    return met


def run_soak(prefix: Path, programs: Path, drivers: dict[str, Command], scratch: Path) -> bool:
    """`drivers` has, for the start of a program's name, how to run it."""
    met = []
    print()
    for api, start in drivers.items():
        iprof = [*start, str(prefix / "bin/iprof")]
        calls = [str(programs / f"{api}calls"), str(CALLS // BURSTS), "1"]
        launches = [str(programs / f"{api}launches"), str(LAUNCHES // BURSTS), "100", "plain"]
        if Path(calls[0]).exists():
            met.append(soak(f"{api}calls", iprof, calls, CALLS, scratch / f"soak-{api}calls"))
            met.append(soak(f"{api}launches", iprof, launches, LAUNCHES, scratch / f"soak-{api}launches"))
    return all(met)
