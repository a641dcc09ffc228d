"""A backend's spec: what its headers cannot say."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path

from . import located_yaml, manifest
from .located_yaml import Fields, Value, Word
from .problems import GeneratorError, Location

_SHAPES_WITH_LENGTH = ["array", "blob", "strings", "blobs"]
_SHAPES = ["value", "string", "properties", "address", *_SHAPES_WITH_LENGTH]
# The recorder's tables have a byte for a length; see call_events.h.
_LONGEST_FIXED_LENGTH = 255
# As in xprof/store/run/roles.h.
_ROLES = [
    "compile",
    "allocate",
    "free",
    "submit",
    "transfer",
    "wait",
    "poll",
    "message",
    "collective",
    "region",
    "other",
]


@dataclass(frozen=True)
class RoleRule:
    role: str
    names: tuple[Word, ...]


@dataclass(frozen=True)
class KindRule:
    """One declaration stands for a function of each kind, named `function:kind`."""

    function: Word
    kinds: tuple[str, ...]


@dataclass(frozen=True)
class PointerRule:
    names: tuple[Word, ...]
    exceptions: tuple[Word, ...]
    shape: str
    direction: str | None
    length: str | None
    filled: str | None
    sizes: str | None


@dataclass(frozen=True)
class HookCall:
    name: str
    arguments: tuple[str, ...]
    location: Location


@dataclass(frozen=True)
class HookRule:
    patterns: tuple[Word, ...]
    exceptions: tuple[Word, ...]
    having: tuple[str, ...]
    state: str | None
    before: HookCall | None
    instead: Word | None
    after: HookCall | None
    failed: HookCall | None
    is_locked: bool


@dataclass(frozen=True)
class Status:
    type: str
    parameter: str | None
    success: tuple[str, ...]
    no_runtime: str
    classifier: Word | None  # the function that reduces a failure's status to an enumeration
    unreported: str | None  # the function that knows of a failure that the runtime calls a success
    null_is_failure: tuple[Word, ...]


@dataclass(frozen=True)
class ConstantRules:
    type_prefix: str
    flags_type: str
    plain_types: tuple[str, ...]
    aliases: tuple[tuple[str, str], ...]
    groups: tuple[tuple[str, tuple[str, ...]], ...]
    query_name: str
    query_result: str
    queries: tuple[tuple[str, tuple[Word, ...]], ...]


@dataclass(frozen=True)
class RevisionRules:
    functions: re.Pattern[str]
    typedefs: re.Pattern[str]


@dataclass(frozen=True)
class Spec:
    location: Location
    manifest: manifest.Manifest
    header: str
    hooks_header: str | None
    lock: tuple[str, ...]  # the functions that take and drop it
    declared_in: tuple[str, ...]
    own_prefix: str
    alias_prefix: Word | None
    opaque_handles: tuple[str, ...]
    providers: tuple[tuple[str, str], ...]
    prefixes: tuple[str, ...]
    excluded: tuple[Word, ...]
    pointers_from_comments: bool
    chain_members: tuple[str, ...]
    flag_suffixes: tuple[str, ...]
    binary_members: tuple[str, ...]
    exported_headers: tuple[str, ...]
    exported_functions: tuple[Word, ...]
    revisions: RevisionRules | None
    status: Status
    optional: tuple[str, ...]
    roles: tuple[RoleRule, ...]
    constants: ConstantRules | None
    pointers: tuple[PointerRule, ...]
    unwrapped_callbacks: tuple[Word, ...]
    callbacks: tuple[HookRule, ...]
    hooks: tuple[HookRule, ...]
    hot: tuple[Word, ...]
    kinds: tuple[KindRule, ...]

    @property
    def api(self) -> str:
        return self.manifest.api


def _role_rule(value: Value) -> RoleRule:
    fields = value.fields(["is", "names"], [])
    return RoleRule(fields["is"].one_of(_ROLES), fields.words("names"))


def _kind_rule(value: Value) -> KindRule:
    fields = value.fields(["of", "are"], [])
    return KindRule(fields["of"].word(), fields.texts("are"))


def _pointer_rule(value: Value) -> PointerRule:
    fields = value.fields(["is", "names"], ["except", "direction", "length", "filled", "sizes"])
    shape = fields["is"].one_of(_SHAPES)
    if (shape in _SHAPES_WITH_LENGTH) != ("length" in fields):
        verb = "takes no" if "length" in fields else "needs a"
        raise GeneratorError(value.location, f"'{shape}' {verb} length")
    if (fields.text("length") or "").isdecimal() and not 0 < fields[
        "length"
    ].number() <= _LONGEST_FIXED_LENGTH:
        raise GeneratorError(
            fields["length"].location, f"expected a length from 1 to {_LONGEST_FIXED_LENGTH}"
        )
    return PointerRule(
        names=fields.words("names"),
        exceptions=fields.words("except"),
        shape=shape,
        direction=fields["direction"].one_of(["in", "out", "inout"]) if "direction" in fields else None,
        length=fields.text("length"),
        filled=fields.text("filled"),
        sizes=fields.text("sizes"),
    )


def _hook_call(value: Value) -> HookCall:
    match = re.fullmatch(r"(\w+)\(((?:&?\w+(?:, *&?\w+)*)?)\)", value.text())
    if not match:
        raise GeneratorError(value.location, "expected hook(name, &name, ...); a spec holds no C")
    return HookCall(match[1], tuple(re.findall(r"&?\w+", match[2])), value.location)


def _hook_rule(value: Value, other_keys: list[str]) -> HookRule:
    fields = value.fields(["for"], ["before", "after", *other_keys])
    return HookRule(
        patterns=fields.words("for"),
        exceptions=fields.words("except"),
        having=fields.texts("having"),
        state=fields.text("state"),
        before=_hook_call(fields["before"]) if "before" in fields else None,
        instead=fields["instead"].word() if "instead" in fields else None,
        after=_hook_call(fields["after"]) if "after" in fields else None,
        failed=_hook_call(fields["failed"]) if "failed" in fields else None,
        is_locked=fields.is_true("locked"),
    )


def _status(value: Value) -> Status:
    fields = value.fields(
        ["type", "success", "no_runtime"], ["parameter", "class", "unreported", "null_is_failure"]
    )
    return Status(
        type=fields["type"].text(),
        parameter=fields.text("parameter"),
        success=fields.texts("success"),
        no_runtime=fields["no_runtime"].text(),
        classifier=fields["class"].word() if "class" in fields else None,
        unreported=fields.text("unreported"),
        null_is_failure=fields.words("null_is_failure"),
    )


def _reported_status(spec: Fields) -> Status:
    """The backend says itself when a call fails, so only the type that names the failures is needed."""
    type_ = spec["status"].fields(["type"], [])["type"].text() if "status" in spec else ""
    return Status(type_, None, (), "", None, None, ())


def _constant_rules(value: Value) -> ConstantRules:
    fields = value.fields(
        ["type_prefix", "flags_type", "query_name", "query_result", "queries"],
        ["plain_types", "aliases", "groups"],
    )
    aliases = [each.fields(["type", "like"], []) for each in fields.each("aliases")]
    groups = [each.fields(["type", "names"], []) for each in fields.each("groups")]
    queries = [each.fields(["is", "names"], []) for each in fields.each("queries")]
    return ConstantRules(
        type_prefix=fields["type_prefix"].text(),
        flags_type=fields["flags_type"].text(),
        aliases=tuple((each["type"].text(), each["like"].text()) for each in aliases),
        groups=tuple((each["type"].text(), each.texts("names")) for each in groups),
        plain_types=fields.texts("plain_types"),
        query_name=fields["query_name"].text(),
        query_result=fields["query_result"].text(),
        queries=tuple((each["is"].text(), each.words("names")) for each in queries),
    )


def _name_pattern(value: Value, groups: set[str]) -> re.Pattern[str]:
    try:
        pattern = re.compile(value.text())
    except re.error as error:
        raise GeneratorError(value.location, f"not a regular expression: {error}") from error
    if set(pattern.groupindex) != groups:
        raise GeneratorError(value.location, f"expected the groups {', '.join(sorted(groups))}")
    return pattern


def _revision_rules(value: Value) -> RevisionRules:
    fields = value.fields(["functions", "typedefs"], [])
    return RevisionRules(
        _name_pattern(fields["functions"], {"base", "revision", "variant"}),
        _name_pattern(fields["typedefs"], {"base", "since", "variant"}),
    )


def _pair(fields: Fields, key: str) -> tuple[str, ...]:
    if key in fields and len(fields.texts(key)) != 2:
        raise GeneratorError(fields[key].location, "expected two words")
    return fields.texts(key)


def load(path: Path) -> Spec:
    whole = located_yaml.load(path)
    described = manifest.load(path.with_name("manifest.yaml"))
    fields = whole.fields(
        ["header", "declared_in", *([] if described.reports_calls else ["exported", "status"])],
        ["kinds", "roles", "pointers", "status"]
        if described.reports_calls
        else [
            *("own_prefix", "alias_prefix", "opaque_handles", "hot"),
            *("providers", "prefixes", "excluded", "optional", "revisions", "roles"),
            *(
                "constants",
                "flag_suffixes",
                "chain_members",
                "binary_members",
                "pointers",
                "pointers_from_comments",
            ),
            *("hooks_header", "hooks", "lock", "callbacks", "unwrapped_callbacks"),
        ],
    )
    exported = (
        fields["exported"].fields([], ["declared_in", "functions"]) if "exported" in fields else Fields()
    )
    providers = [each.fields(["name", "declared_in"], []) for each in fields.each("providers")]
    hook_keys = ["except", "having", "state", "instead", "failed", *(["locked"] if "lock" in fields else [])]
    return Spec(
        location=whole.location,
        manifest=described,
        header=fields["header"].text(),
        hooks_header=fields.text("hooks_header"),
        lock=_pair(fields, "lock"),
        declared_in=fields.texts("declared_in"),
        own_prefix=fields.text("own_prefix") or "",
        alias_prefix=fields["alias_prefix"].word() if "alias_prefix" in fields else None,
        hot=fields.words("hot"),
        opaque_handles=fields.texts("opaque_handles"),
        providers=tuple((each["name"].text(), each["declared_in"].text()) for each in providers),
        prefixes=fields.texts("prefixes"),
        excluded=fields.words("excluded"),
        pointers_from_comments=fields.is_true("pointers_from_comments"),
        chain_members=_pair(fields, "chain_members"),
        flag_suffixes=_pair(fields, "flag_suffixes"),
        exported_headers=exported.texts("declared_in"),
        exported_functions=exported.words("functions"),
        revisions=_revision_rules(fields["revisions"]) if "revisions" in fields else None,
        status=_reported_status(fields) if described.reports_calls else _status(fields["status"]),
        kinds=tuple(_kind_rule(each) for each in fields.each("kinds")),
        optional=fields.texts("optional"),
        roles=tuple(_role_rule(each) for each in fields.each("roles")),
        constants=_constant_rules(fields["constants"]) if "constants" in fields else None,
        pointers=tuple(_pointer_rule(each) for each in fields.each("pointers")),
        binary_members=fields.texts("binary_members"),
        unwrapped_callbacks=fields.words("unwrapped_callbacks"),
        callbacks=tuple(_hook_rule(each, []) for each in fields.each("callbacks")),
        hooks=tuple(_hook_rule(each, hook_keys) for each in fields.each("hooks")),
    )
