"""What it costs to explain a large job. See docs/performance.md."""

from __future__ import annotations

import json
import random
import shutil
import subprocess
from array import array
from pathlib import Path
from statistics import median

from jobs import build, launcher
from measuring import measure_rounds, seconds_and_peak, verdict, whole_processes
from synthetic_job import FIRST_TICK, PATTERNS, WORLD, Event, Host, SyntheticJob, Value, call

RANKS = 1000
RANKS_A_HOST = 8
MESSAGES = 10**7
ROUNDS = 3

# In each step, a rank works, and then twice sends to a neighbour and receives from the opposite one.
STEPS_A_REDUCTION = 50
DISTANCES = (1, 10)
WORK, JITTER, CALL, LATENCY = 100_000, 20_000, 300, 2000
SLOW_RANK, SLOWNESS = 77, 60_000
SIZE = 4096
START_UP = 5_000_000


def simulate(ranks: int, reductions: int) -> list[array[int]]:
    """Returns all ranks' times for each entry and exit, in the order of the calls."""
    generator = random.Random(1)
    jitters = [generator.randrange(JITTER) for _ in range(100 * ranks)]
    now = [FIRST_TICK + START_UP] * ranks
    times = []
    for _ in range(reductions):
        for _ in range(STEPS_A_REDUCTION):
            first = generator.randrange(len(jitters) - ranks)
            now = [time + WORK + jitter for time, jitter in zip(now, jitters[first : first + ranks])]
            now[SLOW_RANK] += SLOWNESS
            for distance in DISTANCES:
                sent = [time + CALL for time in now]
                senders = now[-distance:] + now[:-distance]
                received = [max(own + CALL, other + LATENCY) for own, other in zip(sent, senders)]
                times += [array("q", each) for each in (now, sent, sent, received)]
                now = received
        reduced = [max(now) + 10 * LATENCY] * ranks
        times += [array("q", now), array("q", reduced)]
        now = reduced
    return times


def events_of(rank: int, ranks: int, times: array[int], reductions: int) -> list[Event]:
    """From one reduction to the next."""
    period = len(times) // reductions
    columns = (times[place::period] for place in range(period))
    events = []
    for step in range(STEPS_A_REDUCTION):
        numbers = range(step + 1, reductions * STEPS_A_REDUCTION + 1, STEPS_A_REDUCTION)
        for distance in DISTANCES:
            for function, event, source, destination in (
                ("MPI_Send", "send", rank, (rank + distance) % ranks),
                ("MPI_Recv", "receive", (rank - distance) % ranks, rank),
            ):
                traffic: dict[str, Value] = {"backend": "mpi", "name": function, "bytes": SIZE}
                ends: dict[str, Value] = {"source": source, "destination": destination}
                message = {"communicator": WORLD, "number": numbers, "bytes": SIZE, **ends}
                events += call(function, next(columns), next(columns), ("traffic", traffic), (event, message))
    collective: dict[str, Value] = {
        "communicator": WORLD,
        "number": range(1, reductions + 1),
        "pattern": PATTERNS.index("all_to_all"),
        "rank": rank,
        "root": -1,
        "members": ranks,
        "bytes": 8,
    }
    return events + call("MPI_Allreduce", next(columns), next(columns), ("collective", collective))


def write_job(template: Path, directory: Path, ranks: int, messages: int) -> None:
    """Its hosts' clocks are up to 50 ms apart, and drift by up to 100 ppm."""
    reductions = messages // (ranks * STEPS_A_REDUCTION * len(DISTANCES))
    times = array("q")
    for each in simulate(ranks, reductions):
        times += each
    job = SyntheticJob(template, directory, ranks)
    for rank in range(ranks):
        generator = random.Random(rank // RANKS_A_HOST)
        host = Host(f"node{rank // RANKS_A_HOST}", generator.randrange(50_000_000), generator.random() / 1e4)
        events = events_of(rank, ranks, times[rank::ranks], reductions)
        start_up = job.encode(call("MPI_Init", FIRST_TICK, FIRST_TICK + START_UP))
        job.add_rank(rank, start_up + job.encode(events, reductions), times[-1] + WORK, host)


def require_right_answer(iprof: str, job: Path, messages: int) -> None:
    printed = subprocess.run(
        [iprof, "-r", str(job), "--explain", "-j"], check=True, capture_output=True
    ).stdout
    found = json.loads(printed)["explanation"]["job"]
    answer = (found["messages"], found["unpaired_ends"], found["clocks"]["early_messages"])
    if answer != (messages, 0, 0) or found["causes"][0]["cause_rank"] != SLOW_RANK:
        raise SystemExit(f"bench: the job's explanation is wrong: {answer}, {found['causes'][0]}")


def run_explain_jobs(prefix: Path, scratch: Path) -> bool:
    iprof = str(prefix / "bin/iprof")
    mpi = next((each for each in ("mpich", "openmpi") if shutil.which(f"mpicc.{each}")), None)
    print()
    if not mpi:
        print("There is no mpicc.openmpi or mpicc.mpich, so a job's explanation is not measured.")
        return True
    real, tenth, whole = (scratch / name for name in ("real-job", "tenth-job", "whole-job"))
    record = [*launcher(mpi, 2), iprof, "--no-analysis", "--trace-output", str(real), build(mpi, scratch)]
    subprocess.run(record, check=True, capture_output=True)
    for job, share in ((tenth, 10), (whole, 1)):
        write_job(real / "ranks/0", job, RANKS // share, MESSAGES // share)
        require_right_answer(iprof, job, MESSAGES // share)
    variants = {
        "tally": [iprof, "-r", str(whole), "--from-events"],
        "whole": [iprof, "-r", str(whole), "--explain"],
        "tenth": [iprof, "-r", str(tenth), "--explain"],
    }
    rounds = measure_rounds(variants, whole_processes, ROUNDS)
    times, growth = (
        median(each["whole"]["ns"] / each[name]["ns"] for each in rounds) for name in ("tally", "tenth")
    )
    seconds, peak = seconds_and_peak(variants["whole"])
    shutil.rmtree(whole)
    met = times <= 3 and growth < 12 and peak < 500
    print(
        f"{RANKS:,} ranks and {MESSAGES:,} messages are explained in {seconds:.1f} s, {times:.2f} times the "
        f"tally from events, {growth:.1f} times a tenth's, and {peak:.0f} MiB; "
        f"target 3 times, linear, 500 MiB: {verdict(met)}"
    )
    return met
