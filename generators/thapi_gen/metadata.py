"""An event schema in CTF's language, so that iprof writes a trace's metadata without parsing JSON."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

Json = dict[str, Any]

_PREFIXES = {"signed": "int", "unsigned": "uint", "character": "uint", "time": "uint"}


def _padding(start: int, end: int) -> str:
    return f"hex8_t _bytes_at_{start}[{end - start}]; " if end > start else ""


def _structure(type_: Json) -> str:
    text, end = "", 0
    for member in type_.get("fields", ()):
        # Of a union only the first member is shown.
        if member["offset"] >= end:
            text += f"{_padding(end, member['offset'])}{_type(member['type'])} _{member['name']}; "
            end = member["offset"] + member["type"]["size"]
    return f"struct {{ {text}{_padding(end, type_['size'])}}}"


def _type(type_: Json) -> str:
    kind = type_["kind"]
    if kind == "text":
        return "string"
    size = type_["size"]
    if type_.get("fields") or kind == "array" or size not in (1, 2, 4, 8):
        return _structure(type_)
    prefix = "float" if kind == "float" and size >= 4 else _PREFIXES.get(kind, "hex")
    return f"{prefix}{size * 8}_t"


def _field(field: Json) -> str:
    """Readers drop a name's first underscore, which keeps names such as `event` apart from keywords."""
    name = field["name"]
    plain = f"{_type(field['type'])} _{name}"
    if "shape" not in field:
        return f"{plain}; "
    return f"capture_t __{name}_capture; uint32_t __{name}_length; {plain}[__{name}_length]; "


def _event(event: Json) -> str:
    fields = "".join(map(_field, event["fields"]))
    return f'name = "{event["name"]}"; stream_id = 0; fields := struct {{ {fields}}};\n'


def describe(schema: Path) -> str:
    """A line for each event, by their ids. iprof adds the id, which depends on the build's backends."""
    events = json.loads(schema.read_text(encoding="utf-8"))["events"]
    return "".join(map(_event, events))
