"""Named constants, for headers that group their macros under comments that name the type."""

from __future__ import annotations

import re
from pathlib import Path

from .model import Constant, ConstantGroup
from .parse import evaluate
from .patterns import Patterns
from .spec import Spec

_DEFINE = re.compile(r"\s*#\s*define\s+([A-Z]\w+)\s+\S")
_COMMENT = re.compile(r"\s*/\*")


def _macros_by_comment(files: list[Path], type_prefix: str) -> tuple[list[str], dict[str, list[str]]]:
    macros: list[str] = []
    groups: dict[str, list[str]] = {}
    for file in files:
        types: list[str] = []
        lines = file.read_text(encoding="utf-8", errors="replace").splitlines()
        for previous, line in zip(["", *lines], lines):
            # A remark in the middle of a group follows its macros without a blank line.
            if _COMMENT.match(line) and not previous.lstrip().startswith(("#define", "#endif")):
                types = re.findall(rf"\b{re.escape(type_prefix)}\w+", line)
            elif define := _DEFINE.match(line):
                macros.append(define[1])
                for name in types:
                    groups.setdefault(name, []).append(define[1])
    return macros, groups


def read_constants(spec: Spec, header: Path, files: list[Path], flags: list[str]) -> dict[str, ConstantGroup]:
    rules = spec.constants
    if not rules:
        return {}
    macros, groups = _macros_by_comment(files, rules.type_prefix)
    values, flag_types = evaluate(header, macros, rules.flags_type, flags)
    for name in rules.plain_types:
        groups.pop(name, None)
    for alias, original in rules.aliases:
        groups[alias] = groups.get(original, [])
    groups.update((name, list(members)) for name, members in rules.groups)
    groups["status"] = [name for name in macros if values.get(name, 0) < 0 or name in spec.status.success]

    def constant(name: str) -> Constant:
        yields = next((type_ for type_, names in rules.queries if Patterns().match(names, name)), None)
        return Constant(name, values[name], yields)

    return {
        name: ConstantGroup(name in flag_types, tuple(constant(each) for each in members if each in values))
        for name, members in sorted(groups.items())
    }
