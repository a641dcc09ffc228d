"""Named constants: enumerations, and macros that are grouped under comments that name their type."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from .declarations import CType, Declaration, Enumeration
from .model import Chain, Constant, ConstantGroup
from .parse import evaluate
from .patterns import Patterns
from .problems import GeneratorError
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


def _from_macros(spec: Spec, header: Path, files: list[Path], flags: list[str]) -> dict[str, ConstantGroup]:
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


def _types_in(type_: CType) -> Iterator[CType]:
    yield type_
    for inner in (*([type_.target] if type_.target else []), *(each.type for each in type_.members)):
        yield from _types_in(inner)


def _group(enumeration: Enumeration, flags: bool) -> ConstantGroup:
    return ConstantGroup(flags, tuple(Constant(*value, None) for value in enumeration.values))


def _from_enumerations(spec: Spec, used: list[CType], types: dict[str, CType]) -> dict[str, ConstantGroup]:
    groups = {}
    for type_ in used:
        name = type_.spelling.removeprefix("const ")
        if type_.enumeration:
            groups[type_.enumeration.name] = type_.enumeration, False
        elif spec.flag_suffixes and name.endswith(spec.flag_suffixes[0]):
            bits = types.get(name.removesuffix(spec.flag_suffixes[0]) + spec.flag_suffixes[1])
            if bits and bits.enumeration:
                groups[name] = bits.enumeration, True
    return {name: _group(*groups[name]) for name in sorted(groups)}


def read_constants(
    spec: Spec,
    header: Path,
    flags: list[str],
    declarations: list[Declaration],
    types: dict[str, CType],
    chains: dict[str, Chain],
) -> dict[str, ConstantGroup]:
    roots = [type_ for each in declarations for type_ in (each.result, *(p.type for p in each.parameters))]
    roots += [link.type for chain in chains.values() for link in chain.links]
    used = [type_ for root in roots for type_ in _types_in(root)]
    files = sorted({Path(each.location.file) for each in declarations})
    return _from_macros(spec, header, files, flags) | _from_enumerations(spec, used, types)


def read_symbol_version(spec: Spec, header: Path, flags: list[str]) -> str | None:
    if not spec.manifest.symbol_version:
        return None
    macro = spec.manifest.symbol_version.number
    values, _ = evaluate(header, [macro.text], "", flags)
    if not values:
        raise GeneratorError(macro.location, f"{spec.header} has no number '{macro.text}'")
    return f"{spec.manifest.symbol_version.prefix}{values[macro.text]}"
