"""Checks the source's structure: layers, cycles, crowded folders, and APIs named outside their backends."""

import graphlib
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

# From the top down. A folder may include those of its own line and of the lines below, but no cycle may form.
LAYERS = {
    "utils": ["intercept", "device annotate stacks", "toggle", "sinks", "record", "format base"],
    "xprof": ["cli", "record", "reports", "render", "model", "store", "base"],
}
# All that iprof may take from the preloaded side.
SHARED = ("utils/format", "utils/base")
MOST_FILES_AT_TOP = 10
API_NAME = re.compile(
    r"cuda|cupti|opencl|level.?zero|nvtx|(?<!pr)ompt|kokkos|(?<![a-z])(?:cl|ze|itt)(?![a-z])", re.IGNORECASE
)
INCLUDE = re.compile(r'^#\s*include "((?:utils|xprof|backends)/.*)"', re.MULTILINE)


def files_in(folder: Path) -> list[Path]:
    """Without what configuring and editing leave behind."""
    return sorted(
        each for each in folder.rglob("*") if each.is_file() and not each.name.endswith((".in", "~"))
    )


def depth_of(path: Path) -> int | None:
    """A file at the very top is above every layer. None is for a folder that is in no layer."""
    if len(path.parts) == 2:
        return -1
    layers = enumerate(LAYERS[path.parts[0]])
    return next((depth for depth, folders in layers if path.parts[1] in folders.split()), None)


def may_include(source: Path, header: Path) -> bool:
    if source.parts[0] != header.parts[0]:
        return any(header.is_relative_to(each) for each in SHARED)
    return (depth_of(source) or 0) <= (depth_of(header) or 0)


def parting_folders(source: Path, header: Path) -> tuple[Path, Path] | None:
    """The two sibling folders at which the files' paths part, if neither file is in the other's folder."""
    for one, other in zip(reversed(source.parents), reversed(header.parents)):
        if one != other:
            return one, other
    return None


def include_problems() -> Iterator[str]:
    needs: dict[Path, dict[Path, Path]] = defaultdict(dict)
    for source in (each for top in LAYERS for each in files_in(Path(top))):
        if depth_of(source) is None:
            yield f"{source}: its folder is in no layer; see {Path(__file__).name}"
        for header in map(Path, INCLUDE.findall(source.read_text())):
            if not may_include(source, header):
                yield f"{source}: includes {header}, which is not below it"
            elif folders := parting_folders(source, header):
                needs[folders[0]][folders[1]] = source
    while True:
        try:
            graphlib.TopologicalSorter(needs).prepare()
            return
        except graphlib.CycleError as error:
            steps = list(zip(error.args[1][1:], error.args[1]))
            yield "a cycle: " + ", ".join(f"{needs[user][used]} includes {used}/" for user, used in steps)
            del needs[steps[0][0]][steps[0][1]]


def api_problems() -> Iterator[str]:
    for path in (each for top in LAYERS for each in files_in(Path(top))):
        for number, line in enumerate(path.read_text().splitlines(), 1):
            if found := API_NAME.search(line):
                yield f"{path}:{number}: names the API '{found[0]}', which only backends/ may"


def crowding_problems() -> Iterator[str]:
    for top in map(Path, [*LAYERS, "integration_tests"]):
        count = sum(each.parent == top for each in files_in(top))
        if count > MOST_FILES_AT_TOP:
            yield f"{top}/: has {count} files at its top, and may have {MOST_FILES_AT_TOP}"


def main() -> int:
    problems = [*include_problems(), *api_problems(), *crowding_problems()]
    for problem in problems:
        print(problem, file=sys.stderr)
    return bool(problems)


if __name__ == "__main__":
    sys.exit(main())
