"""Launches from two lines at 3:1, and then waits for Python."""

import time

import numpy as np
import pyopencl as cl

context = cl.Context(cl.get_platforms()[0].get_devices())
queue = cl.CommandQueue(context)
kernel = cl.Program(context, "kernel void twice(global float *y) { y[get_global_id(0)] *= 2; }").build().twice
values = np.ones(64, dtype=np.float32)
buffer = cl.Buffer(context, cl.mem_flags.READ_WRITE, values.nbytes)  # ALLOCATE


def step(count: int) -> None:
    for _ in range(count):
        kernel(queue, values.shape, None, buffer)  # LAUNCH


def think(seconds: float) -> None:
    end = time.process_time() + seconds
    while time.process_time() < end:
        sum(range(100_000))


cl.enqueue_copy(queue, buffer, values)
step(6)  # HEAVY
queue.finish()
think(0.4)
step(2)  # LIGHT
cl.enqueue_copy(queue, values, buffer)  # READ
print(values.sum())
