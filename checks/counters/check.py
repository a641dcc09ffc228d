#!/usr/bin/env python3
"""Checks the counters of iprof -s on this node, against the same meters read in other ways.

Run it on a node that is otherwise idle. Exits with 0 if every check is met, 1 if one is not, and 77 if
there is no source but /proc.
"""

from __future__ import annotations

import argparse
import json
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
sys.dont_write_bytecode = True
sys.path.append(str(HERE.parent))

from running import SKIPPED, Finding, StepError, add_iprof_option, output_of, report, summarise  # noqa: E402
from under_sampling import SYSFS, growth, totals  # noqa: E402

Counters = dict[str, dict[str, Any]]

MOST_SHARE_OF_CORE = 0.005
# A wrong unit is off by a thousand at least.
PLAUSIBLE = {"W": (0.01, 20_000), "Hz": (1e7, 1e10), "C": (5, 120), "%": (0, 100)}
# What a source must give on a node that has this file.
EXPECTED = {
    "nvml": "module/nvidia",
    "amdgpu": "bus/pci/drivers/amdgpu/0*",
    "sysman": "bus/pci/drivers/[ix][9e]*/0*",
    "cray": "cray/pm_counters/energy",
    "cxi": "class/cxi/*",
    "infiniband": "class/infiniband/*/ports/*/counters",
}


def title_of(counter: dict[str, Any]) -> str:
    return " ".join(counter[key] for key in ("source", "device", "name") if key in counter)


def sources(tally: dict[str, Any]) -> Iterator[Finding]:
    found = {each["source"] for each in tally.get("counters", [])}
    for source, pattern in EXPECTED.items():
        if any(SYSFS.glob(pattern)):
            yield Finding(source in found, f"the node has hardware for {source}, and its counters")
    for code, note in zip(tally["run"]["note_codes"], tally["run"]["notes"]):
        if code == "counters-refused":
            print(f"  SKIPPED {note}")
        elif code.startswith("counters-"):
            yield Finding(False, note)


def plausible(counters: Counters) -> Iterator[Finding]:
    for title, counter in counters.items():
        # A clock or a meter of a part that sleeps reads 0.
        if counter["unit"] in PLAUSIBLE and counter["max"]:
            least, most = PLAUSIBLE[counter["unit"]]
            text = f"{title} is at most {counter['max']:.4g} {counter['unit']}"
            yield Finding(least <= counter["max"] <= most, text)


def between(counters: Counters, inner: dict[str, float], outer: dict[str, float]) -> Iterator[Finding]:
    """iprof reads before the program's first reading and after its last, and within ours."""
    for title in sorted(inner.keys() & outer.keys()):
        ours = counters.get(title, {}).get("total", -1)
        yield Finding(
            inner[title] - 1e-3 <= ours <= outer[title] + 1e-3,
            f"{title} grew by {ours:.6g}, between {inner[title]:.6g} and {outer[title]:.6g}",
        )


def against_nvidia_smi(counters: Counters) -> Iterator[Finding]:
    columns = {
        "power.draw": ("power", 1),
        "temperature.gpu": ("temperature", 1),
        "clocks.mem": ("memory_clock", 1e6),
    }
    query = ["nvidia-smi", f"--query-gpu=index,{','.join(columns)}", "--format=csv,noheader,nounits"]
    for line in output_of(query).splitlines():
        index, *values = line.split(", ")
        for (name, scale), value in zip(columns.values(), values):
            if value.replace(".", "").isdigit():
                theirs, title = float(value) * scale, f"nvml gpu{index} {name}"
                ours = counters.get(title, {"min": -1, "max": -1})
                yield Finding(
                    ours["min"] * 0.7 <= theirs <= ours["max"] * 1.3,
                    f"{title} is {ours['min']:.4g} to {ours['max']:.4g}; nvidia-smi has {theirs:.4g}",
                )


def nested(counters: Counters) -> Iterator[Finding]:
    """A meter is no less than those inside it, but for when each was updated."""
    energy = {
        title[: -len(" energy")]: each["total"] for title, each in counters.items() if each["unit"] == "J"
    }
    for whole, joules in energy.items():
        if whole == "cray node":
            parts = [each for name, each in energy.items() if name.startswith("cray ") and name != whole]
        else:
            parts = [each for name, each in energy.items() if name in (f"{whole}.0", f"{whole}.1")]
        if parts:
            yield Finding(
                sum(parts) <= joules * 1.1, f"{whole} took {joules:.4g} J, its parts {sum(parts):.4g}"
            )


def check(iprof: str, seconds: float) -> int:
    before = totals()
    command = [
        iprof,
        "-s",
        "-j",
        "--",
        sys.executable,
        "-B",
        str(HERE.parent / "under_sampling.py"),
        str(seconds),
    ]
    own, tally = map(json.loads, output_of(command).splitlines())
    outer = growth(before)
    counters = {title_of(each): each for each in tally.get("counters", [])}
    results = report("sources", sources(tally))
    if not results and all(each["source"] in ("host", "network") for each in counters.values()):
        print("SKIPPED: this node has no source but /proc, so nothing was checked")
        return SKIPPED
    results += report("units", plausible(counters))
    results += report("totals", between(counters, own["growth"], outer))
    results += report("meters inside others", nested(counters))
    if shutil.which("nvidia-smi") and any(title.startswith("nvml") for title in counters):
        results += report("nvidia-smi", against_nvidia_smi(counters))
    share = own["share_of_core"]
    cost = Finding(share < MOST_SHARE_OF_CORE, f"sampling takes {share:.2%} of a core")
    return summarise(results + report("cost", iter([cost])))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add_iprof_option(parser)
    parser.add_argument("--seconds", type=float, default=10, help="for how long to sample (default 10)")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["THAPI_HOME"] = scratch
        try:
            return check(arguments.iprof, arguments.seconds)
        except StepError as error:
            print(f"FAILED {error}")
            return 1


if __name__ == "__main__":
    sys.exit(main())
