"""What a job of real ranks costs, and the merge of a very large one. See docs/performance.md."""

from __future__ import annotations

import json
import shutil
import struct
import subprocess
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from counting import COMMANDS_IN_TALLY, counted, each_sample, require_counts, tally_of
from measuring import Command, measure_rounds, seconds_and_peak, verdict, whole_processes

RANKS = 64
NODES = 10_000
RANKS_A_NODE = 12
ROWS = 100
ROUNDS = 7
LAUNCHES_OF_RANK = 100

# See docs/format.md.
MAGIC_SIZE = 8
HEAD = struct.Struct("<IIQ")
PART_RANKS, PART_ROW, PART_NOTE, PART_DISTRIBUTION = 2, 4, 6, 12
MAX_RANK_CELL = 13
Record = tuple[int, list[int], bytes]


def build(mpi: str, scratch: Path) -> str:
    here, program = Path(__file__).parent, str(scratch / mpi)
    sources = [str(here / "ranks.c"), str(here / "opencl.c")]
    flags = ["-O2", "-D_GNU_SOURCE", f"-I{here.parent}", "-o", program]
    subprocess.run([f"mpicc.{mpi}", *flags, *sources, "-lOpenCL"], check=True)
    return program


def launcher(mpi: str, ranks: int) -> Command:
    own = ["--allow-run-as-root", "--oversubscribe"] if mpi == "openmpi" else []
    return [f"mpirun.{mpi}", *own, "-n", str(ranks)]


def run_real_ranks(iprof: str, program: str, mpi: str) -> bool:
    start = launcher(mpi, RANKS)
    variants = {"untraced": [*start, program], "iprof": [*start, iprof, program]}
    of_jobs = counted(whole_processes, each_sample(COMMANDS_IN_TALLY, RANKS * LAUNCHES_OF_RANK))
    rounds = measure_rounds(variants, of_jobs, ROUNDS)
    times = median(each["iprof"]["ns"] / each["untraced"]["ns"] for each in rounds)
    seconds = median(each["untraced"]["ns"] for each in rounds) / 1e9
    print(
        f"{RANKS} ranks of {mpi}: {times:.2f} times the untraced {seconds:.1f} s; "
        f"target 1.3: {verdict(times <= 1.3)}",
        flush=True,
    )
    return times <= 1.3


def records_of(summary: bytes) -> Iterator[Record]:
    at = MAGIC_SIZE
    while at < len(summary):
        kind, count, words = HEAD.unpack_from(summary, at)
        text = at + HEAD.size + 8 * count
        yield (
            kind,
            list(struct.unpack_from(f"<{count}Q", summary, at + HEAD.size)),
            summary[text:].split(b"\0")[0],
        )
        at = text + 8 * words


def packed(kind: int, numbers: list[int], text: bytes) -> bytes:
    words = len(text) // 8 + 1
    return HEAD.pack(kind, len(numbers), words) + struct.pack(f"<{len(numbers)}Q{8 * words}s", *numbers, text)


def with_more_rows(records: list[Record]) -> list[Record]:
    """They are copies of the row that has the widest histogram."""
    rows = [place for place, (kind, _, _) in enumerate(records) if kind == PART_ROW]
    with_histogram = [place for place in rows if records[place + 1][0] == PART_DISTRIBUTION]
    widest = max(with_histogram, key=lambda place: len(records[place + 1][1]))
    (kind, numbers, name), histogram = records[widest : widest + 2]
    more: list[Record] = []
    for number in range(ROWS - len(rows)):
        more += [(kind, numbers, b"solver::step_%d(%s)" % (number, name)), histogram]
    return records[:widest] + more + records[widest:]


def for_node(record: Record, node: int) -> bytes:
    kind, numbers, text = record
    if kind in (PART_RANKS, PART_NOTE):
        numbers = [rank + node * RANKS_A_NODE for rank in numbers]
    elif kind == PART_ROW:
        numbers = [
            value + node * RANKS_A_NODE * (cell == MAX_RANK_CELL) for cell, value in enumerate(numbers)
        ]
    return packed(kind, numbers, b"x%dc0s0b0n0" % node if kind == PART_RANKS else text)


def make_synthetic_job(real: Path, job: Path, nodes: int) -> None:
    """Every node has the summary of one real node, with its own name and ranks."""
    shutil.copytree(real, job, ignore=shutil.ignore_patterns("*+*"))
    description = json.loads((job / "job.json").read_text())
    (job / "job.json").write_text(json.dumps(description | {"size": nodes * RANKS_A_NODE}))
    summary = (real / "summaries" / f"0+{RANKS_A_NODE}").read_bytes()
    records = with_more_rows(list(records_of(summary)))
    for node in range(nodes):
        content = summary[:MAGIC_SIZE] + b"".join(for_node(record, node) for record in records)
        (job / "summaries" / f"{node * RANKS_A_NODE}+{RANKS_A_NODE}").write_bytes(content)


def merge_command(iprof: str, real: Path, nodes: int) -> Command:
    job = real.with_name(f"job-{nodes}")
    make_synthetic_job(real, job, nodes)
    require_counts([tally_of(iprof, job)], {COMMANDS_IN_TALLY: nodes * RANKS_A_NODE * LAUNCHES_OF_RANK})
    return [iprof, "-r", str(job)]


def record_node(iprof: str, program: str, mpi: str, real: Path) -> None:
    command = [*launcher(mpi, RANKS_A_NODE), iprof, "--trace-output", str(real), program]
    subprocess.run(command, check=True, capture_output=True)
    require_counts([tally_of(iprof, real)], {COMMANDS_IN_TALLY: RANKS_A_NODE * LAUNCHES_OF_RANK})


def run_merge(iprof: str, program: str, mpi: str, scratch: Path) -> bool:
    real = scratch / "node"
    record_node(iprof, program, mpi, real)
    tenth, whole = (merge_command(iprof, real, nodes) for nodes in (NODES // 10, NODES))
    summaries = Path(whole[-1], "summaries")
    cat = ["env", "-C", str(summaries), "cat", *(each.name for each in summaries.iterdir())]
    rounds = measure_rounds({"tenth": tenth, "whole": whole, "cat": cat}, whole_processes, 3 * ROUNDS)
    times, growth = (
        median(each["whole"]["ns"] / each[name]["ns"] for each in rounds) for name in ("cat", "tenth")
    )
    seconds = median(each["whole"]["ns"] for each in rounds) / 1e9
    _, peak = seconds_and_peak(whole)
    met = times <= 5 and peak < 200 and growth < 12
    print(
        f"{NODES:,} nodes of {RANKS_A_NODE} ranks and {ROWS} rows merge in {seconds:.2f} s, "
        f"{times:.1f} times cat's, {growth:.1f} times a tenth's, and {peak:.0f} MiB; "
        f"target 5 times cat's, linear, 200 MiB: {verdict(met)}"
    )
    return met


def run_jobs(prefix: Path, scratch: Path) -> bool:
    iprof = str(prefix / "bin/iprof")
    programs = {mpi: build(mpi, scratch) for mpi in ("openmpi", "mpich") if shutil.which(f"mpicc.{mpi}")}
    print()
    if not programs:
        print("There is no mpicc.openmpi or mpicc.mpich, so jobs are not measured.")
        return True
    first = next(iter(programs))
    met = [run_merge(iprof, programs[first], first, scratch)]
    return all(met + [run_real_ranks(iprof, program, mpi) for mpi, program in programs.items()])
