"""A call's two events: their fields, and where each field's value comes from."""

from __future__ import annotations

from dataclasses import dataclass, replace

from .chains import tags_of
from .declarations import CType, Kind
from .model import Api, Failure, Function, Parameter, Pointee

_BYTE = CType(Kind.UNSIGNED, "unsigned char", 1)
STATUS = "status"


@dataclass(frozen=True)
class Field:
    """A word of the call, or with a `pointee` what that word leads to; `type` is then an element's."""

    name: str
    type: CType
    word: int
    pointee: Pointee | None = None
    constants: str | None = None
    length: int = 1
    length_word: int | None = None
    length_size: int = 0
    filled_word: int | None = None
    filled_size: int = 0
    sizes_word: int | None = None
    through: int | None = None  # the offset of a pointer in what the word leads to, which is followed
    chain: str | None = None

    @property
    def size(self) -> int:
        if self.type.is_opaque:
            return 4
        return self.type.size if self.pointee else min(self.type.size, 8)

    @property
    def shape(self) -> str:
        """As the recorder knows them."""
        if not self.pointee:
            return "word"
        if self.pointee.shape == "value" and self.size <= 8 and self.filled_word is None:
            return "number"
        return (
            self.pointee.shape
            if self.pointee.shape in ("properties", "string", "strings", "chain")
            else "array"
        )


@dataclass(frozen=True)
class Event:
    id: int
    function: Function
    side: str
    fields: tuple[Field, ...]


def constants_of(type_: CType, api: Api) -> str | None:
    name = type_.enumeration.name if type_.enumeration else type_.spelling.removeprefix("const ")
    return name if name in api.constants else None


def status_names(api: Api) -> dict[int, str]:
    """The first name of each status, as a listing shows it."""
    result = next((each.result for each in api.functions if each.failure is Failure.RESULT), None)
    group = api.constants.get((result and constants_of(result, api)) or STATUS)
    return {each.value: each.name for each in reversed(group.values)} if group else {}


def _by_value(name: str, type_: CType, word: int, constants: str | None) -> Field:
    """The word of a structure that does not fit in one is its address."""
    return Field(name, type_, word, Pointee("value") if type_.size > 8 else None, constants)


def _behind_members(api: Api, name: str, structure: Field) -> list[Field]:
    """A description's strings, and the structures that are chained to it."""
    fields = []
    for member in structure.type.members:
        target = member.type.target
        if member.type.kind is Kind.POINTER and target and target.kind is Kind.CHARACTER and target.const:
            fields.append(
                Field(
                    f"{name}_{member.name}_val",
                    target,
                    structure.word,
                    Pointee("string"),
                    through=member.offset,
                )
            )
    tags = tags_of(api.spec, structure.type)
    if tags and tags.name in api.chains:
        fields.append(
            Field(
                f"{name}_chain",
                _BYTE,
                structure.word,
                Pointee("chain"),
                length=api.chains[tags.name].number,
                through=structure.type.members[1].offset,
                chain=tags.name,
            )
        )
    return fields


def _pointed_to(api: Api, function: Function, parameter: Parameter, direction: str) -> list[Field]:
    pointee, target = parameter.pointee, parameter.type.target
    if (
        not pointee
        or not target
        or pointee.shape == "address"
        or pointee.direction not in (direction, "inout")
    ):
        return []
    words = {each.name: i for i, each in enumerate(function.parameters)}
    filled = function.parameters[words[pointee.filled]].type.target if pointee.filled else None
    length = function.parameters[words[pointee.length]].type if pointee.length in words else None
    field = Field(
        name=parameter.name + ("_val" if pointee.shape in ("value", "string") else "_vals"),
        type=_BYTE if pointee.shape == "blob" else target,
        word=words[parameter.name],
        pointee=pointee,
        constants=constants_of(target, api),
        length=int(pointee.length) if pointee.length and pointee.length.isdecimal() else 1,
        length_word=words.get(pointee.length or ""),
        length_size=length.size if length else 0,
        # The wrapper asks for it even if the application does not, and keeps that pointer apart.
        filled_word=len(words) + 3 if filled else None,
        filled_size=filled.size if filled else 0,
        sizes_word=words.get(pointee.sizes or ""),
    )
    if length and length.target:
        return [
            replace(
                field,
                length=0,
                length_word=None,
                filled_word=field.length_word,
                filled_size=length.target.size,
            )
        ]
    return [field, *(_behind_members(api, parameter.name, field) if pointee.shape == "value" else [])]


def _events_of(api: Api, number: int, function: Function) -> list[Event]:
    parameters = function.parameters
    result, status, failed = range(len(parameters), len(parameters) + 3)
    entry = [_by_value(p.name, p.type, i, constants_of(p.type, api)) for i, p in enumerate(parameters)]
    exit_ = [Field("failed", _BYTE, failed)]
    if function.returns:
        names = constants_of(function.result, api) or (STATUS if function.failure is Failure.RESULT else None)
        is_reduced = function.failure is Failure.RESULT and api.spec.status.classifier
        exit_.append(_by_value("result", function.result, status if is_reduced else result, names))
    for parameter in parameters:
        entry += _pointed_to(api, function, parameter, "in")
        target = parameter.type.target
        # The status is known after a failure too, and when the application does not ask for it.
        if function.failure is Failure.PARAMETER and parameter.name == api.spec.status.parameter and target:
            exit_.append(Field(parameter.name + "_val", target, status, constants=STATUS))
        else:
            exit_ += _pointed_to(api, function, parameter, "out")
    return [
        Event(2 * number, function, "entry", tuple(entry)),
        Event(2 * number + 1, function, "exit", tuple(exit_)),
    ]


def events_of(api: Api) -> list[Event]:
    return [event for i, function in enumerate(api.functions) for event in _events_of(api, i, function)]
