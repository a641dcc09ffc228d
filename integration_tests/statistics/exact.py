"""exact.py TALLY LISTING...: compares a tally's statistics with those of the listed events.

A job has a listing for each rank. Prints how many rows agree.
"""

import json
import math
import re
import statistics
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

LINE = re.compile(r"(\S+) - .*?vtid: (\d+) - \w+:(\w+):? ?(.*)")
FIELD = re.compile(r'(\w+): ("[^"]*"|[^,]*)')
DAY = 86400 * 10**9

Key = tuple[str, str]


def ns(clock: str) -> int:
    hours, minutes, seconds, fraction = map(int, re.split("[:.]", clock))
    return ((hours * 60 + minutes) * 60 + seconds) * 10**9 + fraction


def between(start: str, end: str) -> int:
    return (ns(end) - ns(start)) % DAY


def times_in(listing: Path, commands: dict[str, list[dict[str, str]]]) -> dict[Key, list[int]]:
    """Each row's times, in the order of their starts."""
    times: dict[Key, list[tuple[int, int]]] = defaultdict(list)
    entries: dict[str, list[str]] = defaultdict(list)
    lines = LINE.findall(listing.read_text())

    def add(section: str, name: str, start: str, time: int) -> None:
        times[section, name].append((between(lines[0][0], start), time))

    for now, thread, event, rest in lines:
        fields = {name: value.strip('"') for name, value in FIELD.findall(rest)}
        if event.endswith("_entry"):
            entries[thread].append(now)
        elif event.endswith("_exit"):
            start = entries[thread].pop()
            add("host", event.removesuffix("_exit"), start, between(start, now))
        elif event == "range_pop":
            add("ranges", fields["name"], fields["start_time"], between(fields["start_time"], now))
        elif event == "command":
            add("device", fields["name"], fields["submit_time"], int(fields["duration_ns"]))
            commands[fields["name"]].append(fields)
    return {key: [time for _, time in sorted(pairs)] for key, pairs in times.items()}


def expect(name: str, row: dict[str, Any], key: str, exact: float, slack: float) -> None:
    if abs(row[key] - exact) > slack:
        sys.exit(f"{name}: {key} is {row[key]}, and not {exact}")


def main() -> None:
    tally = json.loads(Path(sys.argv[1]).read_text())
    commands: dict[str, list[dict[str, str]]] = defaultdict(list)
    ranks = [times_in(Path(listing), commands) for listing in sys.argv[2:]]
    tables = {"host": tally["host"]["1"], "device": tally["device"], "ranges": tally["ranges"]}
    compared = 0
    for section, name in {key for rank in ranks for key in rank}:
        row = tables[section]["data"][name]
        if "error" in row:
            continue
        times = sorted(time for rank in ranks for time in rank.get((section, name), []))
        # The listing rounds both ends of a time to a nanosecond.
        expect(name, row, "call", len(times), 0)
        expect(name, row, "first", max(rank.get((section, name), [0])[0] for rank in ranks), 2)
        expect(name, row, "stddev", statistics.pstdev(times), 2)
        for key, percent in ("median", 50), ("p95", 95):
            exact = times[math.ceil(len(times) * percent / 100) - 1]
            expect(name, row, key, exact, 0.04 * exact + 2)
        compared += 1
    for name, each in commands.items():
        row = tally["device"]["data"][name]
        assert row["kind"] == each[0]["kind"], name
        expect(
            name, row, "queued", sum(between(c["submit_time"], c["start_time"]) for c in each), len(each) + 1
        )
        if row["kind"] == "transfer":
            rate = sum(int(c["bytes"]) for c in each) * 1e9 / row["time"]
            expect(name, tally["traffic"]["1"]["data"][name], "bandwidth", rate, 1)
    print(compared)


main()
