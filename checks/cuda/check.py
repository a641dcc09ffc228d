#!/usr/bin/env python3
"""Checks iprof's CUDA backend on this machine's GPU, against untraced runs and against CUPTI.

Exits with 0 if every check is met, 1 if one is not, and 77 if there is no GPU or no nvcc.
"""

from __future__ import annotations

import argparse
import json
import os
import shlex
import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median

HERE = Path(__file__).resolve().parent
sys.dont_write_bytecode = True
sys.path.append(str(HERE.parent))

from comparing import compare, reference_kernels  # noqa: E402
from running import SKIPPED, Command, Finding, add_iprof_option, output_of, report, succeeds, summarise  # noqa: E402

LAUNCH_COST_TARGET = 1.1
HAS_GPU = """import ctypes
cuda, count = ctypes.CDLL("libcuda.so.1"), ctypes.c_int()
assert not cuda.cuInit(0) and not cuda.cuDeviceGetCount(ctypes.byref(count)) and count.value"""


class Checks:
    def __init__(self, iprof: str, nvcc: str, scratch: Path) -> None:
        self.iprof = iprof
        self.nvcc = nvcc
        self.scratch = scratch
        toolkit = Path(nvcc).resolve().parent.parent
        self.flags = ["-O2", "-std=c++17", f"-I{toolkit}/extras/CUPTI/include"]
        for directory in ("extras/CUPTI/lib64", "lib64", "lib"):
            self.flags += [f"-L{toolkit}/{directory}", f"-Xlinker=-rpath={toolkit}/{directory}"]
        os.environ.setdefault("CUDA_HOME", str(toolkit))
        os.environ["THAPI_HOME"] = str(scratch)

    def built(self, name: str, *flags: str) -> str:
        program = self.scratch / name
        if not program.exists():
            output_of([self.nvcc, *self.flags, *flags, str(HERE / f"{name}.cu"), "-o", str(program)])
        return str(program)

    def under_cupti(self, command: Command) -> Command:
        library = self.built("reference", "-shared", "-Xcompiler=-fPIC", "-cudart=none", "-x=c++", "-lcupti")
        (self.scratch / "kernels").write_text("")
        return [
            "env",
            f"CUDA_INJECTION64_PATH={library}",
            f"KERNEL_REFERENCE_FILE={self.scratch}/kernels",
            *command,
        ]

    def under_iprof(self, command: Command, *options: str) -> Command:
        return [self.iprof, *options, "--analysis-output", f"{self.scratch}/report", "--", *command]

    def workload(self, command: Command) -> Iterator[Finding]:
        untraced = output_of(command)
        output_of(self.under_cupti(command))
        reference = (self.scratch / "kernels").read_text(errors="replace")
        yield Finding(bool(reference), "CUPTI saw kernels")
        for timing in ("events", "cupti"):
            traced = output_of(self.under_iprof(command, "--json", "--cuda-timing", timing))
            tally = json.loads((self.scratch / "report").read_text())
            theirs = reference_kernels(reference, with_graphs=timing == "cupti")
            findings = [Finding(traced == untraced, "the output is as untraced"), *compare(tally, theirs)]
            yield from (Finding(met, f"{timing}: {text}") for met, text in findings)
        timeline = self.scratch / "out.pftrace"
        traced = output_of(self.under_iprof(command, "-b", "cuda,cudart", f"--timeline={timeline}"))
        yield Finding(traced == untraced and timeline.stat().st_size > 0, "a timeline, and the same output")

    def launch_cost(self) -> Iterator[Finding]:
        plain = [self.built("launch_cost", "-arch=native"), "plain"]
        variants = {
            "untraced": plain,
            "own events": [plain[0], "timed"],
            "iprof": self.under_iprof(plain),
            "iprof with CUPTI": self.under_iprof(plain, "--cuda-timing", "cupti"),
            "CUPTI alone": self.under_cupti(plain),
        }
        rounds = [{name: float(output_of(command)) for name, command in variants.items()} for _ in range(5)]
        added = {
            name: median(each[name] - each["untraced"] for each in rounds) for name in list(variants)[1:]
        }
        ratio = median(each["iprof"] / each["own events"] for each in rounds)
        print(f"  a launch takes {median(each['untraced'] for each in rounds):.0f} ns; added to it:")
        print("  " + ", ".join(f"{name} {ns:.0f} ns" for name, ns in added.items()))
        yield Finding(
            ratio <= LAUNCH_COST_TARGET,
            f"iprof takes {ratio:.2f} times own events; target {LAUNCH_COST_TARGET}",
        )

    def region(self) -> Iterator[Finding]:
        program = str(self.scratch / "shared")
        output_of(
            [self.nvcc, *self.flags, "-arch=native", "-cudart=shared", f"{HERE}/workloads.cu", "-o", program]
        )
        output_of(self.under_iprof([program, "region"], "--json", "--start-paused", "-b", "cuda,cudart"))
        tally = json.loads((self.scratch / "report").read_text())
        commands = tally.get("device", {}).get("data", {}).get("Total", {}).get("call")
        moved = tally.get("traffic", {}).get("1", {}).get("data", {}).get("Total", {}).get("directions")
        yield Finding(commands == 6, f"{commands} commands between the profiler's start and stop, of 6")
        yield Finding(moved == {"d2h": 1024}, f"{moved} moved, of 1024 bytes to the host")
        yield Finding(
            "cudaMemcpyAsync" in tally.get("host", {}).get("2", {}).get("data", {}),
            "the runtime's calls show",
        )

    def named(self, name: str) -> Iterator[Finding]:
        if name == "cost":
            yield from self.launch_cost()
        elif name == "region":
            yield from self.region()
        elif name == "cublas" and succeeds([self.nvcc, "-E", f"{HERE}/blas.cu"]):
            yield from self.workload([self.built("blas", "-lcublas")])
        elif name == "pytorch" and succeeds([sys.executable, "-c", "import torch; torch.ones(1).cuda()"]):
            yield from self.workload([sys.executable, str(HERE / "training.py")])
        elif name in ("cublas", "pytorch"):
            print("  SKIPPED: it is not installed, or cannot use the GPU")
        else:
            yield from self.workload([self.built("workloads", "-arch=native"), name])


def main() -> int:
    names = ["kernels", "streams", "graph", "reset", "region", "cublas", "pytorch", "cost"]
    parser = argparse.ArgumentParser(description=__doc__)
    add_iprof_option(parser)
    parser.add_argument("--only", choices=names, action="append", help="run this check; may be repeated")
    parser.add_argument("command", nargs="*", help="after --: check this program of yours instead")
    arguments = parser.parse_args()
    nvcc = shutil.which("nvcc")
    if not succeeds([sys.executable, "-c", HAS_GPU]):
        print("SKIPPED: there is no NVIDIA GPU here, so nothing was checked")
        return SKIPPED
    if not nvcc:
        print("SKIPPED: nvcc is not on PATH, so nothing was checked")
        return SKIPPED

    with tempfile.TemporaryDirectory() as scratch:
        checks = Checks(arguments.iprof, nvcc, Path(scratch))
        if arguments.command:
            results = report(shlex.join(arguments.command), checks.workload(arguments.command))
        else:
            results = [met for name in arguments.only or names for met in report(name, checks.named(name))]
    return summarise(results)


if __name__ == "__main__":
    sys.exit(main())
