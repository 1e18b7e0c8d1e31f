"""The handler for XLA on a GPU, called as XLA would call it. Each field here is one word."""

import ctypes
import sys
from importlib import import_module
from types import SimpleNamespace

import emulated
import opsmith
from opsmith import cuda

WORD = ctypes.c_size_t
INT64, EXECUTE, BYTES = 5, 3, 4
KEPT = []


def words(*values):
    KEPT.append((WORD * len(values))(*values))
    return ctypes.addressof(KEPT[-1])


def callback(function):
    KEPT.append(ctypes.CFUNCTYPE(WORD, ctypes.POINTER(WORD))(lambda at: function(at) or 0))
    return ctypes.cast(KEPT[-1], ctypes.c_void_p).value


def buffers(tensor):
    buffer = words(0, 0, INT64, tensor.data_ptr(), 1, words(len(tensor)))
    return 0, 0, 1, words(1), words(buffer)


def attribute_of_last(ongpu):
    """What the native module hands to JAX's side, here with stand-ins for both."""
    found, array = [], type("Array", (), {})
    for name, contents in [
        ("jax", {"Array": array}),
        ("ongpu._calls.jax", {"prepare": lambda _, __, bytes_, x: found.append(bytes_) or id}),
    ]:
        vars(sys.modules.setdefault(name, type(sys)(name))).update(contents)
    ongpu.last(array())
    return found[0]


def test_the_handler_uses_xlas_stream_and_memory_and_reports_errors():
    ongpu, seen = import_module("ongpu"), SimpleNamespace(errors=[], blocks=[], released=[])
    stream, spare = cuda.Stream(1), opsmith.zeros(1, dtype=opsmith.int64, device="cuda:1")
    x, result = opsmith.arange(3, 6, device="cuda:1"), opsmith.full([2], 7, device="cuda:1")
    cuda.synchronize(1)

    def fail(request):
        seen.errors.append(ctypes.string_at(request[2]))
        return 1

    def get_stream(request):
        request[3] = stream.cuda_stream

    def allocate(request):
        seen.blocks.append(request[3])
        request[5] = spare.data_ptr()

    functions = [callback(fail), 0, 0, 0, callback(get_stream), 0, 0, 0, 0, callback(allocate)]
    api = words(0, 0, 0, 0, 0, 0, *functions, callback(lambda r: seen.released.append(r[4])))
    encoded = ctypes.create_string_buffer(attribute_of_last(ongpu))
    attributes = 0, 0, 1, words(BYTES), 0, words(words(ctypes.addressof(encoded), len(encoded) - 1))
    get_pointer = ctypes.PYFUNCTYPE(WORD, ctypes.py_object, ctypes.c_char_p)(
        ("PyCapsule_GetPointer", ctypes.pythonapi)
    )
    handler = ctypes.CFUNCTYPE(WORD, WORD)(get_pointer(ongpu._ops._C._xla_handlers["CUDA"], None))
    emulated.call("cudaSetDevice", 1)
    ends = [
        handler(words(0, 0, api, 0, EXECUTE, *buffers(given), *buffers(result), *attributes))
        for given in (x, x[:0])
    ]

    assert (ends, seen.errors) == ([0, 1], [b"last(): there is no element"])
    assert (seen.blocks, seen.released, stream.query()) == ([8], [spare.data_ptr()], False)
    stream.synchronize()
    assert (result.tolist(), spare.tolist()) == ([5, 7], [5])
