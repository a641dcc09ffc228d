"""Finds the version of the API that brought each revision of a function."""

from __future__ import annotations

from collections import defaultdict

from .declarations import CType, Declaration, Member
from .model import Revision
from .problems import Problems
from .spec import Spec

Family = tuple[str, bool]


def _sizes(parameters: tuple[Member, ...]) -> list[int]:
    return [each.type.size for each in parameters]


def read_revisions(
    spec: Spec, types: dict[str, CType], declarations: list[Declaration], problems: Problems
) -> dict[str, Revision]:
    """Functions are named by revision and their typedefs by version, so the two are paired in order."""
    if not spec.revisions:
        return {}
    functions: dict[Family, dict[int, Declaration]] = defaultdict(dict)
    typedefs: dict[Family, dict[int, CType]] = defaultdict(dict)
    for declared in declarations:
        if name := spec.revisions.functions.fullmatch(declared.name):
            functions[name["base"], bool(name["variant"])][int(name["revision"] or 1)] = declared
    for spelling, type_ in types.items():
        if name := spec.revisions.typedefs.fullmatch(spelling):
            typedefs[name["base"], bool(name["variant"])][int(name["since"])] = type_

    revisions: dict[str, Revision] = {}
    for family, members in functions.items():
        ordered = [members[number] for number in sorted(members)]
        versions = sorted(typedefs[family])
        signatures = [_sizes(typedefs[family][version].members) for version in versions]
        if signatures != [_sizes(each.parameters) for each in ordered]:
            problems.report(
                ordered[0].location,
                f"the revisions of {ordered[0].name} do not match its typedefs",
                "a look-up by version is not traced",
            )
            versions = [0] * len(ordered)
        revisions |= {each.name: Revision(since, family[1]) for each, since in zip(ordered, versions)}
    return revisions
