"""How memory, disk and idle time grow with streams, threads, queues and processes."""

from __future__ import annotations

import shutil
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from counting import CALLS_IN_TALLY, COMMANDS_IN_TALLY, count_at, require, require_counts, tally_of
from measuring import Command, bursts, measure_rounds, seconds_and_peak, verdict

STREAMS = 100_000
THREADS = 100_000
QUEUES = 50_000
PROCESSES = 10_000
LAUNCHES_OF_QUEUE = 20
# The mover takes a snapshot every 5 s.
SETTLING_SECONDS = 6
IDLE_SECONDS = 10


def sum_over_files(directory: Path, pattern: str, number: str) -> int:
    """Through find, since a list here would add to this process's size, which its children inherit."""
    command = ["find", str(directory), "-type", "f", "-name", pattern, "-printf", number + r"\n"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as find:
        assert find.stdout
        return sum(map(int, find.stdout))


def disk_bytes(directory: Path) -> int:
    return sum_over_files(directory, "*", "%b") * 512


def show(title: str, figures: list[float], unit: str, target: str, met: bool) -> bool:
    print(f"{title:50} {figures[0]:8.2f} {figures[1]:8.2f} {unit:6} {target:18} {verdict(met)}", flush=True)
    return met


@dataclass(frozen=True)
class Bench:
    iprof: str
    program: Command
    scratch: Path

    @property
    def run(self) -> Path:
        return self.scratch / "growth"

    @contextmanager
    def recording(self, kind: str, count: int, *options: str) -> Iterator[int]:
        """Yields iprof's process id while the program, its work done, is still alive."""
        shutil.rmtree(self.run, ignore_errors=True)
        command = [self.iprof, "--no-analysis", "--trace-output", str(self.run), *options, "--"]
        command += [*self.program, kind, str(count)]
        pipe = subprocess.PIPE
        with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL) as iprof:
            assert iprof.stdout
            if iprof.stdout.readline() != b"done\n":
                raise SystemExit(f"bench: {command} failed")
            yield iprof.pid
        if iprof.returncode:
            raise SystemExit(f"bench: {command} failed")

    def record(self, kind: str, count: int) -> None:
        with self.recording(kind, count):
            pass

    def peak_mib(self, *options: str) -> float:
        return seconds_and_peak([self.iprof, "-r", str(self.run), *options])[1]

    def require_in_events(self, place: str, count: int) -> None:
        require_counts([tally_of(self.iprof, self.run, "--from-events")], {place: count})

    def require_calls(self, count: int) -> None:
        self.require_in_events(CALLS_IN_TALLY["opencl"], count)


def streams(bench: Bench) -> list[bool]:
    reports = {"tally from events": "--from-events", "listing": "--trace", "timeline": "--timeline=/dev/null"}
    peaks: dict[str, list[float]] = {title: [] for title in reports}
    disk = []
    for count in (STREAMS // 10, STREAMS):
        bench.record("streams", count)
        bench.require_calls(count)
        # The first process has one too.
        require("streams", sum_over_files(bench.run / "trace", "*-0", "1"), count + 1)
        disk.append(disk_bytes(bench.run / "trace") / count / 1024)
        for title, option in reports.items():
            peaks[title].append(bench.peak_mib(option))
    met = [
        show(f"{STREAMS:,} streams: {title}", figures, "MiB", "under 300", max(figures) < 300)
        for title, figures in peaks.items()
    ]
    return [*met, show("  disk for each, 100 threads at once", disk, "KiB", "under 16", max(disk) < 16)]


def short_threads(bench: Bench) -> bool:
    disk = []
    for count in (THREADS // 10, THREADS):
        bench.record("threads", count)
        bench.require_calls(count)
        disk.append(disk_bytes(bench.run / "trace") / count / 1024)
    return show(f"{THREADS:,} threads in turn: disk for each", disk, "KiB", "under 1", max(disk) < 1)


def queues(bench: Bench) -> bool:
    peaks = []
    timeline = bench.scratch / "growth.pftrace"
    for count in (QUEUES // 10, QUEUES):
        bench.record("queues", count)
        bench.require_in_events(COMMANDS_IN_TALLY, count * LAUNCHES_OF_QUEUE)
        peaks.append(bench.peak_mib(f"--timeline={timeline}"))
        found = subprocess.run(["grep", "-qaF", f"Queue {count}", str(timeline)], check=False)
        require("tracks for the last queue", int(not found.returncode), 1)
        timeline.unlink()
    return show(f"{QUEUES:,} queues: timeline", peaks, "MiB", "under 100", max(peaks) < 100)


def cpu_seconds(pid: int) -> float:
    return int(Path(f"/proc/{pid}/schedstat").read_text().split()[0]) / 1e9


def mover(bench: Bench) -> list[bool]:
    shares, sizes = [], []
    place = bench.scratch / "growth-scratch"
    for count in (PROCESSES // 10, PROCESSES):
        with bench.recording("processes", count, "--scratch", str(place)) as iprof:
            pid = int(subprocess.check_output(["pgrep", "-xP", str(iprof), "thapi-mover"]))
            time.sleep(SETTLING_SECONDS)
            before = cpu_seconds(pid)
            time.sleep(IDLE_SECONDS)
            shares.append((cpu_seconds(pid) - before) / IDLE_SECONDS * 100)
            sizes.append(disk_bytes(place) / 1024)
        bench.require_calls(count)
    # A tenth of a percent is within the noise of its wake-ups.
    is_flat = shares[1] < 2 * shares[0] + 0.1
    return [
        show(f"{PROCESSES:,} ended processes: the idle mover", shares, "% CPU", "the same", is_flat),
        show("  its scratch", sizes, "KiB", "the same", sizes[1] < 1.1 * sizes[0]),
    ]


def waits(iprof: str, program: Path, scratch: Path) -> bool:
    runs = {count: scratch / f"waits{count}" for count in (10, 300, 3000)}
    variants = {str(n): [iprof, "--trace-output", str(run), str(program), str(n)] for n, run in runs.items()}
    rounds = measure_rounds(variants, bursts, 10)
    for count, run in runs.items():
        tally = tally_of(iprof, run)
        waited = count_at(tally, "host.1.data.clFinish.call")
        require_counts([tally], {"device.data.empty.call": waited, "run.untimed_commands": count})
    ratios = [median(each[count]["ns"] / each["10"]["ns"] for each in rounds) for count in ("300", "3000")]
    ns = median(each["10"]["ns"] for each in rounds)
    return show(
        f"3,000 busy queues: a wait, against {ns:,.0f} ns with 10",
        ratios,
        "times",
        "at most 2",
        ratios[1] <= 2,
    )


def run_growth(prefix: Path, programs: Path, scratch: Path) -> bool:
    driver = programs.parent / "integration_tests/drivers/opencl.so"
    program = ["env", f"OCL_ICD_VENDORS={driver.absolute()}", str(programs / "growth")]
    bench = Bench(str(prefix / "bin/iprof"), program, scratch)
    print(f"\n{'growth':50} {'a tenth':>8} {'whole':>8}")
    met = [*streams(bench), short_threads(bench), queues(bench), *mover(bench)]
    met.append(waits(bench.iprof, programs / "waits", scratch))
    shutil.rmtree(bench.run)
    return all(met)
