"""Reads headers with libclang."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from clang.cindex import (
    Cursor,
    CursorKind,
    Diagnostic,
    Index,
    SourceLocation,
    TranslationUnit,
    TranslationUnitLoadError,
    Type,
    TypeKind,
)

from .declarations import CType, Declaration, Enumeration, Kind, Member
from .problems import GeneratorError, Location

_KINDS = {
    "VOID": Kind.VOID,
    **dict.fromkeys(["CHAR_S", "CHAR_U"], Kind.CHARACTER),
    **dict.fromkeys(["SCHAR", "SHORT", "INT", "LONG", "LONGLONG", "ENUM"], Kind.SIGNED),
    **dict.fromkeys(["BOOL", "UCHAR", "USHORT", "UINT", "ULONG", "ULONGLONG"], Kind.UNSIGNED),
    **dict.fromkeys(["FLOAT", "DOUBLE"], Kind.FLOAT),
}
_ARRAYS = (TypeKind.CONSTANTARRAY, TypeKind.INCOMPLETEARRAY)


def _location(place: SourceLocation) -> Location:
    return Location(place.file.name if place.file else "<command line>", place.line, place.column)


def _without_typedefs(type_: Type) -> Type:
    """Unlike the canonical type, this keeps the names of the types inside."""
    while type_.kind in (TypeKind.TYPEDEF, TypeKind.ELABORATED):
        is_typedef = type_.kind == TypeKind.TYPEDEF
        type_ = type_.get_declaration().underlying_typedef_type if is_typedef else type_.get_named_type()
    return type_.get_canonical() if type_.kind == TypeKind.UNEXPOSED else type_


def _pointer(plain: CType, target: Type, where: Location, deep: bool) -> CType:
    bare = _without_typedefs(target)
    if bare.kind == TypeKind.FUNCTIONPROTO and not bare.is_function_variadic():
        parameters = tuple(
            Member(f"argument{i}", _parameter_type(each, where, deep=False), where)
            for i, each in enumerate(bare.argument_types())
        )
        result = _type(bare.get_result(), where, deep=False)
        return replace(plain, kind=Kind.CALLBACK, target=result, members=parameters)
    if bare.kind == TypeKind.RECORD and bare.get_size() < 0:
        return replace(plain, kind=Kind.HANDLE)
    return replace(plain, kind=Kind.POINTER, target=_type(target, where, deep))


_enumerations: dict[str, Enumeration] = {}


def _enumeration(type_: Type) -> Enumeration:
    name = type_.get_canonical().spelling.removeprefix("const ").removeprefix("enum ")
    if name not in _enumerations:
        children = type_.get_declaration().get_children()
        constants = [each for each in children if each.kind == CursorKind.ENUM_CONSTANT_DECL]
        _enumerations[name] = Enumeration(
            name,
            tuple((each.spelling, each.enum_value) for each in constants),
            tuple(_location(each.location) for each in constants),
        )
    return _enumerations[name]


_types: dict[tuple[str, bool], CType] = {}


def _type(type_: Type, where: Location, deep: bool = True) -> CType:
    """Only `deep` types list a structure's fields, which ends the walk of a linked list."""
    key = type_.spelling, deep
    if key not in _types:
        _types[key] = _read_type(type_, where, deep)
    return _types[key]


def _read_type(type_: Type, where: Location, deep: bool) -> CType:
    bare = _without_typedefs(type_)
    kind = _KINDS.get(bare.kind.name, Kind.UNSUPPORTED)
    const = type_.get_canonical().is_const_qualified()
    plain = CType(kind, type_.spelling, max(type_.get_size(), 0), const)
    if bare.kind == TypeKind.POINTER:
        return _pointer(plain, bare.get_pointee(), where, deep)
    if bare.kind in _ARRAYS:
        return replace(plain, kind=Kind.ARRAY, target=_type(bare.element_type, where, deep))
    if bare.kind == TypeKind.RECORD:
        fields = [each for each in bare.get_fields() if not each.is_bitfield()] if deep else []
        return replace(plain, kind=Kind.STRUCTURE, members=tuple(_field(each) for each in fields))
    return replace(plain, enumeration=_enumeration(bare)) if bare.kind == TypeKind.ENUM else plain


def _field(field: Cursor) -> Member:
    where = _location(field.location)
    by_value = field.type.get_canonical().kind != TypeKind.POINTER
    return Member(field.spelling, _type(field.type, where, by_value), where, field.get_field_offsetof() // 8)


def _parameter_type(type_: Type, where: Location, deep: bool = True) -> CType:
    declared = _type(type_, where, deep)
    if declared.kind is not Kind.ARRAY or declared.target is None:
        return declared
    return CType(Kind.POINTER, declared.target.declare("*"), 8, target=declared.target)


def _declaration(function: Cursor) -> Declaration:
    where = _location(function.location)
    parameters = tuple(
        Member(
            each.spelling or f"argument{i}",
            _parameter_type(each.type, _location(each.location)),
            _location(each.location),
        )
        for i, each in enumerate(function.get_arguments())
    )
    bare = _without_typedefs(function.type)
    variadic = bare.kind != TypeKind.FUNCTIONPROTO or bare.is_function_variadic()
    return Declaration(function.spelling, _type(function.result_type, where), parameters, where, variadic)


def parse(header: Path, flags: list[str]) -> TranslationUnit:
    try:
        return Index.create().parse(
            str(header), ["-x", "c", *flags], options=TranslationUnit.PARSE_SKIP_FUNCTION_BODIES
        )
    except TranslationUnitLoadError as error:
        raise GeneratorError(str(header), "libclang cannot read this file") from error


def read_typedefs(unit: TranslationUnit) -> dict[str, CType]:
    typedefs = [each for each in unit.cursor.get_children() if each.kind == CursorKind.TYPEDEF_DECL]
    return {each.spelling: _type(each.type, _location(each.location)) for each in typedefs}


def read_declarations(unit: TranslationUnit, declared_in: tuple[str, ...]) -> list[Declaration]:
    """The functions that the header brings in from the files `declared_in`, sorted by name."""
    # Other errors are in system headers, which may be written for another compiler.
    for diagnostic in unit.diagnostics:
        where = _location(diagnostic.location)
        if diagnostic.severity >= (Diagnostic.Error if where.is_in(declared_in) else Diagnostic.Fatal):
            raise GeneratorError(where, diagnostic.spelling)

    found = {
        cursor.spelling: _declaration(cursor)
        for cursor in unit.cursor.get_children()
        if cursor.kind == CursorKind.FUNCTION_DECL
        and _location(cursor.location).is_in(declared_in)
        and cursor.linkage.name == "EXTERNAL"
    }
    if not found:
        raise GeneratorError(unit.spelling, f"no function is declared in {', '.join(declared_in)}")
    return [found[name] for name in sorted(found)]


def _is_alias_of(typedef: Cursor, name: str) -> bool:
    declaration = typedef.underlying_typedef_type.get_declaration()
    return declaration.kind == CursorKind.TYPEDEF_DECL and (
        declaration.spelling == name or _is_alias_of(declaration, name)
    )


def evaluate(
    header: Path, macros: list[str], flags_type: str, flags: list[str]
) -> tuple[dict[str, int], set[str]]:
    """The values of those macros that are integers, and the names of the types that are `flags_type`."""
    probe = "constants.c"
    lines = [f'#include "{header.resolve()}"']
    lines += [f"enum : long long {{ value_{i} = (long long)({name}) }};" for i, name in enumerate(macros)]
    unit = Index.create().parse(
        probe,
        ["-x", "c", "-ferror-limit=0", *flags],
        [(probe, "\n".join(lines))],
        TranslationUnit.PARSE_SKIP_FUNCTION_BODIES,
    )
    refused = {
        each.location.line
        for each in unit.diagnostics
        if each.severity >= Diagnostic.Error and _location(each.location).file == probe
    }
    values = {}
    flag_types = set()
    for cursor in unit.cursor.get_children():
        where = _location(cursor.location)
        if cursor.kind == CursorKind.TYPEDEF_DECL and _is_alias_of(cursor, flags_type):
            flag_types.add(cursor.spelling)
        elif cursor.kind == CursorKind.ENUM_DECL and where.file == probe and where.line not in refused:
            for constant in cursor.get_children():
                if constant.kind == CursorKind.ENUM_CONSTANT_DECL:
                    values[macros[where.line - 2]] = constant.enum_value
    return values, flag_types
