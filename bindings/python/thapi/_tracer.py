"""The preloaded tracer's functions, if this process has them."""

from __future__ import annotations

import ctypes
from typing import Callable


def _nothing(*_: object) -> None:
    pass


def find(name: str, *parameters: type) -> Callable[..., None]:
    # PyDLL keeps the interpreter's lock, which would cost more to release than these calls take.
    function = getattr(ctypes.PyDLL(None), f"thapi_tracer_{name}", None)
    if function is None:
        return _nothing
    function.argtypes = parameters
    function.restype = None
    found: Callable[..., None] = function
    return found
