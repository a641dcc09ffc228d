"""Runs under iprof -s for some seconds, and prints what the sampling cost and what it read itself."""

from __future__ import annotations

import json
import os
import sys
import time
from pathlib import Path

SYSFS = Path(os.environ.get("THAPI_SYSFS") or "/sys")


def _number(path: Path) -> int | None:
    try:
        return int(path.read_text().split()[0].split("@")[0])
    except (OSError, ValueError, IndexError):
        return None


def totals() -> dict[str, float]:
    """Some counters that accumulate, by their titles in iprof's table and in its units."""
    files: dict[str, tuple[Path, float]] = {"cray node energy": (SYSFS / "cray/pm_counters/energy", 1)}
    for zone in SYSFS.glob("class/powercap/intel-rapl:?"):
        files[f"rapl {(zone / 'name').read_text().strip()} energy"] = zone / "energy_uj", 1e-6
    for port in SYSFS.glob("class/infiniband/*/ports/*"):
        files[f"infiniband {port.parts[-3]}:{port.name} sent"] = port / "counters/port_xmit_data", 4
    for card in SYSFS.glob("class/cxi/*"):
        name = "hni_sts_tx_ok_octets"
        files[f"cxi {card.name} {name}"] = card / "device/telemetry" / name, 1
    numbers = {title: (_number(path), scale) for title, (path, scale) in files.items()}
    return {title: number * scale for title, (number, scale) in numbers.items() if number is not None}


def growth(before: dict[str, float]) -> dict[str, float]:
    """Without those that have wrapped."""
    after = totals()
    return {title: after[title] - old for title, old in before.items() if after.get(title, -1) >= old}


def iprof_processes() -> list[int]:
    """iprof itself, and its children but this one."""
    found = [os.getppid()]
    for stat in Path("/proc").glob("[0-9]*/stat"):
        try:
            parent = int(stat.read_text(errors="replace").rpartition(")")[2].split()[1])
        except (OSError, IndexError):
            continue
        if parent == os.getppid() and int(stat.parent.name) != os.getpid():
            found.append(int(stat.parent.name))
    return found


def cpu_ns(processes: list[int]) -> int:
    """Linux's id for the clock of a process with all its threads is made from its pid."""
    return sum(time.clock_gettime_ns(~pid << 3 | 2) for pid in processes)


def main() -> None:
    before = totals()
    time.sleep(0.2)
    processes = iprof_processes()
    start, used = time.monotonic_ns(), cpu_ns(processes)
    time.sleep(float(sys.argv[1]))
    share = (cpu_ns(processes) - used) / (time.monotonic_ns() - start)
    print(json.dumps({"share_of_core": share, "growth": growth(before)}))


if __name__ == "__main__":
    main()
