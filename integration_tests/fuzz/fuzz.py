"""Fuzzes iprof's readers and reports. What fails is put under findings/."""

from __future__ import annotations

import argparse
import os
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
from dataclasses import dataclass
from pathlib import Path

from recording import HERE, ROOT, record

RANK = "job/ranks/0"
# These run on an older job too, in hostile.bats.
COMMANDS = (HERE / "commands").read_text().splitlines()
OF_JOB = [line for line in COMMANDS if RANK not in line]
OF_SUMMARIES = [line for line in OF_JOB if not re.search(r"--explain| -l| -e|--html", line)]
OF_TRACES = [
    line for line in COMMANDS if re.search(r"--explain| -[lt]|--from-events|--kernels|--delay", line)
]
OF_COUNTERS = [
    line
    for line in COMMANDS
    if RANK in line and not re.search(r" -[lt]|--from-events|--kernels|--delay|--flame", line)
]


@dataclass(frozen=True)
class Target:
    commands: list[str]
    files: tuple[str, ...] = ()  # the input replaces one of these
    input: str = "file"  # see fuzzer.c
    job: str = "short"  # of recording.JOBS; or "old", the one beside this file


DESCRIPTIONS = ("job/job.json", f"{RANK}/run.json", f"{RANK}/control")
COUNTERS = (f"{RANK}/counters/*",)
STREAMS = (f"{RANK}/trace/[0-9]*",)
TARGETS = {
    "directory": Target([line for line in COMMANDS if "--flamegraph" not in line], DESCRIPTIONS),
    "schema": Target([line for line in OF_TRACES if RANK in line], (f"{RANK}/schema.json",)),
    "streams": Target([line for line in OF_TRACES if RANK in line], STREAMS),
    "messages": Target([line for line in OF_TRACES if line in OF_JOB], ("job/ranks/*/trace/[0-9]*",)),
    "explain": Target([line for line in OF_TRACES if "--explain" in line], STREAMS, job="long"),
    "counters": Target([*OF_COUNTERS, "iprof -r job --csv -e"], COUNTERS, job="tallied"),
    "stacks": Target(
        [line for line in COMMANDS if "--flamegraph" in line], (*COUNTERS, f"{RANK}/*.jsonl"), job="long"
    ),
    "sensors": Target(OF_JOB, ("job/ranks/*/sensors", "job/ranks/*/readings"), job="sampled"),
    "summaries": Target(OF_SUMMARIES, ("job/summaries/*",), job="tallied"),
    "tally": Target([line for line in COMMANDS if "saved.json" in line], ("job/saved.json",), job="tallied"),
    "old-job": Target(
        [line for line in COMMANDS if RANK in line], (f"{RANK}/samples", *COUNTERS, *STREAMS), job="old"
    ),
    "limits": Target(
        ["iprof -r job", "iprof -r job --diff job/saved.json -j"], input="limits", job="tallied"
    ),
    "options": Target(["iprof"], input="options"),
}
OPTIONS = [
    f"--{name}" for name in re.findall(r"name: ([a-z-]+)", (ROOT / "xprof/cli/options.yaml").read_text())
]
METRICS = [
    "wall_time",
    "host_time",
    "host_calls",
    "device_time",
    "device_calls",
    "range_time",
    "bytes",
    "memory",
]
LIMITS = [metric + rest for metric in METRICS for rest in ("=2s", "=5000", "=100MB", "=+10%", ":*a*=+1.5%")]
VALUES = ["1.5s", "64MiB", "0,4-7", "cl:1, cuda", "a*,b", "h2d,other", "2kHz", "~/x.svg", "full", "lttng"]
VALUES += ["-1", "start", "device_time:a*=2s", "bytes=+10%"]


def seeds(target: Target, files: list[Path]) -> list[bytes]:
    """Without the byte that chooses the command."""
    if target.input == "options":
        return [f"{option}\n{value}\n--\napp".encode() for option in OPTIONS for value in VALUES]
    if target.input == "limits":
        return [limit.encode() for limit in LIMITS]
    return [bytes([place]) + file.read_bytes() for place, file in enumerate(files)]


def dictionary(work: Path) -> str:
    texts = [path.read_text() for path in work.glob("job/**/*.json")]
    numbers = [str(2**bits - 1) for bits in (16, 31, 32, 63)]
    words = {f'"{word}"' for word in OPTIONS + METRICS + VALUES + numbers}
    return "\n".join(sorted(words.union(re.findall(r'"\w{1,60}"', "".join(texts)))))


def keep_finding(name: str, work: Path, job: Path, files: list[Path]) -> Path:
    """The whole job, with the input in its place, and the command that fails on it."""
    target, finding = TARGETS[name], (work / "finding").read_bytes()
    command = target.commands[finding[0] % len(target.commands)].encode().split()
    shutil.rmtree(work / "job")
    shutil.copytree(job, work / "job")
    if target.input == "file":
        files[finding[1] % len(files)].write_bytes(finding[2:])
    for line in [] if files else finding[1:].split(b"\0")[0].split(b"\n"):
        command += [b"--limit", line]
    (work / "command").write_bytes(b"\n".join(command) + b"\n")
    kept = HERE / "findings" / f"new-in-{name}.tar.xz"
    kept.parent.mkdir(exist_ok=True)
    with tarfile.open(kept, "w:xz") as archive:
        archive.add(work / "job", "job")
        archive.add(work / "command", "command")
    return kept


def fuzz(name: str, arguments: argparse.Namespace, work: Path) -> bool:
    target, results = TARGETS[name], arguments.fuzzer.parent
    job = HERE / "job" if target.job == "old" else results / "recorded" / target.job / "job"
    shutil.copytree(job, work / "job")
    (work / "corpus").mkdir()
    files = [file for pattern in target.files for file in sorted(work.glob(pattern))]
    for number, seed in enumerate(seeds(target, files)):
        for command in range(len(target.commands)):
            (work / f"corpus/seed-{number}-{command}").write_bytes(bytes([command]) + seed)
    (work / "words").write_text(dictionary(work))
    environment = os.environ | {
        "FUZZ_INPUT": target.input,
        "FUZZ_FILES": "\n".join(str(file.relative_to(work)) for file in files),
        "FUZZ_COMMANDS": "\n".join(target.commands),
        "TMPDIR": str(work),
        "ASAN_OPTIONS": "detect_leaks=0:quarantine_size_mb=64:malloc_context_size=0",
    }
    options = [f"-max_total_time={arguments.seconds}", "-timeout=10", "-rss_limit_mb=1536", "-dict=words"]
    # Room to grow: by default no input is longer than the longest seed.
    options += [
        f"-max_len={max((file.stat().st_size for file in files), default=0) + 4096}",
        "-mutate_depth=3",
    ]
    log = results / f"{name}.log"
    before = os.times()
    with log.open("w") as stream:
        command_line = [
            arguments.fuzzer,
            *options,
            "-exact_artifact_path=finding",
            "-print_final_stats=1",
            "corpus",
        ]
        failed = subprocess.run(
            command_line, cwd=work, env=environment, stderr=stream, check=False
        ).returncode
    seconds = sum(os.times()[2:4]) - sum(before[2:4])
    text = log.read_text(errors="replace")
    runs = int([0, *re.findall(r"number_of_executed_units: (\d+)", text)][-1])
    edges = [0, *re.findall(r" cov: (\d+)", text)][-1]
    verdict = f"FAILED; see {log}" if failed else "no finding"
    print(f"{name}: {runs} runs, {runs / seconds:.0f} in a CPU second, {edges} edges; {verdict}", flush=True)
    if failed and target.input != "options" and (work / "finding").exists():
        print(f"the input is in {keep_finding(name, work, job, files)}")
    return not failed


def main() -> bool:
    parser = argparse.ArgumentParser(prog="./dev fuzz", description=__doc__)
    parser.add_argument("--fuzzer", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--iprof", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--seconds", type=int, default=600, help="for each target (default 600)")
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=f"of {', '.join(TARGETS)} (default all)")
    arguments = parser.parse_args()
    if set(arguments.targets) - set(TARGETS):
        parser.error("no such target")
    record(arguments.iprof, arguments.fuzzer.parent / "recorded")
    passed = True
    for name in arguments.targets or TARGETS:
        # Each input is written to a file, and so are some reports.
        with tempfile.TemporaryDirectory(dir="/dev/shm" if os.access("/dev/shm", os.W_OK) else None) as work:
            passed &= fuzz(name, arguments, Path(work))
    return passed


sys.exit(not main())
