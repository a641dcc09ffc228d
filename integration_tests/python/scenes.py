"""scenes.py LIBRARY SCENES: launches kernels, and lists in seen.jsonl what sys._getframe saw."""

from __future__ import annotations

import asyncio
import atexit
import ctypes
import json
import os
import sys
import threading
from collections.abc import Callable, Generator

released = ctypes.CDLL(sys.argv[1])
held = ctypes.PyDLL(sys.argv[1])
LOG = os.open("seen.jsonl", os.O_WRONLY | os.O_CREAT | os.O_APPEND)
Callback = ctypes.CFUNCTYPE(None)
launch = released.launch_as


def seen(
    name: str,
    get_frame: Callable = sys._getframe,
    write: Callable = os.write,
    dumps: Callable = json.dumps,
    log: int = LOG,
) -> bytes:
    """The defaults outlive this module's globals."""
    frames = []
    frame = get_frame(1)
    while frame:
        code = frame.f_code
        file = code.co_filename.replace("\udcff", "\\xff")
        frames.insert(
            0, [code.co_qualname if hasattr(code, "co_qualname") else code.co_name, file, frame.f_lineno]
        )
        frame = frame.f_back
    write(log, dumps([name, frames]).encode() + b"\n")
    return name.encode()


class Solver:
    def __init__(self) -> None:
        launch(seen("init"))

    @property
    def residual(self) -> int:
        return launch(seen("property"))

    def __del__(self) -> None:
        launch(seen("del"))


def generator() -> Generator[int, None, None]:
    try:
        yield launch(seen("generator"))
        yield launch(seen("generator"))
    except KeyError:
        yield launch(seen("thrown"))


def delegating() -> Generator[int, None, None]:
    yield from generator()


async def coroutine() -> None:
    await asyncio.sleep(0)
    launch(seen("coroutine"))


def descend(depth: int, name: str) -> None:
    descend(depth - 1, name) if depth else launch(seen(name))


def descend_through_c(depth: int) -> None:
    list(map(descend_through_c, [depth - 1])) if depth else launch(seen("through_c"))


def made_by_exec() -> None:
    """Each function is freed before the next is made, and differs from it in one thing."""
    filler = "".join(f" x{i} = {i}\n" for i in range(600))
    texts = [(f"def f{i}():\n launch(seen('exec'))\nf{i}()", "<made>") for i in range(9)]
    texts += [("def f():\n launch(seen('exec'))\nf()", f"<made {i}>") for i in range(9)]
    texts += [("\n" * i + "def f():\n launch(seen('exec'))\nf()", "<made>") for i in range(9)]
    texts += [
        (f"def f():\n{filler}" + "\n" * i + f" launch(seen('exec'))\n{filler}f()", "<made>")
        for i in (4, 5, 400)
    ]
    texts += [
        (f"def {name}():\n launch(seen('exec'))\n{name}()", f"/{name}/\udcff😀.py")
        for name in ("é", "λ", "𠮷")
    ]
    for text, file in texts:
        names = {"launch": launch, "seen": seen}
        exec(compile(text, file, "exec"), names)
        names.clear()


def with_subclass_of_str() -> None:
    class Text(str):
        pass

    code = compile("launch(seen('subclass'))", "", "exec")
    exec(code.replace(co_filename=Text("λ.py")))


def calls() -> None:
    for _ in range(2):
        launch(seen("released"))
        held.launch_as(seen("held"))
    # Often enough for the interpreter to specialise them.
    for _ in range(40):
        _ = Solver().residual
    list(delegating())
    suspended = delegating()
    next(suspended)
    suspended.throw(KeyError())
    asyncio.run(coroutine())
    [launch(seen("comprehension")) for _ in range(2)]
    descend(200, "deep")
    descend_through_c(100)
    made_by_exec()
    with_subclass_of_str()


def threads() -> None:
    workers = [threading.Thread(target=descend, args=(i, f"thread{i}")) for i in range(4)]
    workers.append(threading.Thread(target=calls))
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join()
    released.call_back_in_native_thread(Callback(lambda: launch(seen("callback"))))
    released.launch_in_native_thread(b"native")


def under_a_debugger() -> None:
    def trace(*_: object) -> Callable:
        return trace

    sys.settrace(trace)
    descend(3, "traced")
    sys.settrace(None)


def fork() -> None:
    def in_child() -> None:
        descend(1, "parent")
        if not os.fork():
            descend(1, "child")
            os._exit(0)
        os.wait()

    in_child()
    worker = threading.Thread(target=in_child)
    worker.start()
    worker.join()


def inner() -> None:
    launch(b"nested")


def outer() -> None:
    inner()


def nested() -> None:
    released.call_back(Callback(outer))


def too_deep() -> None:
    descend(400, "too_deep")


class Survivor:
    def __del__(self, launch: Callable = launch, seen: Callable = seen) -> None:
        launch(seen("finalising"))


def ending() -> None:
    def wait(depth: int) -> None:
        wait(depth - 1) if depth else released.wait_until_exit()

    for _ in range(2):
        threading.Thread(target=wait, args=(200,), daemon=True).start()
    released.await_threads(2)
    atexit.register(descend, 1, "atexit")
    sys.survivor = Survivor()


def subinterpreter() -> None:
    text = f"import ctypes\nctypes.CDLL({sys.argv[1]!r}).launch_as(b'inside')"
    assert held.run_in_subinterpreter(text.encode()) == 0
    descend(1, "after")


released.start()
for scene in sys.argv[2:]:
    globals()[scene]()
