"""Compares iprof's tally of a run with CUPTI's own account of another."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from running import Finding

LONG_KERNEL_NS = 100_000
TOLERANCE = 0.05
_NOT_A_KERNEL = re.compile(r"Total$|cuMem(cpy|set|Prefetch)\w*$|cuGraphLaunch\w*$|graph mem(cpy|set)$")


class Total(NamedTuple):
    launches: int
    ns: int


def reference_kernels(text: str, with_graphs: bool) -> dict[str, Total]:
    kernels: dict[str, Total] = {}
    for line in text.splitlines():
        launches, ns, in_graph, name = line.split(" ", 3)
        if with_graphs or in_graph == "0":
            before = kernels.get(name, Total(0, 0))
            kernels[name] = Total(before.launches + int(launches), before.ns + int(ns))
    return kernels


def _times(ours: dict[str, Total], theirs: dict[str, Total]) -> Iterator[Finding]:
    for name, (launches, ns) in theirs.items():
        if ns < launches * LONG_KERNEL_NS:
            continue
        if name not in ours:
            yield Finding(False, f"no row for {name[:100]}")
            continue
        error = ours[name].ns / ours[name].launches / (ns / launches) - 1
        yield Finding(
            abs(error) <= TOLERANCE, f"{error:+.1%} on CUPTI's {ns / launches / 1000:.0f} us: {name[:60]}"
        )


def compare(tally: dict[str, Any], theirs: dict[str, Total]) -> Iterator[Finding]:
    rows = tally.get("device", {}).get("data", {})
    ours = {
        name: Total(row["call"], row["time"]) for name, row in rows.items() if not _NOT_A_KERNEL.match(name)
    }
    # Without the names, which two demanglers may spell differently.
    counts = [sorted(each.launches for each in side.values()) for side in (ours, theirs)]
    yield Finding(
        counts[0] == counts[1],
        f"{sum(counts[0])} launches of {len(ours)} kernels; CUPTI has {sum(counts[1])} of {len(theirs)}",
    )
    yield from _times(ours, theirs)
    notes = tally["run"]["notes"]
    yield Finding(not notes, " ".join(notes) or "nothing untimed or untraced")
