"""What sampling counters costs. See docs/performance.md."""

from __future__ import annotations

import json
import os
import subprocess
import sys
from pathlib import Path
from statistics import median

from measuring import verdict

SECONDS = 3
ROUNDS = 3
READINGS_A_SECOND = 20
MOST_SHARE_OF_CORE = 0.005
CXI_COUNTERS = ["hni_sts_tx_ok_octets", "hni_sts_rx_ok_octets", *(f"pct_retry_{i}" for i in range(10))]


def make_node(root: Path) -> None:
    """Plain files in the place of a Cray node's, with four AMD GPUs and four network cards."""
    files = {}
    for part in ("", "cpu_", "memory_", *(f"accel{i}_" for i in range(4))):
        files[f"cray/pm_counters/{part}energy"] = files[f"cray/pm_counters/{part}power"] = "500 J 1 us"
    for i in range(4):
        device = f"class/drm/card{i}/device"
        files[f"{device}/hwmon/hwmon0/name"] = "amdgpu"
        for name in ("power1_average", "freq1_input", "freq2_input", "temp1_input", "temp2_input"):
            files[f"{device}/hwmon/hwmon0/{name}"] = "90000"
        for name in ("gpu_busy_percent", "mem_busy_percent", "mem_info_vram_used"):
            files[f"{device}/{name}"] = "50"
        files.update({f"class/cxi/cxi{i}/device/telemetry/{name}": "7" for name in CXI_COUNTERS})
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text + "\n")


def share_of_core(prefix: Path, options: list[str], environment: dict[str, str]) -> tuple[float, int]:
    """Of iprof and all its helpers, and how many counters they read."""
    program = [sys.executable, "-B", str(prefix / "share/thapi/checks/under_sampling.py"), str(SECONDS)]
    printed = subprocess.run(
        [str(prefix / "bin/iprof"), "-j", *options, "--", *program],
        env=os.environ | environment,
        capture_output=True,
        check=True,
    ).stdout
    own, tally = map(json.loads, printed.splitlines())
    counters = [each for each in tally.get("counters", []) if each["name"] != "power"]
    fewest = min((each["readings"] for each in counters if each["source"] == "host"), default=0)
    if "-s" in options and fewest < 0.9 * SECONDS * READINGS_A_SECOND:
        raise SystemExit(f"bench: iprof -s took only {fewest} readings in {SECONDS} s")
    return own["share_of_core"], len(counters)


def run_counters(prefix: Path, scratch: Path) -> bool:
    make_node(scratch / "sys")
    node = {"THAPI_SYSFS": str(scratch / "sys")}
    cases: dict[str, tuple[list[str], dict[str, str]]] = {
        "without -s": ([], {}),
        "-s": (["-s"], {}),
        "-s, with a trace": (["-s", "--transport", "ctf"], {}),
        "-s, a node of fixtures": (["-s"], node),
    }
    all_met = True
    print(f"\nCounters: the CPU time of iprof and its helpers. Medians of {ROUNDS} runs of {SECONDS} s.")
    for title, (options, environment) in cases.items():
        shares, counts = zip(*(share_of_core(prefix, options, environment) for _ in range(ROUNDS)))
        met = median(shares) < MOST_SHARE_OF_CORE
        # Plain files don't cost what a driver's do, so that case shows only how the cost grows.
        all_met &= met or bool(environment)
        print(
            f"{title:26} {median(shares):6.2%} of a core, {counts[0]:3} counters; under 0.5%: {verdict(met)}"
        )
    return all_met
