"""Calling shapes: functions that take and return only machine words can share one wrapper."""

from __future__ import annotations

from .declarations import CType, Kind
from .model import Failure, Function, Hooks, Parameter, Pointee, Wrapper

_WORD = CType(Kind.UNSIGNED, "uint64_t", 8)
_WORD_POINTER = CType(Kind.POINTER, "uint64_t *", 8, target=_WORD)


def argument_words(function: Function) -> tuple[int, int]:
    """How many arguments are words, and the most stack words that the others can need."""
    types = [each.type for each in function.parameters]
    # A structure may come with padding, and one that is returned with a pointer to its place.
    others = [(each.size + 7) // 8 + (each.kind is Kind.STRUCTURE) for each in types if not each.is_word]
    return len(types) - len(others) + (function.result.kind is Kind.STRUCTURE), sum(others)


def _shared_wrapper(function: Function, api: str, status: str | None) -> Wrapper:
    """Only the parameters that a wrapper itself looks at keep a meaning, and add to the name."""
    names = [each.name for each in function.parameters]
    parameters = [Parameter(f"word{i}", _WORD, None, None) for i in range(len(names))]
    name = f"{api}_shape_{len(names)}_{function.failure.value if function.returns else 'void'}"
    if status and function.failure is Failure.PARAMETER:
        place = names.index(status)
        parameters[place] = Parameter(status, function.parameters[place].type, None, None)
        name += f"_status_{place}"
    if function.filling:
        output, filled = (names.index(each.name) for each in function.filling)
        parameters[output] = Parameter("output", _WORD, Pointee("blob", filled="filled"), None)
        parameters[filled] = Parameter("filled", _WORD_POINTER, None, None)
        name += f"_filling_{output}_{filled}"
    result = _WORD if function.returns and function.failure is not Failure.RESULT else function.result
    return Wrapper(name, result, tuple(parameters), function.failure, Hooks())


def wrapper_of(function: Function, api: str, status: str | None) -> Wrapper:
    """The function itself if it needs a wrapper of its own."""
    if function.hooks != Hooks() or function.callbacks or not function.takes_only_words:
        return function
    return _shared_wrapper(function, api, status)
