"""Ways to take samples of commands."""

from __future__ import annotations

import json
import shlex
import subprocess
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from typing import Callable

Command = list[str]
Sample = dict[str, float]
Sampler = Callable[[], Sample]
Starter = Callable[[Command], AbstractContextManager[Sampler]]

PAIRS_A_PROCESS = 10


@contextmanager
def bursts(command: Command) -> Iterator[Sampler]:
    """The program stays alive and works on request, so the two halves of a pair are milliseconds apart."""
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, text=True) as program:

        def sample() -> Sample:
            assert program.stdin and program.stdout
            print(file=program.stdin, flush=True)
            line = program.stdout.readline()
            if not line.startswith("{"):
                raise SystemExit(f"bench: this command failed: {shlex.join(command)}")
            printed: Sample = json.loads(line)
            return printed

        yield sample
        program.communicate()


@contextmanager
def whole_processes(command: Command) -> Iterator[Sampler]:
    def sample() -> Sample:
        start = time.perf_counter_ns()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        return {"ns": time.perf_counter_ns() - start}

    yield sample


def measure_rounds(variants: dict[str, Command], start: Starter, count: int) -> list[dict[str, Sample]]:
    """Every round runs each variant once, and starts with another, so that drift favours none."""
    rounds: list[dict[str, Sample]] = []
    while len(rounds) < count:
        # New processes now and then, since each has its own luck with addresses.
        with ExitStack() as stack:
            samplers = [(name, stack.enter_context(start(c))) for name, c in variants.items()]
            for _, warm_up in samplers:
                warm_up()
            for _ in range(min(PAIRS_A_PROCESS, count - len(rounds))):
                first = len(rounds) % len(samplers)
                rounds.append({name: sample() for name, sample in samplers[first:] + samplers[:first]})
    return rounds


def seconds_and_peak(command: Command) -> tuple[float, float]:
    """The peak is in MiB. GNU time takes it, since a child of this interpreter would inherit its peak."""
    start = time.perf_counter()
    timed = ["time", "--format=\n%M", *command]
    result = subprocess.run(timed, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=False)
    if result.returncode:
        raise SystemExit(f"bench: {command} failed")
    return time.perf_counter() - start, int(result.stderr.split()[-1]) / 1024


def verdict(met: bool) -> str:
    return "met" if met else "MISSED"
