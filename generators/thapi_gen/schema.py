"""The event schema, from which iprof reads a trace's events."""

from __future__ import annotations

from .declarations import CType, Kind
from .events import Event, Field, constants_of
from .model import Api, ConstantGroup

Json = dict[str, object]


def _type(api: Api, type_: CType, size: int, member: str = "") -> Json:
    described: Json = {"kind": type_.kind.value, "size": size}
    has_chars = type_.kind is Kind.ARRAY and type_.target and type_.target.kind is Kind.CHARACTER
    if has_chars and member not in api.spec.binary_members:
        described["characters"] = True
    if type_.kind is Kind.STRUCTURE and size == type_.size:
        described["fields"] = [
            {
                "name": each.name,
                "offset": each.offset,
                "type": _type(api, each.type, each.type.size, each.name),
            }
            | ({"constants": names} if (names := constants_of(each.type, api)) else {})
            for each in type_.members
            if each.name.isidentifier()
        ]
    return described


def _field(api: Api, event: Event, field: Field) -> Json:
    is_text = field.shape in ("string", "strings")
    described: Json = {
        "name": field.name,
        "type": {"kind": "text"} if is_text else _type(api, field.type, field.size),
    }
    if field.constants:
        described["constants"] = field.constants
    if field.chain:
        described["chain"] = field.chain
    if field.pointee:
        described["shape"] = field.pointee.shape
        rules = api.spec.constants
        if rules and field.name == rules.query_result + "_vals":
            names = [each.name for each in event.function.parameters]
            described["typed_by"] = names.index(rules.query_name) if rules.query_name in names else -1
    return described


def _group(group: ConstantGroup) -> Json:
    # Lists and not objects, since every report on a trace starts by parsing this.
    values = [[each.name, each.value, *([each.yields] if each.yields else [])] for each in group.values]
    return {"flags": group.flags, "values": values}


def describe(api: Api, events: list[Event]) -> Json:
    described = [
        {
            "id": event.id,
            "name": f"lttng_ust_{event.function.provider}:{event.function.name}_{event.side}",
            "fields": [_field(api, event, each) for each in event.fields],
        }
        | (
            {"submits": True}
            if api.has_device and event.function.hooks.state and event.side == "entry"
            else {}
        )
        for event in events
    ]
    return {
        "backend": api.spec.manifest.name,
        "constants": {name: _group(group) for name, group in api.constants.items()},
        "chains": {
            name: [{"tag": link.tag, "type": _type(api, link.type, link.type.size)} for link in chain.links]
            for name, chain in api.chains.items()
        },
        "events": described,
    }
