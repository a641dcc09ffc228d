"""iprof's recording switch. Importing this switches recording off until the first start()."""

from __future__ import annotations

import ctypes

from ._tracer import find

# enum toggle_request
_LOADED, _START, _STOP = 0, 1, 2
_request = find("toggle", ctypes.c_int)
_request(_LOADED)


def start() -> None:
    _request(_START)


def stop() -> None:
    _request(_STOP)
