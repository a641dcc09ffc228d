"""older_cubin.py PROGRAM: gives the sm_80 code in it the ELF header of CUDA 12, which LLVM 19 insists on.

Only the test driver gets that code, and it runs none.
"""

import re
import struct
import sys
from pathlib import Path

CUDA_13_HEADER = rb"\x7fELF\x02\x01\x01\x41\x08"
ABI_OFFSET, FLAGS_OFFSET = 7, 48

path = Path(sys.argv[1])
program = bytearray(path.read_bytes())
for found in re.finditer(CUDA_13_HEADER, bytes(program)):
    struct.pack_into("BB", program, found.start() + ABI_OFFSET, 0x33, 7)
    struct.pack_into("<I", program, found.start() + FLAGS_OFFSET, 0x500550)
path.write_bytes(program)
