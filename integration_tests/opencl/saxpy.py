"""A pyopencl script. Given a start method of multiprocessing, it runs in three child processes."""

import multiprocessing
import sys

import numpy as np
import pyopencl as cl

SOURCE = "kernel void saxpy(global float *y) { size_t i = get_global_id(0); y[i] += 2.0f * i; }"


def saxpy():
    context = cl.Context(cl.get_platforms()[0].get_devices())
    queue = cl.CommandQueue(context)
    kernel = cl.Program(context, SOURCE).build().saxpy
    values = np.ones(1024, dtype=np.float32)
    buffer = cl.Buffer(context, cl.mem_flags.READ_WRITE, values.nbytes)
    cl.enqueue_copy(queue, buffer, values)
    for _ in range(7):
        kernel(queue, values.shape, None, buffer)
    cl.enqueue_copy(queue, values, buffer)
    print(values.sum(dtype=np.float64), int(queue.properties), flush=True)


if __name__ == "__main__":
    if sys.argv[1:]:
        for _ in range(3):
            process = multiprocessing.get_context(sys.argv[1]).Process(target=saxpy)
            process.start()
            process.join()
    else:
        saxpy()
