"""Writes a job whose events are given, for the tests and the benchmark of --explain. See docs/format.md.

Each rank has the description, the counters and the schema of one real run, and a trace of its own.
"""

from __future__ import annotations

import json
import os
import struct
from array import array
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Union

# A sequence has a value for each repetition of the events.
Value = Union[int, str, Sequence[int]]
Event = tuple[str, Value, dict[str, Value]]

HEADER = struct.Struct("<4I5Q2I")
MAGIC = 0xC1FC1FC1
ABSENT_POINTEE = struct.pack("<BI", 3, 0)
# The clock's reading at the job's start.
FIRST_TICK = 10**12
WORLD = 0x5E1F
PATTERNS = ("barrier", "all_to_all", "one_to_all", "all_to_one", "prefix", "neighbours", "other")


@dataclass
class Host:
    name: str = "node0"
    offset: int = 0  # of its time of day, in nanoseconds
    drift: float = 0


def call(function: str, entry: Value, end: Value, *written: tuple[str, dict[str, Value]]) -> list[Event]:
    """With the tracer's own events that follow its exit."""
    return [
        (f"{function}_entry", entry, {}),
        (f"{function}_exit", end, {}),
        *((name, end, fields) for name, fields in written),
    ]


class SyntheticJob:
    def __init__(self, template: Path, directory: Path, size: int) -> None:
        """`template` is a rank's run, which has used each backend whose events are to be written."""
        self.template, self.directory = template, directory
        self.description = json.loads((template / "run.json").read_text())
        self.types = {
            event["name"].partition(":")[2]: (part["first_id"] + event["id"], event["fields"])
            for part in json.loads((template / "schema.json").read_text())
            for event in part["schema"]["events"]
        }
        self.counters = next((template / "counters").iterdir())
        self.pid = int(self.counters.name.partition("-")[0])
        directory.mkdir()
        job = {"format": 2, "key": "0", "launcher": "synthetic", "size": size}
        (directory / "job.json").write_text(json.dumps(job))

    def encode(self, events: list[Event], repetitions: int = 1) -> bytes:
        """Times are ticks. Fields that are left out are zero."""
        pattern = bytearray()
        columns: list[tuple[int, int, Sequence[int]]] = []

        def add(value: Value, size: int) -> None:
            if isinstance(value, str):
                pattern.extend(value.encode() + b"\0")
            elif isinstance(value, int):
                pattern.extend(value.to_bytes(size, "little", signed=value < 0))
            else:
                columns.append((len(pattern), size, value))
                pattern.extend(bytes(size))

        for name, time, values in events:
            number, fields = self.types[name]
            add(number, 2)
            add(time, 8)
            for field in fields:
                if "shape" in field:
                    pattern.extend(ABSENT_POINTEE)
                else:
                    is_text = field["type"]["kind"] == "text"
                    add(values.get(field["name"], "" if is_text else 0), field["type"].get("size", 0))
        encoded = pattern * repetitions
        for offset, size, column in columns:
            words = array("q", column).tobytes()
            for byte in range(size):
                encoded[offset + byte :: len(pattern)] = words[byte::8]
        return bytes(encoded)

    def describe(self, rank: int, end: int, host: Host) -> dict[str, Any]:
        trace, ended = self.description["trace"], self.description["end"]
        launch, wall = ended["ns"] - ended["wall_ns"], round((end - FIRST_TICK) * (1 + host.drift))
        day = trace["time_of_day_ns"] + host.offset
        return {
            **self.description,
            "rank": rank,
            "hostname": host.name,
            "trace": {**trace, "ticks": FIRST_TICK, "ns": launch, "time_of_day_ns": day},
            "end": {**ended, "ticks": end, "ns": launch + wall, "wall_ns": wall},
        }

    def add_rank(self, rank: int, events: bytes, end: int, host: Host) -> None:
        """A tick is a true nanosecond, which the host's clock measures wrongly."""
        run = self.directory / "ranks" / str(rank)
        (run / "counters").mkdir(parents=True)
        (run / "trace").mkdir()
        (run / "run.json").write_text(json.dumps(self.describe(rank, end, host)))
        for name in ("control", "schema.json", f"counters/{self.counters.name}"):
            os.link(self.template / name, run / name)
        # The control file says how many packets there are.
        for sequence in range(sum(1 for _ in (self.template / "trace").glob("[0-9]*"))):
            content = b"" if sequence else events
            bits = 8 * (HEADER.size + len(content))
            padding = bytes(-len(content) % 8)
            sizes = (bits, bits + 8 * len(padding))
            first = end if sequence else FIRST_TICK
            header = HEADER.pack(MAGIC, 0, 1, 1, first, end, *sizes, sequence, self.pid, self.pid)
            (run / "trace" / f"1-{sequence}").write_bytes(header + content + padding)
