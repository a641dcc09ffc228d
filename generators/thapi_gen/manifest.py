"""A backend's manifest: what iprof and the tracer's core know of it."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from . import located_yaml
from .located_yaml import Fields, Value, Word
from .problems import GeneratorError

# The chosen values of all backends' options share one word; see `backend_settings` in control.h.
SETTING_BITS = 2
MOST_SETTINGS = 32 // SETTING_BITS
# An event's id has four bits for its source, and the tracer itself is one.
MOST_WRAPPED = 15
_WAYS_TO_SET = ["value", "default", "joined_by"]
# Those of --explain whose fix depends on the API.
RULES = [
    "round-trip",
    "repeated-upload",
    "rebuild",
    "allocate-in-loop",
    "small-transfers",
    "pageable-transfer",
    "wait-each-launch",
    "tiny-kernels",
    "compile",
    "warm-up",
    "host-gap",
]


@dataclass(frozen=True)
class SymbolVersion:
    prefix: str
    number: Word


@dataclass(frozen=True)
class Setting:
    """An option of iprof that picks one of some words, by default the first."""

    name: Word
    value: str
    help: str
    choices: tuple[str, ...]
    needs_device_timing: bool

    @property
    def identifier(self) -> str:
        return self.name.text.upper().replace("-", "_")


@dataclass(frozen=True)
class Variable:
    """One that iprof sets for the program, if the backend is chosen."""

    name: str
    how: str  # one of _WAYS_TO_SET
    text: str


@dataclass(frozen=True)
class Manifest:
    api: str
    name: str
    aliases: tuple[str, ...]
    title: str
    level: int
    on_request: bool
    tool_variable: str | None  # only for a backend without wrappers
    answered_variables: tuple[str, ...]  # likewise; it is opened when getenv() is asked for one
    reports_calls: bool  # it has a spec and no wrappers: the runtime tells it of each call
    environment: tuple[Variable, ...]
    runtime_libraries: tuple[str, ...]
    symbol_version: SymbolVersion | None
    settings: tuple[Setting, ...]
    fixes: tuple[tuple[str, str], ...]  # a rule of --explain, and its fix in the API's own terms

    @property
    def has_calls(self) -> bool:
        return self.reports_calls or bool(self.runtime_libraries)


def _setting(value: Value) -> Setting:
    fields = value.fields(["name", "value", "help", "choices"], ["needs_device_timing"])
    if not 2 <= len(fields.each("choices")) <= 1 << SETTING_BITS:
        raise GeneratorError(fields["choices"].location, f"expected from 2 to {1 << SETTING_BITS} choices")
    return Setting(
        name=fields["name"].word(),
        value=fields["value"].text(),
        help=fields["help"].text(),
        choices=fields.texts("choices"),
        needs_device_timing=fields.is_true("needs_device_timing"),
    )


def _symbol_version(value: Value) -> SymbolVersion:
    fields = value.fields(["prefix", "number"], [])
    return SymbolVersion(fields["prefix"].text(), fields["number"].word())


def _variable(value: Value) -> Variable:
    fields = value.fields(["variable"], _WAYS_TO_SET)
    ways = [way for way in _WAYS_TO_SET if way in fields]
    if len(ways) != 1:
        raise GeneratorError(value.location, f"expected one of {', '.join(_WAYS_TO_SET)}")
    return Variable(fields["variable"].text(), ways[0], fields[ways[0]].text())


def _fixes(value: Value) -> tuple[tuple[str, str], ...]:
    fields = value.fields([], RULES)
    return tuple((rule, fields[rule].text()) for rule in RULES if rule in fields)


def load(path: Path) -> Manifest:
    whole = located_yaml.load(path)
    fields = whole.fields(
        ["api", "level"],
        [
            "name",
            "aliases",
            "title",
            "on_request",
            "runtime",
            "tool_variable",
            "answered_variables",
            "reports_calls",
            "environment",
            "options",
            "fixes",
        ],
    )
    is_called_back = (
        "tool_variable" in fields or "answered_variables" in fields or fields.is_true("reports_calls")
    )
    if ("runtime" in fields) == is_called_back:
        raise GeneratorError(whole.location, "expected either 'runtime' or 'tool_variable'")
    runtime = fields["runtime"].fields(["libraries"], ["symbol_version"]) if "runtime" in fields else Fields()
    api = fields["api"].text()
    return Manifest(
        api=api,
        name=fields.text("name") or api,
        aliases=fields.texts("aliases"),
        title=fields.text("title") or api.upper(),
        level=fields["level"].number(),
        on_request=fields.is_true("on_request"),
        tool_variable=fields.text("tool_variable"),
        answered_variables=fields.texts("answered_variables"),
        reports_calls=fields.is_true("reports_calls"),
        environment=tuple(_variable(each) for each in fields.each("environment")),
        runtime_libraries=runtime.texts("libraries"),
        symbol_version=_symbol_version(runtime["symbol_version"]) if "symbol_version" in runtime else None,
        settings=tuple(_setting(each) for each in fields.each("options")),
        fixes=_fixes(fields["fixes"]) if "fixes" in fields else (),
    )


def load_all(paths: list[Path]) -> list[Manifest]:
    """Those with calls come first."""
    return sorted(map(load, paths), key=lambda each: not each.has_calls)


def with_wrappers(manifests: list[Manifest]) -> list[Manifest]:
    wrapped = [each for each in manifests if each.has_calls]
    if len(wrapped) > MOST_WRAPPED:
        raise GeneratorError(wrapped[-1].api, f"a build has at most {MOST_WRAPPED} backends with wrappers")
    return wrapped


def settings_of(manifests: list[Manifest]) -> list[Setting]:
    settings = [setting for each in manifests for setting in each.settings]
    if len(settings) > MOST_SETTINGS:
        raise GeneratorError(settings[-1].name.location, f"the backends have over {MOST_SETTINGS} options")
    return settings
