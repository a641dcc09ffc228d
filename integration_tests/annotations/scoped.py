import ctypes
import sys

import thapi

if sys.argv[1:] == ["toggle"]:
    from thapi import toggle
else:
    toggle = None


@thapi.range("decorated")
def query():
    ctypes.CDLL("libOpenCL.so.1").clGetPlatformIDs(0, None, ctypes.byref(ctypes.c_uint()))


query()
if toggle:
    toggle.start()
try:
    with thapi.range("été"):
        query()
        thapi.mark("here")
        raise KeyError
except KeyError:
    print("raised")
if toggle:
    toggle.stop()
query()
