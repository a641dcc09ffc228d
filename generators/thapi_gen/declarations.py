"""C declarations as the headers have them, free of libclang."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum

from .problems import Location


class Kind(Enum):
    VOID = "void"
    SIGNED = "signed"
    UNSIGNED = "unsigned"
    FLOAT = "float"
    CHARACTER = "character"
    HANDLE = "handle"
    POINTER = "pointer"
    ARRAY = "array"
    STRUCTURE = "structure"
    CALLBACK = "callback"
    UNSUPPORTED = "unsupported"


@dataclass(frozen=True)
class Enumeration:
    name: str
    values: tuple[tuple[str, int], ...]
    locations: tuple[Location, ...]


@dataclass(frozen=True)
class CType:
    kind: Kind
    spelling: str
    size: int = 0
    const: bool = False
    # What a pointer leads to, an array holds, or a callback returns.
    target: CType | None = None
    # A structure's fields, or a callback's parameters.
    members: tuple[Member, ...] = ()
    enumeration: Enumeration | None = None
    # A handle of 32 or 64 bits, as the runtime's ABI has it.
    is_opaque: bool = False

    @property
    def is_word(self) -> bool:
        """Whether both processors pass it in one general register or one slot of the stack."""
        return self.kind not in (Kind.FLOAT, Kind.STRUCTURE)

    def declare(self, name: str) -> str:
        if self.is_opaque:
            return f"uint64_t {name}"
        if "(" in self.spelling or "[" in self.spelling:
            return f"__typeof__({self.spelling}) {name}"
        return f"{self.spelling}{'' if self.spelling.endswith('*') else ' '}{name}"


@dataclass(frozen=True)
class Member:
    name: str
    type: CType
    location: Location
    offset: int = 0


@dataclass(frozen=True)
class Declaration:
    name: str
    result: CType
    parameters: tuple[Member, ...]
    location: Location
    variadic: bool

    def parameter(self, name: str) -> Member | None:
        return next((each for each in self.parameters if each.name == name), None)
