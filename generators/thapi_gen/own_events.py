"""The tracer's own events, which utils/format/tracer_schema.json declares."""

from __future__ import annotations

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .problems import GeneratorError


@dataclass(frozen=True)
class OwnField:
    name: str
    size: int  # 0 for a text


@dataclass(frozen=True)
class OwnEvent:
    name: str
    symbol: str
    fields: tuple[OwnField, ...]
    first_fields: int  # how many it had in its first release

    @property
    def kinds(self) -> str:
        return "".join("n" if each.size else "t" for each in self.fields)


def _event(source: dict[str, Any]) -> OwnEvent:
    fields = tuple(
        OwnField(each["name"], 0 if each["type"]["kind"] == "text" else each["type"]["size"])
        for each in source["fields"]
    )
    return OwnEvent(source["name"], source["symbol"], fields, source.get("first_fields", len(fields)))


def load(schema: Path) -> list[OwnEvent]:
    place = str(schema)
    try:
        sources = json.loads(schema.read_text(encoding="utf-8"))["events"]
        if [each["id"] for each in sources] != list(range(len(sources))):
            raise GeneratorError(place, "the events' ids must count up from 0")
        return [_event(each) for each in sources]
    except json.JSONDecodeError as error:
        raise GeneratorError(f"{place}:{error.lineno}:{error.colno}", error.msg) from error
    except KeyError as error:
        raise GeneratorError(place, f"an event or a field has no {error}") from error
