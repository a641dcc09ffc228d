"""Uses known amounts of the processor, of memory and of the loopback interface."""

import socket
import subprocess
import sys
import time

CPU_SECONDS = 0.2
RESIDENT_BYTES = 100_000_000
SENT_BYTES = 20_000_000

held = b"x" * RESIDENT_BYTES
with socket.create_server(("127.0.0.1", 0)) as server, socket.create_connection(server.getsockname()) as out:
    receiver, _ = server.accept()
    for _ in range(SENT_BYTES // 10_000):
        out.sendall(bytes(10_000))
        receiver.recv(10_000, socket.MSG_WAITALL)
while time.process_time() < CPU_SECONDS:
    pass
subprocess.run(["bash", "-c", sys.argv[1]], check=True)
print(time.process_time_ns())
