"""The CPU time of a full build of the last commit, against that of an earlier one."""

from __future__ import annotations

import os
import shlex
import subprocess
from pathlib import Path

from measuring import verdict

TARGET = 0.25
SOURCE = Path(__file__).resolve().parent.parent


def build(commit: str, options: list[str], tree: Path) -> float:
    """Returns the CPU seconds of make alone."""
    tree.mkdir()
    archive = subprocess.check_output(["git", "-C", str(SOURCE), "archive", commit])
    subprocess.run(["tar", "-xC", str(tree)], input=archive, check=True)
    print(f"building {commit}", flush=True)
    for command in (["./autogen.sh"], ["./configure", *options]):
        subprocess.run(command, cwd=tree, check=True, capture_output=True)
    before = os.times()
    subprocess.run(["make", f"-j{os.cpu_count()}"], cwd=tree, check=True, stdout=subprocess.DEVNULL)
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system


def run_build(programs: Path, earlier: str, scratch: Path) -> bool:
    configured = subprocess.check_output([str(programs.parent / "config.status"), "--config"], text=True)
    options = [option for option in shlex.split(configured) if option.startswith("--with-")]
    trees = {earlier: scratch / "earlier", "HEAD": scratch / "last"}
    then, now = (build(commit, [*options, "--with-lttng"], tree) for commit, tree in trees.items())
    had, has = ({schema.name for schema in tree.rglob("*_schema.json")} for tree in trees.values())
    if not had or had - has:
        raise SystemExit(f"bench: {earlier} built {sorted(had)}, and HEAD {sorted(has)}")
    print(
        f"a full build takes {now:.0f} CPU seconds, {now / then:.2f} times the {then:.0f} of {earlier}; "
        f"target {TARGET}: {verdict(now <= TARGET * then)}"
    )
    return now <= TARGET * then
