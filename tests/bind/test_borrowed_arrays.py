import gc
import sys

import numpy as np
import pytest
import torch

import opsmith
from support import LIBRARIES, run

KINDS = {"numpy": lambda a: a, "torch": torch.from_numpy, "opsmith": opsmith.from_numpy}
DTYPES = [dtype.name for dtype in opsmith.dtype if dtype.name != "bfloat16"]


@pytest.fixture(params=KINDS)
def wrap(request):
    """Views a NumPy array as one of the kinds."""
    return KINDS[request.param]


def same(result, expected):
    np.testing.assert_array_equal(
        np.asarray(memoryview(np.from_dlpack(result))), expected, strict=True
    )


@pytest.mark.parametrize("dtype", DTYPES)
def test_the_kind_and_the_dtype_come_back(borrower, wrap, dtype):
    array = np.arange(24).astype(dtype).reshape(2, 3, 4).transpose(2, 0, 1)[::2]
    result = borrower.clone(wrap(array))
    assert type(result) is type(wrap(array))
    same(result, array)


@pytest.mark.parametrize("kind", ["numpy", "opsmith"])
def test_negative_strides_are_written_in_place(borrower, kind):
    array = np.arange(4.0)
    borrower.axpy_(KINDS[kind](array[::-2]), KINDS[kind](np.array([10.0, 20.0])))
    assert array.tolist() == [0, 21, 2, 13]


@pytest.mark.parametrize("shape", [(), (0,), (2, 0, 3), (1,) * 32])
def test_odd_shapes_pass(borrower, wrap, shape):
    same(borrower.clone(wrap(np.ones(shape))), np.ones(shape))


def test_lists_and_optionals_of_arrays(borrower, wrap):
    parts = [wrap(np.full(2, value, np.float32)) for value in (1, 2, 4)]
    same(borrower.total(parts), np.full(2, 7, np.float32))
    same(borrower.total(tuple(parts[:1]), parts[2]), np.full(2, 5, np.float32))
    assert [a is b for a, b in zip(borrower.clear_(parts), parts, strict=True)] == [True] * 3
    same(parts[1], np.zeros(2, np.float32))


@pytest.mark.parametrize("values", ["float32", "float64"])
@pytest.mark.parametrize("indices", ["int32", "int64"])
def test_each_group_of_dtypes_is_dispatched_apart(borrower, wrap, values, indices):
    result = borrower.take(wrap(np.array([5, 6, 7], values)), wrap(np.array([[2, 0]], indices)))
    same(result, np.array([[7, 5]], values))


def test_named_results_and_out(borrower, wrap):
    x = wrap(np.array([[1.0, 9.0], [8.0, 2.0]]))
    out = (wrap(np.zeros(4)[::2]), wrap(np.zeros(2, np.int64)))
    result = borrower.best(x, out=out)

    assert (result.value is out[0], result.index is out[1]) == (True, True)
    same(result.value, np.array([9.0, 8.0]))
    same(borrower.best(x, 0, True).index, np.array([[1, 0]]))
    with pytest.raises(TypeError, match=r"'out' must be tuple\[Tensor, Tensor\]"):
        borrower.best(x, out=out[0])


@pytest.mark.parametrize(("source", "target"), [(np.s_[:4], np.s_[:4]), (np.s_[:4], np.s_[1:])])
def test_an_out_that_overlaps_an_input_gets_the_right_result(borrower, wrap, source, target):
    array = np.arange(5.0)
    borrower.flip(wrap(array[source]), out=wrap(array[target]))
    assert array[target].tolist() == [3, 2, 1, 0]


def test_only_a_promoted_result_is_cast_to_its_out(borrower):
    a, mask = np.ones(2), np.array([0, 5], np.int8)
    total, flags = borrower.T(a, a, mask, out=(np.zeros(2, "f"), np.zeros(2, bool)))
    same(total, np.full(2, 2, "f"))
    same(flags, mask != 0)
    with pytest.raises(ValueError, match="float32, but the result has bool"):
        borrower.T(a, a, mask, out=(total, total.copy()))
    same(borrower.cast(a, borrower.int8), np.ones(2, np.int8))
    with pytest.raises(ValueError, match="bool, but the result has float64"):
        borrower.cast(a, out=flags)


def test_a_derived_in_place_form_returns_its_argument(borrower, wrap):
    x = wrap(array := np.ones(100_000))
    assert borrower.twice_(x) is x
    assert (array == 2).all()


def test_a_view_shares_memory_and_keeps_it_alive(borrower, wrap):
    array = np.arange(8.0)[2::2]
    view = borrower.tail(wrap(array))
    array[1] = -1
    assert type(view) is type(wrap(array))
    del array
    gc.collect()
    same(view, np.array([-1.0, 6.0]))


def test_tensors_that_a_kernel_allocates_come_back_as_the_kind(borrower, wrap):
    x = wrap(np.arange(2))
    first, second = borrower.pieces(2, x)
    assert type(first) is type(x)
    same(second, np.arange(2))


def test_a_call_without_arrays_gives_numpy(borrower):
    np.testing.assert_array_equal(borrower.ramp(3), np.arange(3), strict=True)


def test_a_deprecated_operator_warns_and_runs(borrower, wrap):
    with pytest.deprecated_call(match="Use `total`"):
        assert borrower.old_sum(wrap(np.arange(4.0))) == 6


def read_only(array):
    array.flags.writeable = False
    return array


X = np.ones(3)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        ("flip(X.astype(int))", "int64 is not among the operator's: float64"),
        ("total([X, X.astype('f')])", "float32 differs from float64"),
        ("clone(X.astype(X.dtype.newbyteorder()))", "foreign byte order"),
        ("clone(X.astype(object))", "object is not supported"),
        ("clone(X.astype('M8[s]'))", r"datetime64\[s\] is not supported"),
        ("clone(np.array(['a']))", "U1 is not supported"),
        ("clone(np.zeros(25, 'B')[1:].view('d'))", "not aligned"),
        ("clone(np.zeros(3, 'd,B')['f0'])", "not a whole number of elements"),
        ("clone(np.ma.array(X))", "lose its mask"),
        ("twice_(read_only(X.copy()))", "read-only"),
        ("twice_(np.broadcast_arrays(X, X[:, None])[0])", "read-only"),
        ("twice_(opsmith.from_numpy(read_only(X.copy())))", "read-only"),
        ("twice_(tail(read_only(X.copy())))", "read-only"),
        ("clone(X, out=read_only(X.copy()))", "'out'.*read-only"),
        ("twice_(torch.ones(1).double().expand(2))", "overlap in memory"),
        ("axpy_(X[1:], X[:-1])", "'y' is written to, but overlaps 'x'"),
        ("clear_([X, X[1:]])", "overlaps"),
        ("clone(X, out=np.ones(2))", r"'out' has the shape \[2\], but the result has \[3\]"),
        ("clone(X, out=np.ones(3, 'f'))", "'out' has the dtype float32"),
        ("tail(torch.ones(2, device='meta'))", "device meta"),
        ("clone(torch.ones(2).to_sparse())", "sparse_coo"),
        ("clone(torch.ones(2).to(torch.float8_e5m2))", "dtype is not supported"),
        ("tail(torch.tensor([1j]).conj())", "lazy conjugate"),
        ("tail(torch.tensor([1j]).conj().imag)", "lazy negation"),
        ("tail(torch._efficientzerotensor(2))", "no memory|cannot lend"),
        ("clone(torch.ones(2, requires_grad=True))", "requires grad"),
        ("clone(torch.ones(2), out=torch.ones(2, requires_grad=True))", "requires grad"),
    ],
)
def test_what_a_kernel_would_misread_is_refused_with_the_cause(borrower, call, cause):
    for _ in range(2):  # A dtype's first array takes another path than later ones.
        with pytest.raises(ValueError, match=cause):
            eval(call, vars(borrower) | globals())
    assert X.tolist() == [1, 1, 1]


def test_a_read_only_array_can_be_read(borrower):
    same(borrower.clone(np.frombuffer(b"ab", np.uint8)), np.array([97, 98], np.uint8))


def test_kinds_do_not_mix(borrower):
    with pytest.raises(TypeError, match="of one kind"):
        borrower.axpy_(X, torch.ones(3))
    with pytest.raises(TypeError, match=r"not list \(a Tensor here is numpy\.ndarray or torch"):
        borrower.clone([1.0])


@pytest.mark.parametrize("write", ["twice_(x)", "clone(x.clone(), out=x)", "twice_(tail(x))"])
def test_a_write_makes_torch_refuse_a_stale_gradient(borrower, write):
    weight, x = torch.ones(3, requires_grad=True), torch.ones(3, dtype=torch.float64)
    y = (weight * x).sum()
    eval(write, vars(borrower) | {"x": x})
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        y.backward()


def test_a_parameter_works_where_no_gradient_can_be_lost(borrower):
    weight = torch.nn.Parameter(torch.ones(2, dtype=torch.float64))
    with torch.no_grad():
        assert type(borrower.clone(weight)) is torch.Tensor
        assert borrower.twice_(weight) is weight
    with torch.inference_mode():
        assert borrower.twice_(weight.clone()).tolist() == [4, 4]


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_forward_mode_gradient_is_not_dropped(borrower):
    from torch.autograd import forward_ad

    with forward_ad.dual_level():
        assert borrower.clone(torch.ones(1)).tolist() == [1]
        with pytest.raises(ValueError, match="forward-mode"):
            borrower.clone(forward_ad.make_dual(torch.ones(1), torch.ones(1)))


def test_a_torch_result_is_an_ordinary_tensor_on_the_inputs_device(borrower):
    x = torch.ones(4, dtype=torch.bfloat16)
    with torch.device("meta"):
        results = [borrower.clone(x), borrower.clone(x[::2])]
    assert [(r.resize_(100).device.type, r.dtype) for r in results] == [("cpu", x.dtype)] * 2


@pytest.mark.parametrize("shape", [(), (3,), (2, 0, 3), (2, 1, 3)])
def test_a_torch_result_is_made_as_torch_makes_its_own(borrower, shape):
    result = borrower.clone(torch.ones(shape))
    assert (type(result), result.stride()) == (torch.Tensor, torch.empty(shape).stride())
    with torch.inference_mode():
        assert borrower.clone(torch.ones(shape)).is_inference()


def test_results_need_no_private_name_of_torch(borrower):
    program = """if True:
        import torch, borrower
        del torch._C._dynamo.guards._empty_strided_cpu
        x = torch.arange(3.0)
        with torch.device("meta"):
            print(borrower.clone(x).resize_(2))
    """
    assert run(sys.executable, "-c", program, cwd=LIBRARIES).stdout == "tensor([0., 1.])\n"


def test_calls_keep_no_reference_to_arrays(borrower, wrap):
    x = wrap(np.ones(3))
    before = sys.getrefcount(x)
    for _ in range(100):
        borrower.total([x, x]), borrower.tail(x), borrower.twice_(x)
        with pytest.raises(ValueError, match="overlaps"):
            borrower.axpy_(x, x)
    assert sys.getrefcount(x) == before


def test_a_library_imports_no_array_package_of_its_own_accord(borrower):
    program = """if True:
        import sys, borrower
        print(sorted({"numpy", "torch", "opsmith"} & set(sys.modules)))
        import numpy
        borrower.clone(numpy.ones(1))
        print(sorted({"torch", "opsmith"} & set(sys.modules)))
    """
    assert run(sys.executable, "-c", program, cwd=LIBRARIES).stdout.split() == ["[]", "[]"]


@pytest.mark.parametrize("kind", [np.from_dlpack, torch.from_dlpack, opsmith.from_dlpack])
def test_a_rule_gives_its_strides_to_every_kind(borrower, kind):
    source = torch.rand(2, 3, 4, 6).permute(3, 1, 0, 2)[::2]
    for ours, theirs in [
        (None, torch.preserve_format),
        (borrower.channels_last, torch.channels_last),
    ]:
        result = borrower.arranged(kind(source), ours)
        assert type(result) is type(kind(source))
        torch.testing.assert_close(
            torch.from_dlpack(result), source.clone(memory_format=theirs), check_stride=True
        )
