"""Joins declarations and spec into the model."""

from __future__ import annotations

from . import hooks, pointers
from .declarations import Declaration, Kind
from .model import Api, ConstantGroup, Failure, Function, Hooks, Parameter
from .patterns import Patterns
from .problems import Problems
from .spec import Spec, Status


def _why_unwrappable(function: Declaration) -> str | None:
    if function.variadic:
        return "its parameters are not fixed"
    for type_ in (function.result, *(each.type for each in function.parameters)):
        if type_.kind is Kind.UNSUPPORTED:
            return f"the type '{type_.spelling}' is not supported"
    return None


def _failure(function: Declaration, status: Status, patterns: Patterns) -> Failure:
    if patterns.match(status.null_is_failure, function.name):
        return Failure.NULL
    if function.result.spelling == status.type:
        return Failure.RESULT
    if status.parameter and function.parameter(status.parameter):
        return Failure.PARAMETER
    return Failure.NEVER


def _function(declared: Declaration, spec: Spec, patterns: Patterns, problems: Problems) -> Function:
    parameters = tuple(
        Parameter(
            each.name,
            each.type,
            pointers.explain(declared, each, spec.pointers, patterns, problems),
            hooks.for_callback(declared, each, spec, patterns) if each.type.kind is Kind.CALLBACK else Hooks(),
        )
        for each in declared.parameters
    )
    return Function(
        name=declared.name,
        result=declared.result,
        parameters=parameters,
        exported=patterns.match(spec.exported_functions, declared.name)
        or declared.location.is_in(spec.exported_headers),
        minimal=patterns.match(spec.minimal, declared.name),
        failure=_failure(declared, spec.status, patterns),
        hooks=hooks.for_function(declared, spec, patterns, problems),
    )


def build_api(spec: Spec, declarations: list[Declaration], constants: dict[str, ConstantGroup], problems: Problems) -> Api:
    patterns = Patterns()
    functions = []
    for declared in declarations:
        reason = _why_unwrappable(declared)
        if reason:
            problems.report(declared.location, f"cannot wrap {declared.name}: {reason}", "it is not traced")
        else:
            functions.append(_function(declared, spec, patterns, problems))
    patterns.report_unused(spec.optional, problems)
    return Api(spec, tuple(functions), constants)
