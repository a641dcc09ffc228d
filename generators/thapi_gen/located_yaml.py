"""YAML whose every value knows its place, so that a bad spec gets a located error."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import yaml

from .problems import GeneratorError, Location


@dataclass(frozen=True, eq=False)
class Word:
    text: str
    location: Location


def _location(mark: yaml.error.Mark) -> Location:
    return Location(mark.name, mark.line + 1, mark.column + 1)


class Value:
    def __init__(self, node: yaml.Node) -> None:
        self._node = node
        self.location = _location(node.start_mark)

    def word(self) -> Word:
        if not isinstance(self._node, yaml.ScalarNode) or not self._node.value:
            raise GeneratorError(self.location, "expected a word")
        return Word(str(self._node.value), self.location)

    def text(self) -> str:
        return self.word().text

    def number(self) -> int:
        if not self.text().isdecimal():
            raise GeneratorError(self.location, f"expected a number, not '{self.text()}'")
        return int(self.text())

    def one_of(self, choices: list[str]) -> str:
        if self.text() not in choices:
            raise GeneratorError(self.location, f"'{self.text()}' is not one of: {', '.join(choices)}")
        return self.text()

    def items(self) -> list[Value]:
        if not isinstance(self._node, yaml.SequenceNode):
            raise GeneratorError(self.location, "expected a list")
        return [Value(item) for item in self._node.value]

    def _pairs(self) -> list[tuple[Value, Value]]:
        if not isinstance(self._node, yaml.MappingNode):
            raise GeneratorError(self.location, "expected a mapping")
        return [(Value(key), Value(value)) for key, value in self._node.value]

    def fields(self, required: list[str], optional: list[str]) -> Fields:
        found: dict[str, Value] = {}
        for key, value in self._pairs():
            if key.one_of(required + optional) in found:
                raise GeneratorError(key.location, f"'{key.text()}' is given twice")
            found[key.text()] = value
        for name in required:
            if name not in found:
                raise GeneratorError(self.location, f"'{name}' is missing")
        return Fields(found)


class Fields(dict[str, Value]):
    """A mapping's values. The methods read keys that may be left out."""

    def each(self, key: str) -> list[Value]:
        return self[key].items() if key in self else []

    def words(self, key: str) -> tuple[Word, ...]:
        return tuple(item.word() for item in self.each(key))

    def texts(self, key: str) -> tuple[str, ...]:
        return tuple(item.text() for item in self.each(key))

    def is_true(self, key: str) -> bool:
        return key in self and self[key].one_of(["true", "false"]) == "true"

    def text(self, key: str) -> str | None:
        return self[key].text() if key in self else None


def load(path: Path) -> Value:
    try:
        with path.open(encoding="utf-8-sig") as file:
            node = yaml.compose(file, Loader=yaml.SafeLoader)
    except yaml.MarkedYAMLError as error:
        where = _location(error.problem_mark) if error.problem_mark else str(path)
        raise GeneratorError(where, str(error.problem)) from error
    except (OSError, UnicodeError, yaml.YAMLError) as error:
        raise GeneratorError(str(path), str(error)) from error
    if node is None:
        raise GeneratorError(str(path), "the file is empty")
    return Value(node)
