"""python_frames.py LIBRARY COUNT main|thread: runs calls.c's main() from under ten Python frames."""

import ctypes
import sys
import threading

FRAMES = 10


def descend(frames_left: int) -> None:
    if frames_left > 1:
        descend(frames_left - 1)
    else:
        arguments = (ctypes.c_char_p * 3)(b"calls", sys.argv[2].encode(), b"0")
        ctypes.CDLL(sys.argv[1]).main(len(arguments), arguments)


if sys.argv[3] == "main":
    descend(FRAMES - 1)
else:
    # The threading module has three frames of its own.
    threading.Thread(target=descend, args=(FRAMES - 3,)).start()
