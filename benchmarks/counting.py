"""Checks that iprof recorded what a benchmark timed, since tracing nothing would be fastest."""

from __future__ import annotations

import json
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Callable, Union

from measuring import Command, Sample, Sampler, Starter

# From a place in iprof's JSON, such as "device.data.Total.call", to the number that must be there.
Counts = dict[str, Union[int, range]]

CALLS_IN_TALLY = {
    "opencl": "host.1.data.clGetPlatformInfo.call",
    "cuda": "host.1.data.cuDriverGetVersion.call",
    "ze": "host.1.data.zeDriverGetApiVersion.call",
}
COMMANDS_IN_TALLY = "device.data.Total.call"
SOME = range(1, 1 << 62)


def tally_of(iprof: str, run: Path, *options: str) -> dict[str, Any]:
    replay = subprocess.run([iprof, "-r", str(run), "--json", *options], capture_output=True, check=False)
    if replay.returncode or not replay.stdout:
        raise SystemExit(f"bench: iprof left no run that it can replay in {run}")
    tally: dict[str, Any] = json.loads(replay.stdout)
    if not tally["run"]["complete"]:
        raise SystemExit(f"bench: the run is incomplete: {tally['run']['notes']}")
    return tally


def count_at(tally: Any, place: str) -> int:  # noqa: ANN401
    try:
        for key in place.split("."):
            tally = tally[int(key) if isinstance(tally, list) else key]
    except LookupError:
        return 0
    return int(tally)


def require(what: str, found: int, expected: int | range) -> None:
    if found not in (expected if isinstance(expected, range) else [expected]):
        raise SystemExit(f"bench: iprof recorded {found} for {what}, not {expected}")


def require_counts(tallies: list[dict[str, Any]], expected: Counts) -> None:
    for place, count in expected.items():
        require(place, sum(count_at(tally, place) for tally in tallies), count)


def each_sample(place: str, count: int) -> Callable[[int], Counts]:
    return lambda samples: {place: count * samples}


def counted(start: Starter, expected: Callable[[int], Counts]) -> Starter:
    """If a command has iprof, its runs together must have what `expected` gives for the samples taken."""

    @contextmanager
    def start_counted(command: Command) -> Iterator[Sampler]:
        iprof = next((word for word in command if word.endswith("/bin/iprof")), None)
        samples = 0

        def sample_and_count() -> Sample:
            nonlocal samples
            samples += 1
            return sample()

        with tempfile.TemporaryDirectory() as home:
            with start(["env", f"THAPI_HOME={home}", *command]) as sample:
                yield sample_and_count
            if iprof:
                runs = Path(home).glob("thapi-traces/thapi*")
                require_counts([tally_of(iprof, run) for run in runs], expected(samples))

    return start_counted
