"""Ways to take one sample of a command."""

from __future__ import annotations

import json
import shlex
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Callable

Command = list[str]
Sample = dict[str, float]
Sampler = Callable[[], Sample]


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


def verdict(met: bool) -> str:
    return "met" if met else "MISSED"
