"""The mock of CUDA in tests/cuda/emulator, used as another package in the process would use it."""

import ctypes
import os
from functools import cache
from pathlib import Path

import numpy as np

import opsmith

PER_THREAD_STREAM = 2
NON_BLOCKING = 1
DL_CUDA, DL_PINNED, DL_MANAGED = 2, 3, 13

_COPY_ANYWHERE = 4
_DEVICE_OFFSET = 40  # Of the device within a DLManagedTensorVersioned.


@cache
def _library():
    return ctypes.CDLL(str(Path(os.environ["OPSMITH_CUDA_LIBRARY"]).with_name("libmock.so")))


def status(name, *arguments):
    """Call a function of the mock. Every int is passed as 64 bits."""
    wide = [ctypes.c_size_t(each) if isinstance(each, int) else each for each in arguments]
    return getattr(_library(), name)(*wide)


def call(name, *arguments):
    assert status(name, *arguments) == 0, name


def ask(name, *arguments):
    """Call a function whose first parameter takes the answer."""
    answer = ctypes.c_size_t()
    call(name, ctypes.byref(answer), *arguments)
    return answer.value


def contexts():
    """The devices that have one."""
    return [device for device in range(2) if status("mockHasContext", device) & 0xFF]


def free_bytes():
    return ask("cudaMemGetInfo", ctypes.byref(ctypes.c_size_t()))


def write(address, values, stream):
    array = np.array(values, np.float32)
    call("cudaMemcpyAsync", address, array.ctypes.data, array.nbytes, _COPY_ANYWHERE, stream)


def read(address, count, stream):
    """Zeros, which become the floats at the address once the stream has come that far."""
    array = np.zeros(count, np.float32)
    call("cudaMemcpyAsync", array.ctypes.data, address, array.nbytes, _COPY_ANYWHERE, stream)
    return array


class Producer:
    """Floats of another package, which keeps a stream of its own."""

    def __init__(self, address, values, device):
        self.address, self.count, self.device = address, len(values), device
        self.stream = ask("cudaStreamCreateWithFlags", NON_BLOCKING)
        write(address, values, self.stream)

    def __dlpack_device__(self):
        return self.device

    def __dlpack__(self, *, stream=None, **_):
        if self.device[0] == DL_PINNED:
            assert stream is None
            call("cudaStreamSynchronize", self.stream)
        else:
            event = ask("cudaEventCreateWithFlags", 0)
            call("cudaEventRecord", event, self.stream)
            call("cudaStreamWaitEvent", stream or 1, event, 0)
        memory = (ctypes.c_float * self.count).from_address(self.address)
        capsule = opsmith.frombuffer(memory, dtype=opsmith.float32).__dlpack__(max_version=(1, 0))
        get_pointer = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
            ("PyCapsule_GetPointer", ctypes.pythonapi)
        )
        described = get_pointer(capsule, b"dltensor_versioned") + _DEVICE_OFFSET
        (ctypes.c_int32 * 2).from_address(described)[:] = self.device
        return capsule
