"""tinygrad reaches OpenCL through ctypes, from under many frames of its own."""

from tinygrad import Tensor


def total(values: Tensor) -> float:
    return (values * 2).sum().item()  # TOTAL


print(total(Tensor([1.0, 2.0, 3.0, 4.0])))  # MAIN
