"""The comments that follow parameters and enumerators in Doxygen's way, which libclang does not attach."""

from __future__ import annotations

import re
from functools import cache
from pathlib import Path

from .problems import Location

_MARK = "///<"


@cache
def _lines(file: str) -> list[str]:
    return Path(file).read_text(encoding="utf-8", errors="replace").splitlines()


def comment_at(location: Location) -> str:
    """With the lines that go on with it."""
    lines = _lines(location.file)
    parts = [lines[location.line - 1].partition(_MARK)[2]]
    for line in lines[location.line :]:
        if not line.lstrip().startswith(_MARK):
            break
        parts.append(line.partition(_MARK)[2])
    return re.sub(r"\s+", " ", " ".join(parts)).strip()
