"""Matches the spec's name patterns, and finds those that match nothing."""

from __future__ import annotations

from collections.abc import Iterable
from fnmatch import fnmatchcase

from .located_yaml import Word
from .problems import Problems


class Patterns:
    def __init__(self) -> None:
        self._used: dict[Word, bool] = {}

    def match(self, patterns: Iterable[Word], function: str, parameter: str | None = None) -> bool:
        """A parameter's pattern is `name` or `function.name`."""
        matched = False
        for pattern in patterns:
            name = function
            if parameter is not None:
                name = f"{function}.{parameter}" if "." in pattern.text else parameter
            if fnmatchcase(name, pattern.text):
                matched = self._used[pattern] = True
            else:
                self._used.setdefault(pattern, False)
        return matched

    def report_unused(self, optional: tuple[str, ...], problems: Problems) -> None:
        for pattern, used in self._used.items():
            function = pattern.text.split(".")[0]
            if not used and not any(fnmatchcase(function, each) for each in optional):
                problems.report(pattern.location, f"'{pattern.text}' matches nothing", "it is ignored")
