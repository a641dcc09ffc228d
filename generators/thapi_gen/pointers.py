"""Decides what each pointer parameter leads to."""

from __future__ import annotations

from .declarations import CType, Declaration, Kind, Member
from .model import Pointee
from .patterns import Patterns
from .problems import Problems
from .spec import PointerRule


def _fits(rule: PointerRule, function: Declaration, target: CType) -> bool:
    needed = [name for name in (rule.length, rule.filled, rule.sizes) if name and not name.isdecimal()]
    needs_type = rule.shape not in ("address", "blob")
    if needs_type and target.kind in (Kind.VOID, Kind.UNSUPPORTED):
        return False
    return all(function.parameter(name) for name in needed)


def _is_input(target: CType) -> bool:
    """`const char **` is an input too, though only the characters are const."""
    return target.const or (target.kind is Kind.POINTER and target.target is not None and target.target.const)


def explain(
    function: Declaration,
    parameter: Member,
    rules: tuple[PointerRule, ...],
    patterns: Patterns,
    problems: Problems,
) -> Pointee | None:
    """The first rule that names the parameter, and whose lengths the function has, explains it."""
    target = parameter.type.target
    if parameter.type.kind is not Kind.POINTER or target is None:
        return None
    named = [
        rule
        for rule in rules
        if patterns.match(rule.names, function.name, parameter.name)
        and not patterns.match(rule.exceptions, function.name, parameter.name)
    ]
    is_text = target.kind is Kind.CHARACTER and target.const
    for rule in named:
        if not (is_text and rule.shape == "value") and _fits(rule, function, target):
            direction = rule.direction or ("in" if _is_input(target) or rule.shape == "address" else "out")
            return Pointee(rule.shape, direction, rule.length, rule.filled, rule.sizes)
    if is_text:
        return Pointee("string")
    problems.report(
        parameter.location,
        f"no rule explains the pointer '{parameter.name}' of {function.name}",
        "only its address is recorded",
    )
    return Pointee("address")
