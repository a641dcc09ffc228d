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
    def is_integer(self) -> bool:
        return self.size in _INTEGER_SIZES and self.kind != "structure"

    @property
    def is_hexadecimal(self) -> bool:
        return self.kind not in ("signed", "unsigned", "character", "time")


@dataclass(frozen=True)
class ProviderEvent:
    id: int
    provider: str
    name: str
    fields: tuple[ProviderField, ...]


def _event(source: dict[str, Any]) -> ProviderEvent:
    provider, name = source["name"].split(":")
    fields = (
        ProviderField(each["name"], each["type"].get("size", 0), each["type"]["kind"], each.get("shape"))
        for each in source["fields"]
    )
    return ProviderEvent(source["id"], provider, name, tuple(fields))


def read_events(schema: Path) -> list[ProviderEvent]:
    return [_event(each) for each in json.loads(schema.read_text(encoding="utf-8"))["events"]]
