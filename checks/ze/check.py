#!/usr/bin/env python3
"""Checks iprof's Level Zero backend on this machine's first device. CC and CFLAGS choose the compiler.

Exits with 0 if every check is met, 1 if one is not, and 77 if there is no device.
"""

from __future__ import annotations

import argparse
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
sys.dont_write_bytecode = True
sys.path.append(str(HERE.parent))

from running import SKIPPED, Command, Finding, add_iprof_option, output_of, report, summarise  # noqa: E402


def traced(iprof: str, command: Command) -> tuple[Finding, dict[str, Any], str]:
    """Whether the program behaved, the tally, and what the program wrote to stderr."""
    untraced = output_of(command)
    done = subprocess.run(
        [iprof, "--json", "--", *command], capture_output=True, text=True, timeout=600, check=False
    )
    output, _, tally = done.stdout.rstrip("\n").rpartition("\n")
    return (
        Finding(output + "\n" == untraced, "the output is as untraced"),
        json.loads(tally or "{}"),
        done.stderr,
    )


def rows(tally: dict[str, Any], kernel: str, count: int, directions: dict[str, int]) -> Iterator[Finding]:
    found = tally.get("device", {}).get("data", {}).get(kernel, {}).get("call")
    moved = tally.get("traffic", {}).get("1", {}).get("data", {}).get("Total", {}).get("directions")
    untimed = tally.get("run", {}).get("untimed_commands")
    yield Finding(found == count, f"{found} of {count} times {kernel}")
    yield Finding(moved == directions, f"bytes {moved}, of {directions}")
    yield Finding(untimed == 0, f"{untimed} commands untimed")


def transfers(iprof: str, program: str) -> Iterator[Finding]:
    behaved, tally, errors = traced(iprof, [program])
    yield behaved
    yield from rows(tally, "zeCommandListAppendMemoryFill", 200, {"other": 9_830_400, "d2h": 6_553_600})
    own = re.search(r"own time: (\d+)", errors)
    ours = tally.get("device", {}).get("data", {}).get("zeCommandListAppendMemoryCopy", {}).get("time", 0)
    # Each of the 100 is rounded to a nanosecond.
    yield Finding(
        own is not None and abs(ours - int(own[1])) <= 100,
        f"copies took {ours} ns; by the program's events {own and own[1]}",
    )


def sycl(iprof: str, scratch: str) -> Iterator[Finding]:
    if not shutil.which("icpx"):
        print("  SKIPPED: icpx is not on PATH")
        return
    output_of(["icpx", "-fsycl", "-O2", f"{HERE}/saxpy.cpp", "-o", f"{scratch}/saxpy"])
    for adapter in "01":
        for order in ([], ["in-order"]):
            settings = ["env", "ONEAPI_DEVICE_SELECTOR=level_zero:0", f"SYCL_UR_USE_LEVEL_ZERO_V2={adapter}"]
            behaved, tally, _ = traced(iprof, [*settings, f"{scratch}/saxpy", *order])
            for met, text in (behaved, *rows(tally, "Saxpy", 100, {"h2d": 8192, "d2h": 4096})):
                yield Finding(met, f"adapter {int(adapter) + 1}{', in order' if order else ''}: {text}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add_iprof_option(parser)
    iprof = parser.parse_args().iprof
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["THAPI_HOME"] = scratch
        compiler = shlex.split(f"{os.environ.get('CC', 'cc')} {os.environ.get('CFLAGS', '')}")
        program = f"{scratch}/transfers"
        if subprocess.run(
            [*compiler, f"{HERE}/transfers.c", "-o", program, "-lze_loader"], check=False
        ).returncode:
            print("FAILED: the check needs Level Zero's headers and loader; CFLAGS can say where they are")
            return 1
        if subprocess.run([program], capture_output=True, check=False).returncode == SKIPPED:
            print("SKIPPED: there is no Level Zero device here, so nothing was checked")
            return SKIPPED
        return summarise(
            report("transfers", transfers(iprof, program)) + report("SYCL", sycl(iprof, scratch))
        )


if __name__ == "__main__":
    sys.exit(main())
