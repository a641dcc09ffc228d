"""Fuzzes iprof's parsers, on copies of the job beside this file. What fails is put under findings/."""

import argparse
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
RANK = "job/ranks/0"
# For each target: its files, and the lines of `commands` that read them.
TARGETS = {
    "directory": (
        [
            "job/job.json",
            "job/summaries/*",
            *(f"{RANK}/{name}" for name in ("*.jsonl", "run.json", "control", "samples")),
        ],
        range(9),
    ),
    "schema": ([f"{RANK}/schema.json"], range(2, 6)),
    "streams": ([f"{RANK}/trace/[0-9]*"], range(2, 6)),
    "counters": ([f"{RANK}/counters/*"], [0, 1, 8]),
    "tally": (["job/saved.json"], [9, 10]),
    "options": ([], []),
}
VALUES = [
    "1.5s",
    "64MiB",
    "0,4-7",
    "cl:1, cuda",
    "a*,b",
    "h2d,other",
    "2kHz",
    "~/x.svg",
    "full",
    "lttng",
    "-1",
    "start",
    "device_time:a*=2s",
    "bytes=+10%",
]


def seed(corpus, files, commands):
    for place, file in enumerate(files):
        for command in range(len(commands)):
            (corpus / f"seed-{place}-{command}").write_bytes(bytes([place, command]) + file.read_bytes())


def option_words():
    table = (HERE.parent.parent / "xprof/cli/options.yaml").read_text()
    return [f"--{name}" for name in re.findall(r"name: ([a-z-]+)", table)]


def seed_options(corpus):
    for option in option_words():
        for number, value in enumerate(VALUES):
            (corpus / f"seed{option}-{number}").write_text(f"{option}\n{value}\n--\napp")


def fuzz(fuzzer, target, seconds):
    work = fuzzer.parent / target
    corpus = work / "corpus"
    corpus.mkdir(parents=True, exist_ok=True)
    shutil.rmtree(work / "job", ignore_errors=True)
    shutil.copytree(HERE / "job", work / "job")
    patterns, lines = TARGETS[target]
    files = [file for pattern in patterns for file in sorted(work.glob(pattern))]
    commands = [(HERE / "commands").read_text().splitlines()[line] for line in lines]
    seed(corpus, files, commands) if files else seed_options(corpus)
    words = set(
        re.findall(
            r'"\w+"', (work / RANK / "schema.json").read_text() + (work / RANK / "run.json").read_text()
        )
    )
    words |= {
        f'"{word}"' for word in option_words() + VALUES + [str(2**bits - 1) for bits in (16, 31, 32, 63)]
    }
    (work / "words").write_text("\n".join(sorted(words)))
    (work / "finding").unlink(missing_ok=True)
    environment = os.environ | {
        "FUZZ_FILES": "\n".join(str(file.relative_to(work)) for file in files),
        "FUZZ_COMMANDS": "\n".join(commands),
        "ASAN_OPTIONS": "detect_leaks=0:quarantine_size_mb=1",
    }
    options = [
        f"-max_total_time={seconds}",
        "-dict=words",
        "-exact_artifact_path=finding",
        "-print_final_stats=1",
    ]
    with (work / "log").open("w") as log:
        failed = subprocess.run(
            [fuzzer, *options, corpus], cwd=work, env=environment, stderr=log, check=False
        ).returncode
    text = (work / "log").read_text(errors="replace")
    print(
        f"{target}: {'FAILED' if failed else 'no finding'};",
        *re.findall(r"^#\d+\s+DONE\s+cov: \d+", text, re.M),
    )
    if failed and files and (work / "finding").exists():
        finding = (work / "finding").read_bytes()
        kept = HERE / "findings" / f"new-in-{target}" / files[finding[0] % len(files)].relative_to(work)
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_bytes(finding[2:])
    if failed:
        print(f"see {work}/log")
    return not failed


parser = argparse.ArgumentParser(prog="./dev fuzz", description=__doc__)
parser.add_argument("--fuzzer", type=Path, required=True, help=argparse.SUPPRESS)
parser.add_argument("--seconds", type=int, default=600, help="for each target (default 600)")
parser.add_argument("targets", nargs="*", metavar="TARGET", help=f"of {', '.join(TARGETS)} (default all)")
arguments = parser.parse_args()
if set(arguments.targets) - set(TARGETS):
    parser.error("no such target")
results = [fuzz(arguments.fuzzer.resolve(), each, arguments.seconds) for each in arguments.targets or TARGETS]
sys.exit(not all(results))
