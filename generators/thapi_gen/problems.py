"""Located errors and warnings."""

from __future__ import annotations

import sys
from dataclasses import dataclass


@dataclass(frozen=True)
class Location:
    file: str
    line: int
    column: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"

    def is_in(self, headers: tuple[str, ...]) -> bool:
        return any(("/" + self.file).endswith("/" + header) for header in headers)


class GeneratorError(Exception):
    """Something from which nothing can be generated."""

    def __init__(self, location: Location | str, message: str) -> None:
        super().__init__(f"{location}: error: {message}")


@dataclass
class Problems:
    """Where headers and spec disagree. Only strict runs fail: users have newer headers than we do."""

    strict: bool
    count: int = 0

    def report(self, location: Location, message: str, fallback: str) -> None:
        self.count += 1
        if self.strict:
            print(f"{location}: error: {message}", file=sys.stderr)
        else:
            print(f"{location}: warning: {message}; {fallback}", file=sys.stderr)

    @property
    def fatal(self) -> bool:
        return self.strict and self.count > 0
