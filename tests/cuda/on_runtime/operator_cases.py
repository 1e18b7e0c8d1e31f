"""What the dense suite does not reach: large inputs, random numbers, streams and errors."""

import numpy as np
import pytest

import opsmith
from opsmith import cuda


@pytest.mark.parametrize("shape", [(300_001,), (700, 513), (3, 40_000), (40_000, 3)], ids=str)
def test_large_reductions_agree_with_numpy(shape):
    array = np.random.default_rng(0).integers(-50, 50, shape).astype(np.float32)
    t = opsmith.tensor(array, device="cuda")
    for dim in (None, *range(array.ndim)):
        for name in ("sum", "amax", "argmin"):
            np.testing.assert_array_equal(
                getattr(t, name)(dim).numpy(force=True), getattr(np, name)(array, dim)
            )


@pytest.mark.parametrize("dtype", [opsmith.float32, opsmith.float16, opsmith.complex128], ids=str)
def test_a_seed_gives_the_numbers_of_the_cpu(dtype):
    def draw(device):
        options = {"generator": opsmith.Generator().manual_seed(5), "device": device}
        made = [make(50, dtype=dtype, **options) for make in (opsmith.rand, opsmith.randn)]
        return [t.numpy(force=True) for t in (*made, opsmith.randint(99, (50,), **options))]

    for actual, expected in zip(draw("cuda"), draw("cpu"), strict=True):
        np.testing.assert_allclose(actual, expected, atol=1e-2 if dtype.itemsize == 2 else 1e-5)


def test_factories_and_plain_scatter():
    t = opsmith.eye(2, 3, device="cuda") + opsmith.full((3,), 2, device="cuda")
    t.scatter_(
        1,
        opsmith.tensor([[2], [0]], device="cuda"),
        opsmith.linspace(7, 8, 2, device="cuda")[:, None],
    )
    assert (t.tolist(), t.is_cuda) == ([[3, 2, 7], [8, 3, 2]], True)


def test_streams_events_and_guards():
    stream, event = cuda.Stream(), cuda.Event()
    t = opsmith.ones(1 << 16, device="cuda")
    stream.wait_stream(cuda.current_stream())
    with cuda.stream(stream):
        assert cuda.current_stream() == stream
        total = (t + t).sum()
        event.record()
    del t
    cuda.current_stream().wait_event(event)
    assert (total.item(), cuda.current_stream()) == (1 << 17, cuda.default_stream())
    with cuda.device(cuda.device_count() - 1):
        assert (
            opsmith.empty(1, device="cuda").device.index
            == cuda.current_device()
            == cuda.device_count() - 1
        )
    cuda.synchronize()
    assert (event.query(), cuda.current_device()) == (True, 0)


def test_errors_leave_the_device_usable():
    t = opsmith.arange(3, device="cuda")
    for call, error, cause in [
        (lambda: t[[3]], IndexError, "index 3"),
        (lambda: t // t, ValueError, "division by zero"),
        (t.sort, NotImplementedError, "sort has no kernel for cuda"),
        (lambda: t @ t, NotImplementedError, "int64 have no kernel"),
        (lambda: opsmith.empty(2**45, device="cuda"), MemoryError, "out of memory"),
    ]:
        with pytest.raises(error, match=cause):
            call()
    assert t.sum().item() == 3


@pytest.mark.parametrize("dtype", [opsmith.float32, opsmith.float64], ids=str)
def test_a_seed_gives_the_same_numbers_in_any_interval(dtype):
    def draw(device):
        unset = opsmith.empty(1000, dtype=dtype, device=device)
        return unset.uniform_(-0.3, 1.4, generator=opsmith.Generator().manual_seed(5)).tolist()

    assert draw("cuda") == draw("cpu")


def test_every_byte_but_zero_is_true():
    a, b = (
        opsmith.tensor(data, dtype=opsmith.uint8, device="cuda").view(opsmith.bool)
        for data in ([2, 1, 0], [1, 2, 4])
    )
    product = a.scatter(0, opsmith.arange(3, device="cuda"), b, reduce="multiply")
    assert (a & b).tolist() == (a == b).tolist() == product.tolist() == [True, True, False]
    assert (a.sum().item(), a.nonzero().tolist()) == (2, [[0], [1]])


@pytest.mark.parametrize("dtype", [opsmith.int8, opsmith.uint8, opsmith.int32], ids=str)
@pytest.mark.parametrize("value", [300.0, -200.5, 1e10])
def test_a_float_from_the_cpu_is_converted_as_it_is_there(value, dtype):
    def copied(device):
        return opsmith.empty(3, dtype=dtype, device=device).copy_(opsmith.tensor(value)).tolist()

    assert copied("cuda") == copied("cpu")


@pytest.mark.parametrize("dtype", [opsmith.complex64, opsmith.complex128], ids=str)
def test_one_whole_complex_value_stays_where_many_go(dtype):
    values = opsmith.arange(50_000, device="cuda").to(dtype) * (1 - 1j)
    t = opsmith.zeros(7, dtype=dtype, device="cuda")
    t[opsmith.arange(50_000, device="cuda") % 7] = values
    assert [(z.real % 7, z.real + z.imag) for z in t.tolist()] == [(i, 0) for i in range(7)]
