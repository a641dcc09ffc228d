"""What --export and --diff cost. See docs/performance.md."""

from __future__ import annotations

import json
import os
import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path
from statistics import median

from jobs import LAUNCHES_OF_RANK, RANKS_A_NODE, build, make_synthetic_job, record_node
from measuring import measure_rounds, seconds_and_peak, whole_processes
from traces import CALLED, output_of, require, show

EXPORTED_CALLS = 10**7
EXPORT_ROUNDS = 3
NODES = 1_000
DIFF_ROUNDS = 21


def run_export(iprof: str, programs: Path, scratch: Path) -> bool:
    run, database, bare = scratch / "run", scratch / "run.db", scratch / "bare.db"
    record = [iprof, "--no-analysis", "--trace-output", str(run), str(programs / "calls")]
    subprocess.run([*record, str(EXPORTED_CALLS), "0"], input=b"\n", check=True, capture_output=True)
    rounds = []
    for _ in range(EXPORT_ROUNDS):
        for each in (database, bare):
            each.unlink(missing_ok=True)
        loop, _ = seconds_and_peak([str(programs / "inserts"), str(bare), str(EXPORTED_CALLS)])
        seconds, peak = seconds_and_peak([iprof, "-r", str(run), "--export", str(database)])
        rounds.append((EXPORTED_CALLS / seconds, loop / seconds, peak))
    with closing(sqlite3.connect(database)) as connection:
        found = connection.execute("SELECT count(*), sum(duration) FROM calls WHERE name = ?", [CALLED])
        row = json.loads(output_of(iprof, "-r", run, "--json"))["host"]["1"]["data"][CALLED]
        require("the exported calls and their time", found.fetchone(), (EXPORTED_CALLS, row["time"]))
    speed, share, peak = (median(column) for column in zip(*rounds))
    title = f"export of 10^7 calls ({share:.0%} of a bare loop)"
    is_fast = show(title, speed / 1e6, "M/s", "0.5, or 80%", speed >= 500_000 or share >= 0.8)
    title = f"its memory ({database.stat().st_size / EXPORTED_CALLS:.0f} bytes a call on disk)"
    return show(title, peak, "MiB", "under 200", peak < 200) and is_fast


def run_diff(iprof: str, mpi: str, scratch: Path) -> bool:
    program = build(mpi, scratch)
    jobs = [str(scratch / name) for name in ("base", "this")]
    for job in jobs:
        record_node(iprof, program, mpi, Path(f"{job}-node"))
        make_synthetic_job(Path(f"{job}-node"), Path(job), NODES)
    diff = [iprof, "-r", jobs[1], "--diff", jobs[0]]
    launches = json.loads(output_of(*diff, "--json"))["diff"]["device"]["data"]["Total"]["call"]
    require("the launches of both jobs", launches, [NODES * RANKS_A_NODE * LAUNCHES_OF_RANK] * 2)
    variants = {"diff": diff} | {job: [iprof, "-r", job] for job in jobs}
    rounds = measure_rounds(variants, whole_processes, DIFF_ROUNDS)
    times = median(each["diff"]["ns"] / sum(each[job]["ns"] for job in jobs) for each in rounds)
    title = (
        f"diff of two jobs of {NODES:,} nodes ({median(each['diff']['ns'] for each in rounds) / 1e9:.2f} s)"
    )
    return show(title, times, "times", "their reports", times <= 1)


def run_diff_and_export(prefix: Path, programs: Path, scratch: Path) -> bool:
    iprof, own = str(prefix / "bin/iprof"), scratch / "comparing"
    mpi = next((each for each in ("openmpi", "mpich") if shutil.which(f"mpicc.{each}")), None)
    met = []
    own.mkdir()
    print()
    if os.access(programs / "inserts", os.X_OK):
        met.append(run_export(iprof, programs, own))
    else:
        print("This build lacks SQLite, so the export is not measured.")
    if mpi:
        met.append(run_diff(iprof, mpi, own))
    else:
        print("There is no mpicc.openmpi or mpicc.mpich, so the diff of jobs is not measured.")
    shutil.rmtree(own)
    return all(met)
