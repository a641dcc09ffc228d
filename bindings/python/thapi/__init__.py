"""Ranges and marks for iprof. Outside iprof they do nothing. The switch is in thapi.toggle."""

from __future__ import annotations

import ctypes
import functools
import inspect
import itertools
import sys
from contextvars import ContextVar
from typing import Any, Callable, TypeVar, cast

from ._tracer import find

__all__ = ["mark", "range", "range_pop", "range_push"]

_push = find("range_push", ctypes.c_char_p, ctypes.c_size_t)
_pop = find("range_pop")
_start = find("range_start", ctypes.c_uint64, ctypes.c_char_p, ctypes.c_size_t)
_end = find("range_end", ctypes.c_uint64)
_mark = find("mark", ctypes.c_char_p, ctypes.c_size_t)
_ids = itertools.count(1)
# The ids of the current task's ranges, innermost last.
_started: ContextVar[tuple[int, ...]] = ContextVar("thapi", default=())
_Function = TypeVar("_Function", bound=Callable[..., Any])


def _is_in_event_loop() -> bool:
    asyncio = sys.modules.get("asyncio")
    return asyncio is not None and asyncio._get_running_loop() is not None


def _text(name: str) -> tuple[bytes, int]:
    encoded = str(name).encode("utf-8", "backslashreplace")
    return encoded, len(encoded)


def range_push(name: str) -> None:
    """Starts a range. Ranges nest, and belong to their thread."""
    _push(*_text(name))


def range_pop() -> None:
    _pop()


def mark(name: str) -> None:
    _mark(*_text(name))


class range:  # noqa: N801 - it reads as a function
    """`with thapi.range("solve"):`, or `@thapi.range("solve")` on a function."""

    def __init__(self, name: str) -> None:
        self._name = _text(name)

    def __enter__(self) -> None:
        # Tasks take turns on one thread, so their ranges do not nest.
        if _is_in_event_loop():
            _started.set((*_started.get(), next(_ids)))
            _start(_started.get()[-1], *self._name)
        else:
            _push(*self._name)

    def __exit__(self, *_: object) -> None:
        if _is_in_event_loop() and _started.get():
            _end(_started.get()[-1])
            _started.set(_started.get()[:-1])
        else:
            _pop()

    def __call__(self, function: _Function) -> _Function:
        async def awaited(*arguments: object, **keywords: object) -> object:
            with self:
                return await function(*arguments, **keywords)

        def called(*arguments: object, **keywords: object) -> object:
            with self:
                return function(*arguments, **keywords)

        wrapper = awaited if inspect.iscoroutinefunction(function) else called
        return cast(_Function, functools.wraps(function)(wrapper))
