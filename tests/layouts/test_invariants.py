"""Each case breaks one rule of a tensor that is otherwise valid."""

import re
import threading

import numpy as np
import pytest

import opsmith
from opsmith import sparse

COO = {"indices": [[0, 1, 1], [2, 0, 2]], "values": [1.0, 2.0, 3.0], "size": (2, 3)}
CSR = {"pointers": [0, 1, 3], "indices": [2, 0, 2], "values": [1.0, 2.0, 3.0], "size": (2, 3)}
LAYOUTS = ["csr", "csc", "bsr", "bsc"]
META = opsmith.empty(3, device="meta")

# The changed parts, the message, and whether the rule needs the size.
COO_FAULTS = [
    ({"indices": [0, 1, 1]}, "indices must have 2 dimensions", False),
    ({"indices": [[0.0, 1, 1], [2, 0, 2]]}, "indices must be integers", False),
    ({"indices": np.ones((2, 3), bool)}, "but are bool", False),
    ({"values": 1.0}, "values must have a dimension", False),
    ({"values": [1.0, 2.0]}, "each of the 3 columns of indices, but has 2", False),
    (
        {"indices": np.array(COO["indices"]), "values": META},
        "indices is on cpu and values on meta",
        False,
    ),
    ({"indices": [[0, 1, 1], [2, -4, 2]]}, "must not be negative, but indices[1, 1] is -4", False),
    (
        {"indices": [[0, 1, 1], [2, 2, 0]], "is_coalesced": True},
        "indices[:, 2] is [1, 0] after [1, 2]",
        False,
    ),
    (
        {"indices": [[0, 1, 1], [2, 2, 2]], "is_coalesced": True},
        "indices[:, 2] is [1, 2] after [1, 2]",
        False,
    ),
    ({"size": (2, 2)}, "less than 2, the size of dimension 1, but indices[1, 0] is 2", True),
    ({"size": (2, 3, 1)}, "2 sparse and 0 dense dimensions, but is [2, 3, 1]", True),
    ({"size": (2, -3)}, "negative length", True),
    ({"size": (2**40, 2**40)}, "too large", True),
    ({"size": (2, 3, 4), "values": np.ones((3, 5))}, "dense shape of values, [5]", True),
]
COMPRESSED_FAULTS = [
    ({"pointers": 0, "indices": 0}, "{pointers} must have a dimension", False),
    ({"pointers": []}, "at least the first pointer", False),
    ({"indices": [[2, 0, 2]]}, "{indices} must have as many dimensions as {pointers}", False),
    ({"pointers": np.int16([0, 1, 3])}, "must be int32 or int64, but is int16", False),
    (
        {"pointers": np.int32([0, 1, 3]), "indices": np.int64([2, 0, 2])},
        "int32, but has int64",
        False,
    ),
    ({"values": [1.0, 2.0]}, "each of the 3 in {indices}, but has 2", False),
    ({"values": 1.0}, "values must have at least", False),
    (
        {"pointers": [[0, 1, 3]], "indices": [[2, 0, 2]] * 2, "values": [[1] * 3]},
        "{indices} must have the batch shape of {pointers}, [1], but has [2]",
        False,
    ),
    (
        {"pointers": [[0, 1, 3]], "indices": [[2, 0, 2]], "values": [[1] * 3] * 2},
        "values must have the batch shape",
        False,
    ),
    (
        {"pointers": np.array([0, 1, 3]), "values": META},
        "{pointers} is on cpu and values on meta",
        False,
    ),
    ({"pointers": [1, 1, 3]}, "first pointer must be 0, but {pointers}[0] is 1", False),
    ({"pointers": [0, 1, 2]}, "number of entries, 3, but {pointers}[2] is 2", False),
    ({"pointers": [0, 4, 3]}, "must not decrease, but {pointers}[2] is 3 after 4", False),
    ({"indices": [2, -1, 2]}, "must not be negative, but {indices}[1] is -1", False),
    ({"indices": [2, 2, 0]}, "must be sorted, but {indices}[2] is 0 after 2", False),
    ({"indices": [0, 2, 2]}, "must be distinct, but {indices}[2] is 2 after 2", False),
    ({"indices": [3, 0, 2]}, "but {indices}[0] is 3", True),
    ({"size": (3, 3)}, "{pointers} must have one more item than the 3", True),
    ({"size": (1, 2, 3)}, "size must have 0 batch, 2 sparse and 0 dense", True),
    (
        {"pointers": [[0, 1, 3]], "indices": [[2, 0, 2]], "values": [[1] * 3], "size": (2, 2, 3)},
        "start with the batch shape, [1]",
        True,
    ),
]


def messages(builders, arguments, size, needs_size, **keywords):
    found = set()
    for build in builders:
        for given in (size,) if needs_size else (size, None):
            with pytest.raises((ValueError, IndexError)) as caught:
                build(*arguments, given, **keywords)
            found.add(str(caught.value).partition("(): ")[2])
    return found


def compressed(layout, **changes):
    """The parts of CSR, read as those of that layout."""
    pointers, indices, values, size = (CSR | changes).values()
    values = opsmith.asarray(values)[(..., None, None) if layout[0] == "b" else ...]
    return (pointers, indices, values), (*size[:-2], *size[-2:][:: 1 if layout[2] == "r" else -1])


@pytest.mark.parametrize(
    ("changes", "message", "needs_size"), COO_FAULTS, ids=[f[1] for f in COO_FAULTS]
)
def test_a_broken_rule_of_coo_is_named(changes, message, needs_size):
    indices, values, size, *claim = (COO | changes).values()
    builders = opsmith.sparse_coo_tensor, sparse.validate_coo_args
    (found,) = messages(builders, (indices, values), size, needs_size, is_coalesced=bool(claim))
    assert message in found


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(
    ("changes", "message", "needs_size"), COMPRESSED_FAULTS, ids=[f[1] for f in COMPRESSED_FAULTS]
)
def test_a_broken_rule_of_a_compressed_layout_is_named(layout, changes, message, needs_size):
    named = getattr(opsmith, f"sparse_{layout}")
    builders = [
        getattr(opsmith, f"sparse_{layout}_tensor"),
        getattr(sparse, f"validate_{layout}_args"),
        lambda *parts: opsmith.sparse_compressed_tensor(*parts, layout=named),
        lambda *parts: sparse.validate_compressed_args(*parts, named),
    ]
    valid, size = compressed(layout)
    assert [build(*valid, size) is None for build in builders] == [False, True, False, True]
    (found,) = messages(builders, *compressed(layout, **changes), needs_size)
    outer, inner = ("crow", "col") if layout[2] == "r" else ("ccol", "row")
    assert message.format(pointers=f"{outer}_indices", indices=f"{inner}_indices") in found


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("sparse_bsr_tensor([0, 1], [0], ones(1, 2, 2), (2, 3))", "[2, 2] must divide"),
        ("sparse_bsc_tensor([0, 1], [0], ones(1, 0, 2))", "blocks must not be empty"),
        ("sparse_compressed_tensor([0, 1], [0], [1])", "'layout' must be sparse_csr, "),
        ("sparse_csr_tensor([0, 1], [0], [1], layout=sparse_csc)", "must be sparse_csr, not"),
        ("sparse_csr_tensor([[0, 2]] * 2, [[0, 1], [1, 0]], ones(2, 2))", "col_indices[1, 1] is 0"),
        ("sparse_coo_tensor([[2**63 - 1]], [1])", "too large for any size"),
        ("sparse_coo_tensor([[5]], [1.0], (2,))", "indices[0, 0] is 5"),
    ],
)
def test_other_bad_arguments_are_named(call, message):
    with pytest.raises((ValueError, IndexError), match=re.escape(message)):
        eval(call, vars(opsmith).copy())


@pytest.mark.parametrize("dtype", [np.int32, np.int64])
@pytest.mark.parametrize("at", [1, 2**17, 2**17 + 1, 399_999])
def test_one_fault_among_many_entries_is_found(dtype, at):
    pointers, indices = np.arange(0, 400_001, 1000, dtype), np.arange(400_000, dtype=dtype) % 1000
    sparse.validate_csr_args(pointers, indices, indices)
    indices[at] -= 1
    with pytest.raises(ValueError, match=rf"distinct, but col_indices\[{at}\]"):
        sparse.validate_csr_args(pointers, indices, indices)


USES = [
    "s.to_dense()",
    "s.coalesce()",
    "s.to_sparse_csc() if s.is_sparse else s.to_sparse()",
    "s.to_sparse_bsr((1, 3 if s.size(1) == 3 else 2))",
    "s @ opsmith.ones(s.size(1))",
    "s @ opsmith.ones(s.size(1), 70)",
    "opsmith.ones(s.size(0)) @ s",
    "s + s",
    "s + opsmith.ones(1)",
    "s * 2",
    "s.sum()",
    "s.sum(0)",
    "opsmith.sparse.to_scipy(s)",
]


@pytest.mark.parametrize("use", USES)
@pytest.mark.parametrize("layout", ["coo", *LAYOUTS])
def test_indices_that_are_unchecked_or_changed_later_are_an_error_when_used(layout, use):
    build = getattr(opsmith, f"sparse_{layout}_tensor")
    parts, size = (
        ((COO["indices"], COO["values"]), (2, 3)) if layout == "coo" else compressed(layout)
    )
    for which in range(len(parts) - 1):
        for position in range(3):
            for bad in (-1, 7, 2**62, -(2**63)):
                arrays = [np.array(part) for part in parts[:-1]]
                changed = build(*arrays, parts[-1], size)
                arrays[which][..., position] = bad
                for s in (changed, build(*arrays, parts[-1], size, check_invariants=False)):
                    with pytest.raises((ValueError, IndexError), match=r"pointer|an index must"):
                        eval(use, {"opsmith": opsmith, "s": s})


@pytest.mark.parametrize("layout", ["coo", "csr"])
def test_indices_that_change_during_a_call_do_no_harm(layout):
    s = opsmith.ones(300, 300).to_sparse(layout=getattr(opsmith, f"sparse_{layout}"))
    parts = [s.indices()] if s.is_sparse else [s.crow_indices(), s.col_indices()]
    arrays, done = [part.view(-1).numpy() for part in parts], threading.Event()

    def meddle():
        while not done.is_set():
            for array in arrays:
                array[200] += 2**40
                array[200] -= 2**40

    thread = threading.Thread(target=meddle)
    thread.start()
    try:
        for use in [USES[0], USES[2], USES[4], USES[6], USES[7]] * 10:
            try:
                result = eval(use, {"opsmith": opsmith, "s": s})
            except (ValueError, IndexError):
                continue
            assert result.size(0) == 300
    finally:
        done.set()
        thread.join()
    assert s.sum().item() == 90_000
