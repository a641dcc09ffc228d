"""Records the jobs that are fuzzed. They are made anew each time, to have all that iprof stores today."""

from __future__ import annotations

import json
import os
import re
import shutil
import struct
import subprocess
import sys
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
TRACE = "--no-analysis"
# The steps of ranks.c, and iprof's options.
JOBS = {
    "tallied": (32, ["--sample"]),  # it has summaries, and enough times for histograms
    "short": (1, [TRACE, "--hash-transfers"]),  # the quickest to read
    "sampled": (1, [TRACE, "--sample"]),
    "long": (4, [TRACE, "--hash-transfers", "--call-stacks"]),  # enough repeats for the rules of --explain
}
PACKET_SIZES_OFFSET = 32  # in struct packet_header


def _output(*command: str | Path, cwd: Path) -> str:
    result = subprocess.run(command, cwd=cwd, check=False, timeout=300, capture_output=True, text=True)
    if result.returncode:
        raise SystemExit(f"fuzz: {command[0]} failed: {result.stderr}")
    return result.stdout


def _shorten_schema(path: Path, listing: str) -> None:
    """Reading the events that the trace lacks would take most of each run's time."""
    used = set(re.findall(r"lttng_ust_\w+:\w+", listing))
    parts: list[dict[str, Any]] = json.loads(path.read_text())
    for schema in (part["schema"] for part in parts[1:]):
        schema["events"] = [event for event in schema["events"] if event["name"] in used]
        text = json.dumps(schema["events"])
        constants = schema["constants"].items()
        schema["constants"] = {
            name: group | {"values": group["values"][:4]} for name, group in constants if f'"{name}"' in text
        }
    path.write_text(json.dumps(parts, separators=(",", ":")))


def _shorten_counters(path: Path) -> None:
    content = path.read_bytes()
    # A file is longer than its records, the last of which may end with zeros.
    path.write_bytes(content[: len(content.rstrip(b"\0")) // 64 * 64 + 512])


def _shorten_packet(path: Path) -> None:
    content = bytearray(path.read_bytes())
    content_bits, packet_bits = struct.unpack_from("QQ", content, PACKET_SIZES_OFFSET)
    if packet_bits == 8 * len(content):
        struct.pack_into("QQ", content, PACKET_SIZES_OFFSET, content_bits, content_bits)
        path.write_bytes(content[: content_bits // 8])


def _shorten_trace(iprof: Path, place: Path) -> None:
    listing = _output(iprof, "-r", "job", "-t", cwd=place)
    for rank in place.glob("job/ranks/*"):
        _shorten_schema(rank / "schema.json", listing)
        (rank / "trace/metadata").unlink()
        for packet in rank.glob("trace/[0-9]*"):
            _shorten_packet(packet)
    if _output(iprof, "-r", "job", "-t", cwd=place).count("\n") != listing.count("\n"):
        raise SystemExit("fuzz: the shortened job has lost events")


def _record(iprof: Path, place: Path, steps: int, options: list[str]) -> None:
    command = ["--trace-output", "job", *options, "../a.out", str(steps)]
    place.mkdir()
    _output("mpirun.mpich", "-n", "2", iprof, *command, cwd=place)
    tally = json.loads(_output(iprof, "-r", "job", "--json", "--metadata", cwd=place))
    tally.pop("callers", None)
    (place / "job/saved.json").write_text(json.dumps(tally))
    for counters in place.glob("job/ranks/*/counters/*"):
        _shorten_counters(counters)
    if TRACE in options:
        _shorten_trace(iprof, place)


def _add_energy_meter(sysfs: Path) -> None:
    zone = sysfs / "class/powercap/intel-rapl:0"
    zone.mkdir(parents=True)
    for name, text in {"name": "package-0", "energy_uj": "5", "max_energy_range_uj": "1000"}.items():
        (zone / name).write_text(f"{text}\n")
    os.environ["THAPI_SYSFS"] = str(sysfs)


def record(iprof: Path, place: Path) -> None:
    """Leaves `NAME/job` there for each of JOBS, with its saved tally in it."""
    flags = ["-g", "-D_GNU_SOURCE", f"-I{ROOT}", f"-I{ROOT}/headers"]
    shutil.rmtree(place, ignore_errors=True)
    place.mkdir(parents=True)
    _output("mpicc.mpich", *flags, HERE / "ranks.c", HERE.parent / "work/opencl.c", "-lOpenCL", cwd=place)
    _add_energy_meter(place / "sys")
    for name, (steps, options) in JOBS.items():
        _record(iprof, place / name, steps, options)


if __name__ == "__main__":
    record(Path(sys.argv[1]), Path(sys.argv[2]))
