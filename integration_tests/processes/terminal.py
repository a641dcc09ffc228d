"""Runs a command on a terminal, types Ctrl-C once it prints "ready", and prints all that it wrote."""

import contextlib
import os
import pty
import sys

pid, terminal = pty.fork()
if pid == 0:
    os.execvp(sys.argv[1], sys.argv[1:])

written = b""
with contextlib.suppress(OSError):
    while b"ready" not in written:
        written += os.read(terminal, 4096)
    os.write(terminal, b"\x03")
    while piece := os.read(terminal, 4096):
        written += piece
print(written.decode().replace("\r", ""))
sys.exit(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
