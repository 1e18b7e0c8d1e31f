"""Sparse tensors as objects: sharing, refusals, pickles, SciPy's arrays and size."""

import copy
import pickle
import sys

import numpy as np
import pytest
import scipy.sparse

import opsmith
from opsmith.sparse import from_scipy, to_scipy
from opsmith_gen.commands import checked_api
from support import RUNTIME_FILES, run

DENSE = [[0.0, 2.0, 0.0, 0.0], [3.0, 0.0, 0.0, 4.0]]


class Named(opsmith.Tensor):
    pass


@pytest.fixture(params=["coo", "csr", "csc", "bsr", "bsc"])
def s(request):
    layout = getattr(opsmith, f"sparse_{request.param}")
    blocksize = (1, 2) if request.param[0] == "b" else None
    return opsmith.tensor(DENSE).to_sparse(layout=layout, blocksize=blocksize)


def test_size_works_and_stride_says_why_it_cannot(s):
    assert (s.size(), s.size(-1), s.numel(), len(s), s.dtype) == ((2, 4), 4, 8, 2, opsmith.float32)
    for arguments in ((), (0,)):
        with pytest.raises(ValueError, match=f"a {s.layout.name} tensor has no strides"):
            s.stride(*arguments)


def test_the_repr_shows_the_parts():
    assert repr(opsmith.tensor([[0, 5], [6, 0]]).to_sparse()) == (
        "tensor(indices=tensor([[0, 1],\n"
        "                       [1, 0]]),\n"
        "       values=tensor([5, 6]),\n"
        "       size=(2, 2), nnz=2, layout=opsmith.sparse_coo)"
    )


@pytest.mark.parametrize("protocol", [2, 5])
def test_pickles_and_copies_keep_the_layout_the_class_and_the_attributes(s, protocol):
    named = Named()
    opsmith.utils.swap_tensors(named, s)
    assert (s.layout, type(s), s.numel()) == (opsmith.strided, Named, 0)
    opsmith._ops._C._set_contents(s, named)
    s.label = "kept"
    twins = pickle.loads(pickle.dumps(s, protocol)), copy.deepcopy(s), copy.copy(s)
    for twin in twins:
        assert (type(twin), twin.label, twin.layout) == (Named, "kept", s.layout)
        assert (twin.to_dense().tolist(), twin.is_coalesced()) == (DENSE, s.is_coalesced())
    assert [t.values().data_ptr() == s.values().data_ptr() for t in twins] == [False, False, True]


def test_every_operator_without_a_sparse_kernel_refuses_by_name():
    api = checked_api(RUNTIME_FILES, None)
    s, dense = opsmith.eye(2).to_sparse(), opsmith.eye(2)
    plain = {"int": 0, "SymInt": 0, "float": 1.0, "Scalar": 1, "bool": True, "Index": 0, "Data": 1}
    plain |= {
        "ScalarType": opsmith.int32,
        "Size": opsmith.Size([1]),
        "DeviceIndex": 0,
        "Device": "cpu",
    }
    plain |= {"MemoryFormat": opsmith.contiguous_format}

    def sample(parameter, is_sparse):
        item = parameter.choices[0] if parameter.choices else plain.get(parameter.type.base)
        item = (s if is_sparse else dense) if parameter.type.row.is_array else item
        return (
            [item] if parameter.type.required.element and parameter.passing != "varargs" else item
        )

    count = 0
    for function in (f for f in api.functions if f.role in ("function", "method")):
        for signature in function.signatures:
            if signature.operator.sparse_kernel or signature.operator.is_in_python:
                continue
            required = [p for p in signature.bound if p.required]
            for target in (p for p in required if p.type.row.is_array):
                args = [sample(p, p is target) for p in required if p.passing != "keyword"]
                kwargs = {
                    p.name: sample(p, p is target) for p in required if p.passing == "keyword"
                }
                callee = getattr(opsmith.Tensor if function.is_member else opsmith, function.name)
                with pytest.raises(NotImplementedError, match=rf"{function.name}\(\): .*sparse"):
                    callee(*args, **kwargs)
                count += 1
    assert count > 400


@pytest.mark.parametrize(
    "use",
    [
        "opsmith.tensor(s)",
        "opsmith.tensor([s])",
        "opsmith.from_dlpack(s)",
        "np.asarray(s)",
        "np.from_dlpack(s)",
        "memoryview(s)",
        "list(s)",
        "x[s.to(opsmith.int64)]",
        "x[opsmith.tensor([1]).to_sparse() :]",
        "x * s",
        "2 / s",
        "s + 1",
        "s @ s.t()",
        "s.mul_(2)",
        "opsmith.add(x, x, out=s)",
        "opsmith.add(s, s, out=x)",
        "s.requires_grad_()",
        "s * opsmith.tensor(2.0, requires_grad=True)",
        "(x.requires_grad_() * 2).backward(s)",
        "setattr(x, 'grad', s)",
        "fastnorm.rms_norm(s)",
    ],
)
def test_no_other_route_takes_a_sparse_tensor_for_a_dense_one(s, fastnorm, use):
    names = {"opsmith": opsmith, "np": np, "fastnorm": fastnorm, "s": s, "x": opsmith.ones(2, 4)}
    with pytest.raises((NotImplementedError, BufferError), match="sparse"):
        eval(use, names)


def test_no_gradient_is_dropped_or_stale(s):
    x = opsmith.ones(4, requires_grad=True)
    for make in (x.to_sparse, lambda: opsmith.sparse_coo_tensor([range(4)], x)):
        with pytest.raises(ValueError, match="requires grad"):
            make()
    y = (s @ x).sum()
    s.values().mul_(2)
    with pytest.raises(RuntimeError, match="changed in place"):
        y.backward()


def test_memory_follows_the_entries():
    side = 10**9
    positions = np.arange(20).reshape(2, 10)[:, ::-1] * (side // 20)
    s = opsmith.sparse_coo_tensor(positions, np.ones(10, complex), (side, side))
    result = pickle.loads(pickle.dumps((s + s.t() * 2).coalesce().clone()))
    assert (result.nnz(), result.numel(), result.sum().item()) == (20, side**2, 30)
    assert (result.sum(0).nnz(), "size=(1000000000, 1000000000)" in repr(result)) == (20, True)
    with pytest.raises(ValueError, match="too large"):
        result.to_dense()


def test_duplicates_are_summed_before_a_change_of_dtype():
    halves = opsmith.sparse_coo_tensor([[0, 0]], [0.5, 0.5])
    flags = opsmith.sparse_coo_tensor([[0, 0]], [True, True])
    results = halves.to(opsmith.int64), flags * 3, flags.sum(0, True), halves.to_dense(opsmith.int8)
    assert [each.to_dense().tolist() for each in results] == [[1], [3], [1], [1]]


def test_a_tensor_without_entries_or_without_dimensions():
    assert opsmith.sparse_coo_tensor((1, 2)).to_dense().tolist() == [[0, 0]]
    assert opsmith.sparse_coo_tensor([[]], []).shape == (0,)
    scalar = opsmith.tensor(3).to_sparse()
    assert ((scalar + scalar).to_dense().item(), scalar.t().sum().item()) == (6, 3)


def test_the_parts_can_move_to_another_device(s):
    moved = s.to("meta")
    assert (moved.values().is_meta, moved.layout, moved.nnz()) == (True, s.layout, s.nnz())
    assert s.to("cpu") is s
    with pytest.raises(ValueError, match="meta"):
        moved.to_dense()


@pytest.mark.parametrize("kind", ["array", "matrix"])
@pytest.mark.parametrize("name", ["csr", "csc", "bsr", "coo", "dia", "lil", "dok"])
def test_scipys_arrays_are_shared_where_the_formats_agree(name, kind):
    array = getattr(scipy.sparse, f"{name}_{kind}")(np.array(DENSE))
    tensor = from_scipy(array)
    back = to_scipy(tensor)
    assert tensor.to_dense().tolist() == back.toarray().tolist() == DENSE
    for part in {"coo": ["data"], "dia": [], "lil": [], "dok": []}.get(
        name, ["data", "indices", "indptr"]
    ):
        assert np.shares_memory(getattr(array, part), getattr(back, part))


@pytest.mark.parametrize("name", ["csr", "csc", "bsr"])
def test_unsorted_and_repeated_indices_of_scipys_are_ordinary(name):
    data = np.arange(24.0).reshape(4, 2, 3) if name == "bsr" else np.arange(1.0, 5.0)
    array = getattr(scipy.sparse, f"{name}_array")((data, [1, 0, 1, 0], [0, 3, 4]))
    tensor = from_scipy(array)
    assert (array.indices.tolist(), tensor.layout.name) == ([1, 0, 1, 0], f"sparse_{name}")
    assert tensor.to_dense().tolist() == array.toarray().tolist()
    array.indptr[1] = 9
    with pytest.raises(ValueError, match="pointers must not decrease"):
        from_scipy(array)


def test_other_shapes_and_objects_at_scipys_border():
    assert from_scipy(scipy.sparse.csr_array(np.array([0, 2]))).to_dense().tolist() == [0, 2]
    assert to_scipy(opsmith.tensor([DENSE]).to_sparse_csr()).toarray().tolist() == [DENSE]
    with pytest.raises(ValueError, match="ndarray is no sparse array"):
        from_scipy(np.ones(2))
    with pytest.raises(ValueError, match="no dense ones"):
        to_scipy(opsmith.ones(2, 2).to_sparse(1))


def test_scipy_is_needed_only_by_those_who_use_it():
    program = "import sys, opsmith; repr(opsmith.eye(2).to_sparse()); print('scipy' in sys.modules)"
    assert run(sys.executable, "-c", program).stdout == "False\n"
