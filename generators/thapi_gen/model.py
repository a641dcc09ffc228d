"""An API as every emitter sees it."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum

from .declarations import CType, Kind
from .spec import Spec

# The variables that a wrapper sees. A parameter of the same name gains an underscore.
_WRAPPER_VARIABLES = {
    "wrapper",
    "session",
    "stub",
    "hot",
    "taken",
    "state",
    "result",
    "returned",
    "failed",
    "own_status",
    "own_filled",
    "saved_errno",
    "words",
}


def variable_for(parameter: str) -> str:
    return parameter + "_" if parameter in _WRAPPER_VARIABLES else parameter


@dataclass(frozen=True)
class Pointee:
    """What a pointer leads to. Lengths are numbers, or names of other parameters."""

    shape: str
    direction: str = "in"
    length: str | None = None
    filled: str | None = None
    sizes: str | None = None


@dataclass(frozen=True)
class Hook:
    name: str
    arguments: tuple[str, ...]


@dataclass(frozen=True)
class Hooks:
    state: str | None = None
    before: tuple[Hook, ...] = ()
    instead: str | None = None
    after: tuple[Hook, ...] = ()
    failed: tuple[Hook, ...] = ()


@dataclass(frozen=True)
class Parameter:
    name: str
    type: CType
    pointee: Pointee | None
    callback_hooks: Hooks | None  # for a callback that is wrapped

    @property
    def variable(self) -> str:
        return variable_for(self.name)


class Failure(Enum):
    """How a function tells that it failed."""

    NEVER = "never"
    RESULT = "result"
    PARAMETER = "parameter"
    NULL = "null"


@dataclass(frozen=True)
class Revision:
    since: int = 0  # the version of the API that brought it
    is_variant: bool = False


@dataclass(frozen=True)
class Wrapper:
    """What a wrapper's code depends on: one function, or a calling shape that many share."""

    name: str
    result: CType
    parameters: tuple[Parameter, ...]
    failure: Failure
    hooks: Hooks

    @property
    def returns(self) -> bool:
        return self.result.kind is not Kind.VOID

    @property
    def takes_only_words(self) -> bool:
        return self.result.is_word and all(each.type.is_word for each in self.parameters)

    @property
    def callbacks(self) -> list[Parameter]:
        return [each for each in self.parameters if each.callback_hooks]

    @property
    def filling(self) -> tuple[Parameter, Parameter] | None:
        """An output that may be filled only in part, and the parameter that can tell how far."""
        by_name = {each.name: each for each in self.parameters}
        for each in self.parameters:
            if each.pointee and each.pointee.filled:
                return each, by_name[each.pointee.filled]
        return None


@dataclass(frozen=True)
class Function(Wrapper):
    provider: str
    exported: bool
    is_hot: bool
    role: str
    revision: Revision

    @property
    def identifier(self) -> str:
        return self.name.replace(":", "_")

    @property
    def is_minimal(self) -> bool:
        """Whether --tracing-mode minimal keeps it, and --call-stacks takes its stack."""
        return self.role in ("submit", "transfer", "wait", "message", "collective")


@dataclass(frozen=True)
class Constant:
    name: str
    value: int
    yields: str | None  # the type of the answer, if it names a query


@dataclass(frozen=True)
class ConstantGroup:
    flags: bool
    values: tuple[Constant, ...]


@dataclass(frozen=True)
class Link:
    tag: int
    type: CType


@dataclass(frozen=True)
class Chain:
    number: int
    links: tuple[Link, ...]


@dataclass(frozen=True)
class Api:
    spec: Spec
    functions: tuple[Function, ...]
    aliases: dict[str, str]  # second names of the functions, in their order
    constants: dict[str, ConstantGroup]
    chains: dict[str, Chain]  # by the type of their tags
    symbol_version: str | None

    @property
    def has_device(self) -> bool:
        return any(each.role == "submit" for each in self.functions)
