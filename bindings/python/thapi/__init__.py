"""Ranges and marks for iprof. Outside iprof they do nothing. The switch is in thapi.toggle."""

from __future__ import annotations

import ctypes
from contextlib import ContextDecorator

from ._tracer import find

__all__ = ["mark", "range", "range_pop", "range_push"]

_push = find("range_push", ctypes.c_char_p, ctypes.c_size_t)
_pop = find("range_pop")
_mark = find("mark", ctypes.c_char_p, ctypes.c_size_t)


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


class range(ContextDecorator):  # noqa: N801 - it reads as a function
    """`with thapi.range("solve"):`, or `@thapi.range("solve")` on a function."""

    def __init__(self, name: str) -> None:
        self._name = _text(name)

    def __enter__(self) -> None:
        _push(*self._name)

    def __exit__(self, *_: object) -> None:
        _pop()
