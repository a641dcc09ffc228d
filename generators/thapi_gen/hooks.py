"""Gives each function the hooks that the spec names for it, with their arguments checked."""

from __future__ import annotations

import re
from itertools import groupby

from .declarations import Declaration, Kind, Member
from .model import Hook, Hooks, variable_for
from .patterns import Patterns
from .problems import GeneratorError, Location, Problems
from .spec import HookCall, Spec


class _UnknownArgumentError(Exception):
    def __init__(self, location: Location, argument: str) -> None:
        super().__init__(argument)
        self.location = location
        self.argument = argument


def _resolve(call: HookCall, variables: dict[str, str]) -> Hook:
    arguments = []
    for argument in call.arguments:
        name = argument.lstrip("&")
        if name in variables:
            arguments.append(argument.replace(name, variables[name]))
        elif re.fullmatch(r"[A-Z0-9_]+", argument):
            arguments.append(argument)
        else:
            raise _UnknownArgumentError(call.location, name)
    return Hook(call.name, tuple(arguments))


def _in_order(
    calls: list[tuple[HookCall | None, bool]], variables: dict[str, str], spec: Spec
) -> tuple[Hook, ...]:
    """Each call comes with whether it needs the lock, which is taken once for neighbours that do."""
    hooks: list[Hook] = []
    given = [(_resolve(call, variables), is_locked) for call, is_locked in calls if call]
    for is_locked, group in groupby(given, key=lambda each: each[1]):
        resolved = [hook for hook, _ in group]
        hooks += [Hook(spec.lock[0], ()), *resolved, Hook(spec.lock[1], ())] if is_locked else resolved
    return tuple(hooks)


def for_function(function: Declaration, spec: Spec, patterns: Patterns, problems: Problems) -> Hooks:
    rules = [
        rule
        for rule in spec.hooks
        if patterns.match(rule.patterns, function.name)
        and not patterns.match(rule.exceptions, function.name)
        and all(function.parameter(n) for n in rule.having)
    ]
    state = next((rule.state for rule in rules if rule.state), None)
    replacements = [rule.instead for rule in rules if rule.instead]
    if len(replacements) > 1:
        raise GeneratorError(replacements[1].location, f"{function.name} already has an 'instead' hook")

    before = {each.name: variable_for(each.name) for each in function.parameters}
    before["call"] = "&wrapper.call"
    if state:
        before["state"] = "&state"
    after = before if function.result.kind is Kind.VOID else {**before, "result": "result"}
    try:
        return Hooks(
            state=state,
            before=_in_order([(rule.before, rule.is_locked) for rule in rules], before, spec),
            instead=replacements[0].text if replacements else None,
            after=_in_order([(rule.after, rule.is_locked) for rule in rules], after, spec),
            failed=_in_order([(rule.failed, rule.is_locked) for rule in rules], after, spec),
        )
    except _UnknownArgumentError as error:
        # A function's hooks depend on each other, so it gets all or none.
        problems.report(error.location, f"{function.name} has no '{error.argument}'", "it gets no hooks")
        return Hooks()


def for_callback(function: Declaration, callback: Member, spec: Spec, patterns: Patterns) -> Hooks:
    rules = [rule for rule in spec.callbacks if patterns.match(rule.patterns, function.name, callback.name)]
    arguments = {each.name: each.name for each in callback.type.members}
    try:
        return Hooks(
            before=tuple(_resolve(rule.before, arguments) for rule in rules if rule.before),
            after=tuple(_resolve(rule.after, arguments) for rule in rules if rule.after),
        )
    except _UnknownArgumentError as error:
        raise GeneratorError(error.location, f"the callback has no '{error.argument}'") from error
