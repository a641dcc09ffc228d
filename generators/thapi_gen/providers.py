"""LTTng-UST providers, from an event schema alone, so that both transports have the same events."""

from __future__ import annotations

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

_INTEGER_SIZES = (1, 2, 4, 8)


@dataclass(frozen=True)
class ProviderField:
    name: str
    size: int  # of an element; 0 for text
    kind: str
    shape: str | None

    @property
    def form(self) -> str:
        if self.kind == "text" and self.shape in (None, "string"):
            return "string"
        if self.size not in _INTEGER_SIZES or self.kind == "structure":
            return "bytes"
        return "numbers" if self.shape else "number"

    @property
    def base(self) -> str:
        if self.kind == "signed":
            return "signed"
        return "unsigned" if self.kind in ("unsigned", "character", "time") else "hexadecimal"


@dataclass(frozen=True)
class ProviderEvent:
    id: int
    provider: str
    name: str
    fields: tuple[ProviderField, ...]


def _event(source: dict[str, Any]) -> ProviderEvent:
    provider, name = source["name"].split(":", 1)
    fields = (
        ProviderField(each["name"], each["type"].get("size", 0), each["type"]["kind"], each.get("shape"))
        for each in source["fields"]
    )
    return ProviderEvent(source["id"], provider, name, tuple(fields))


def read_events(schema: Path) -> list[ProviderEvent]:
    return [_event(each) for each in json.loads(schema.read_text(encoding="utf-8"))["events"]]
