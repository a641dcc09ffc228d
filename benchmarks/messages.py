"""What tracing MPI costs a small message, and many requests. See docs/performance.md."""

from __future__ import annotations

import json
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from counting import counted, each_sample
from jobs import launcher
from measuring import Command, Sample, Sampler, measure_rounds, verdict

ROUNDS = 9
MESSAGES = 2 * 101 * 1000  # of one run of messages.c
REQUESTS = 10**7
TARGETS = {"tally": 1.2, "trace": 1.5}


@contextmanager
def printed_by_process(command: Command) -> Iterator[Sampler]:
    """Other tools write their results where they run, and print beside the program."""

    def sample() -> Sample:
        with tempfile.TemporaryDirectory() as directory:
            output = subprocess.run(command, cwd=directory, check=True, capture_output=True, text=True).stdout
        printed: Sample = json.loads(next(line for line in output.splitlines() if line.startswith("{")))
        return printed

    yield sample


def peers(mpi: str) -> dict[str, Command]:
    """A peer must be built for the same MPI. mpiP is a library, so a directory on PATH must hold it."""
    found: dict[str, Command] = {}
    if mpi == "openmpi" and (library := shutil.which("libmpiP.so")):
        found["mpiP"] = ["env", f"LD_PRELOAD={library}", "MPIP=-k0"]
    if mpi == "openmpi" and shutil.which("eztrace"):
        found["EZTrace"] = ["eztrace", "-t", "openmpi"]
    return found


def run_latency(iprof: str, program: str, mpi: str) -> bool:
    tools = {"untraced": [], "tally": [iprof], "trace": [iprof, "--no-analysis"], **peers(mpi)}
    variants = {name: [*launcher(mpi, 2), *tool, program, "latency"] for name, tool in tools.items()}
    start = counted(printed_by_process, each_sample("traffic.3.data.MPI_Recv.time", 8 * MESSAGES))
    rounds = measure_rounds(variants, start, ROUNDS)
    met = True
    print(f"A small message on {mpi}: {median(each['untraced']['ns'] for each in rounds):.0f} ns untraced")
    for name in list(tools)[1:]:
        times = median(each[name]["ns"] / each["untraced"]["ns"] for each in rounds)
        line = f"  {name}: {median(each[name]['ns'] for each in rounds):.0f} ns, {times:.2f} times"
        if name in TARGETS:
            met &= times <= TARGETS[name]
            line += f"; target {TARGETS[name]}: {verdict(times <= TARGETS[name])}"
        print(line, flush=True)
    return met


def run_requests(iprof: str, program: str, mpi: str) -> bool:
    start = counted(printed_by_process, each_sample("traffic.3.data.MPI_Irecv.time", 8 * REQUESTS // 2))
    samples = []
    for tool in ([], [iprof], [iprof, "--ring-size", "4M"]):
        with start([*launcher(mpi, 1), *tool, program, "requests", str(REQUESTS)]) as sample:
            samples.append(sample())
    added = max(each["allocations"] for each in samples[1:]) - samples[0]["allocations"]
    growth = max(each["peak_kib"] - each["early_kib"] for each in samples[1:])
    met = added <= 0 and growth < 1024
    print(
        f"  {REQUESTS:,} requests, in a tally and in a ring: {added:.0f} allocations added and "
        f"{growth:.0f} KiB of growth after the first tenth; target none, and flat: {verdict(met)}"
    )
    return met


def run_messages(prefix: Path, scratch: Path) -> bool:
    iprof, source = str(prefix / "bin/iprof"), Path(__file__).with_suffix(".c")
    met = []
    print()
    for mpi in ("openmpi", "mpich"):
        program = str(scratch / f"messages-{mpi}")
        subprocess.run([f"mpicc.{mpi}", "-O2", f"-I{source.parents[1]}", source, "-o", program], check=True)
        met += [run_latency(iprof, program, mpi), run_requests(iprof, program, mpi)]
    return all(met)
