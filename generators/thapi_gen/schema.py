"""The event schema: each call's entry and exit, their fields, and where a field's value comes from."""

from __future__ import annotations

from .declarations import CType, Kind
from .model import Api, Function, Parameter

Json = dict[str, object]

_SINGLE_SHAPES = ("value", "string")


def _type(type_: CType) -> Json:
    described: Json = {
        "kind": type_.kind.value,
        "c": type_.spelling.removeprefix("const "),
        "size": type_.size,
    }
    if type_.kind is Kind.STRUCTURE:
        # An unnamed structure is spelled with the path of its header.
        if "(" in type_.spelling:
            del described["c"]
        described["fields"] = [
            {"name": each.name, "offset": each.offset, "type": _type(each.type)} for each in type_.members
        ]
    if type_.kind is Kind.ARRAY and type_.target:
        described["element"] = _type(type_.target)
    return described


def _pointed_to(parameter: Parameter, direction: str) -> list[Json]:
    pointee, target = parameter.pointee, parameter.type.target
    if (
        not pointee
        or not target
        or pointee.shape == "address"
        or pointee.direction not in (direction, "inout")
    ):
        return []
    field: Json = {
        "name": parameter.name + ("_val" if pointee.shape in _SINGLE_SHAPES else "_vals"),
        "type": _type(target),
        "pointer": parameter.name,
        "shape": pointee.shape,
    }
    for key, value in (("length", pointee.length), ("filled", pointee.filled), ("sizes", pointee.sizes)):
        if value:
            field[key] = int(value) if value.isdecimal() else value
    return [field]


def _events(api: str, function: Function) -> list[Json]:
    entry: list[Json] = [{"name": each.name, "type": _type(each.type)} for each in function.parameters]
    exit_: list[Json] = [{"name": "result", "type": _type(function.result)}] if function.returns else []
    for parameter in function.parameters:
        entry += _pointed_to(parameter, "in")
        exit_ += _pointed_to(parameter, "out")
    return [
        {"name": f"lttng_ust_{api}:{function.name}_entry", "fields": entry},
        {"name": f"lttng_ust_{api}:{function.name}_exit", "fields": exit_},
    ]


def describe(api: Api) -> Json:
    events = [event for function in api.functions for event in _events(api.spec.api, function)]
    return {"api": api.spec.api, "events": events}
