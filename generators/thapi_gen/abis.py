"""For an API with several ABIs: makes the declarations of one header fit them all."""

from __future__ import annotations

from dataclasses import replace

from .declarations import CType, Declaration, Kind
from .model import Constant, ConstantGroup
from .problems import GeneratorError
from .spec import Spec


def _with_opaque_handles(type_: CType, spec: Spec) -> CType:
    if type_.spelling.removeprefix("const ") in spec.opaque_handles:
        return CType(Kind.HANDLE, type_.spelling, 8, type_.const, is_opaque=True)
    if type_.kind is Kind.POINTER and type_.target:
        return replace(type_, target=_with_opaque_handles(type_.target, spec))
    return type_


def _for_every_abi(function: Declaration, spec: Spec) -> Declaration:
    return replace(
        function,
        name=function.name.removeprefix(spec.own_prefix),
        result=_with_opaque_handles(function.result, spec),
        parameters=tuple(
            replace(each, type=_with_opaque_handles(each.type, spec)) for each in function.parameters
        ),
    )


def adapt(declarations: list[Declaration], spec: Spec) -> list[Declaration]:
    """Our own declaration of a function replaces the vendor's."""
    own_last = sorted(declarations, key=lambda each: each.name.startswith(spec.own_prefix))
    by_name = {each.name: each for each in (_for_every_abi(each, spec) for each in own_last)}
    return [by_name[name] for name in sorted(by_name)]


def status_classes(declarations: list[Declaration], spec: Spec) -> dict[str, ConstantGroup]:
    """The names of the statuses, if the spec has them reduced to classes."""
    wanted = spec.status.classifier
    if not wanted:
        return {}
    classes = next((each.result.enumeration for each in declarations if each.name == wanted.text), None)
    if not classes:
        raise GeneratorError(wanted.location, f"no function '{wanted.text}' returns an enumeration")
    values = (Constant(name.removeprefix(spec.own_prefix), value, None) for name, value in classes.values)
    return {"status": ConstantGroup(False, tuple(values))}


def aliases_of(names: list[str], spec: Spec) -> dict[str, str]:
    """Each second name, with its first. Both share one sorted table, in which the second ones follow."""
    prefix = spec.alias_prefix
    if prefix and prefix.text + names[0] <= names[-1]:
        raise GeneratorError(prefix.location, f"{prefix.text}{names[0]} must sort after {names[-1]}")
    return {prefix.text + name: name for name in names} if prefix else {}
