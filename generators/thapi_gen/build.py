"""Joins declarations and spec into the model."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from . import abis, hooks, pointers
from .chains import read_chains
from .constants import read_constants, read_symbol_version
from .declarations import Declaration, Kind, Member
from .model import Api, Failure, Function, Hooks, Parameter, Revision
from .parse import parse, read_declarations, read_typedefs
from .patterns import Patterns
from .problems import GeneratorError, Problems
from .revisions import read_revisions
from .spec import Spec, Status

# Each has two event ids, of the 1 << BACKEND_EVENT_SHIFT that a backend gets.
MOST_FUNCTIONS = 2048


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


def _callback_hooks(function: Declaration, parameter: Member, spec: Spec, patterns: Patterns) -> Hooks | None:
    if parameter.type.kind is not Kind.CALLBACK:
        return None
    if patterns.match(spec.unwrapped_callbacks, function.name, parameter.name):
        return None
    return hooks.for_callback(function, parameter, spec, patterns)


def _function(declared: Declaration, revision: Revision, spec: Spec, patterns: Patterns, problems: Problems) -> Function:
    parameters = tuple(
        Parameter(
            each.name,
            each.type,
            pointers.explain(declared, each, spec, patterns, problems),
            _callback_hooks(declared, each, spec, patterns),
        )
        for each in declared.parameters
    )
    roles = [rule.role for rule in spec.roles if patterns.match(rule.names, declared.name)]
    return Function(
        name=declared.name,
        provider=next((name for name, file in spec.providers if declared.location.is_in((file,))), spec.api),
        result=declared.result,
        parameters=parameters,
        exported=patterns.match(spec.exported_functions, declared.name)
        or declared.location.is_in(spec.exported_headers),
        is_hot=patterns.match(spec.hot, declared.name),
        role=roles[0] if roles else "other",
        failure=_failure(declared, spec.status, patterns),
        hooks=hooks.for_function(declared, spec, patterns, problems),
        revision=revision,
    )


def _kinds_of(declared: Declaration, spec: Spec, patterns: Patterns) -> list[Declaration]:
    for rule in spec.kinds:
        if patterns.match((rule.function,), declared.name):
            return [replace(declared, name=f"{declared.name}:{kind}") for kind in rule.kinds]
    return [declared]


def build_api(spec: Spec, header: Path, flags: list[str], problems: Problems) -> Api:
    unit = parse(header, flags)
    patterns = Patterns()
    all_declarations = abis.adapt(read_declarations(unit, spec.declared_in), spec)
    declarations = [each for each in all_declarations if not patterns.match(spec.excluded, each.name)]
    types = read_typedefs(unit) if spec.revisions or spec.chain_members or spec.flag_suffixes else {}
    revisions = read_revisions(spec, types, all_declarations, problems)
    functions = []
    for declared in declarations:
        reason = _why_unwrappable(declared)
        if reason:
            problems.report(declared.location, f"cannot wrap {declared.name}: {reason}", "it is not traced")
        else:
            revision = revisions.get(declared.name, Revision())
            functions += [
                _function(each, revision, spec, patterns, problems) for each in _kinds_of(declared, spec, patterns)
            ]
    if not 0 < len(functions) <= MOST_FUNCTIONS:
        raise GeneratorError(
            spec.location, f"{len(functions)} functions are left to wrap, and a backend needs from 1 to {MOST_FUNCTIONS}"
        )
    patterns.report_unused(spec.optional, problems)
    chains = read_chains(spec, types)
    constants = read_constants(spec, header, flags, declarations, types, chains)
    constants |= abis.status_classes(all_declarations, spec)
    aliases = abis.aliases_of([each.name for each in functions], spec)
    return Api(spec, tuple(functions), aliases, constants, chains, read_symbol_version(spec, header, flags))
