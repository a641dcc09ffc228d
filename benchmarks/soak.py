"""A long run: its counts must be exact, and its memory flat. See docs/performance.md."""

from __future__ import annotations

import subprocess
from pathlib import Path

from counting import CALLS_IN_TALLY, COMMANDS_IN_TALLY, require_counts, tally_of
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


def soak(start: Command, program: Command, place: str, expected: int, scratch: Path) -> bool:
    """`start` ends with iprof."""
    title = Path(program[0]).name
    run = scratch / f"soak-{title}"
    options = ["--ring-size", RING, "--trace-output", str(run), "--no-analysis"]
    peaks = []
    with bursts([*start, *options, *program]) as sample:
        for _ in range(BURSTS):
            sample()
            peaks.append(resident_kib(program[0]))
    require_counts([tally_of(start[-1], run)], {place: expected})
    growth = peaks[-1] - peaks[0]
    disk = sum(path.stat().st_size for path in run.glob("trace/[0-9]*")) >> 20
    met = growth < SLACK_KIB
    print(
        f"{title}: {expected:,} counted; {growth} KiB more memory than at a tenth; "
        f"{disk} MiB of trace: {verdict(met)}",
        flush=True,
    )
    return met


def run_soak(prefix: Path, programs: Path, drivers: dict[str, Command], scratch: Path) -> bool:
    """`drivers` has, for each API, how to run its programs."""
    met = []
    print()
    for api, start in drivers.items():
        iprof = [*start, str(prefix / "bin/iprof")]
        stem = "" if api == "opencl" else f"{api}_"
        calls = [str(programs / f"{stem}calls"), str(CALLS // BURSTS), "1"]
        launches = [str(programs / f"{stem}launches"), str(LAUNCHES // BURSTS), "100", "plain"]
        if Path(calls[0]).exists():
            met.append(soak(iprof, calls, CALLS_IN_TALLY[api], CALLS, scratch))
            met.append(soak(iprof, launches, COMMANDS_IN_TALLY, LAUNCHES, scratch))
    return all(met)
