"""The whole generator, on PyTorch's own declarations."""

import inspect
import re

import pytest

from support import LIBRARIES, PYTORCH_FILE, assert_types, opsmith

TYPES = """
from typing import Any, assert_type
import numpy as np
import aten
from aten import Size, Tensor

t = Tensor([[1.0, 2.0]])
assert_type(aten.add(t, 1, alpha=np.float32(2)), Tensor)
assert_type(aten.zeros(np.int64(2), 3, dtype=aten.int64, device="cpu"), Tensor)
assert_type(aten.max(t), Tensor)
assert_type(aten.max(t, 0, out=(t, t)).indices, Tensor)
assert_type(t.split(1), tuple[Tensor, ...])
assert_type(t.item(), Any)
assert_type(t.uniform_(from_=0, to=2), Tensor)
assert_type(t.is_contiguous(), bool)
assert_type(aten.result_type(t, 1), aten.dtype)
assert_type(t & t, Tensor)
assert_type(aten.linalg.det(t), Tensor)
assert_type(aten.linalg.svd(t).Vh, Tensor)
assert_type(aten.fft.rfft2(t, dim=(0, 1), norm="ortho"), Tensor)
assert_type(aten.special.xlogy(2, t), Tensor)
assert_type(t.size(), Size)
assert_type(t.size(None), Size)
assert_type(t.size(dim=0), int)
assert_type(t.stride(), tuple[int, ...])
assert_type(t.stride(0), int)
aten.zeros()  # refused
aten.max(t, 0, out=t)  # refused
aten.linalg.det([1.0])  # refused
t.sum(dim=t)  # refused
"""


def test_few_entries_are_skipped_and_each_has_its_reason():
    result = opsmith("check", PYTORCH_FILE)

    assert result.exit_code == 0
    assert re.findall(r":\d+:\d+: skipped: (.*)", result.stderr) == [
        "qscheme: unknown type `QScheme`",
        "set_.source_Storage: unknown type `Storage`",
        "set_.source_Storage_storage_offset: unknown type `Storage`",
        "record_stream: unknown type `Stream`",
    ]
    assert "2,580 declarations" in result.stdout


def test_the_stubs_pass_both_checkers_and_show_true_types(aten, tmp_path):
    assert_types(TYPES, tmp_path, LIBRARIES / "aten")


@pytest.mark.parametrize(
    ("call", "overload"),
    [
        ("add(t, t)", "add.Tensor"),
        ("add(t, 2.5)", "add.Scalar"),
        ("add(t, t, out=t)", "add.out"),
        ("add(t, t, out=None)", "add.Tensor"),
        ("t.add_(1)", "add_.Scalar"),
        ("div(t, t, rounding_mode=None)", "div.Tensor_mode"),
        ("max(t)", "max"),
        ("max(t, t)", "max.other"),
        ("max(t, 0)", "max.dim"),
        ("max(input=t, dim=0, out=(t, t))", "max.dim_max"),
        ("arange(3)", "arange"),
        ("arange(1, 3)", "arange.start"),
        ("arange(1, 3, step=2)", "arange.start_step"),
        ("zeros(2, 3, out=t)", "zeros.out"),
        ("t.view(2, 1)", "view"),
        ("t.view(int32)", "view.dtype"),
        ("t.to('cpu', float64)", "to.device"),
        ("t.where(t, 1)", "where.ScalarOther"),
        ("pow(2, t)", "pow.Scalar"),
        ("conv2d(t, t, padding='same')", "conv2d.padding"),
        ("conv2d(t, t, padding=1)", "conv2d"),
        ("t.uniform_(from_=1)", "uniform_"),
        ("t >> 1", "__rshift__.Scalar"),
        ("linalg.det(t)", "linalg_det"),
        ("linalg.norm(t, 'fro')", "linalg_norm.ord_str"),
        ("fft.fft(t, out=t)", "fft_fft.out"),
        ("special.xlogy(1, t)", "special_xlogy.self_scalar"),
        ("t.size()", "size"),
        ("t.size(0)", "size.int"),
        ("t.stride(dim=None)", "stride"),
    ],
)
def test_a_call_reaches_its_overload(aten, call, overload):
    with pytest.raises(NotImplementedError, match=f"^{re.escape(overload)} has no kernel$"):
        eval(call, vars(aten) | {"t": aten.Tensor([1.0, 2.0])})


def test_every_function_and_method_has_a_signature(aten):
    owners = [aten, aten.Tensor, aten.linalg, aten.fft, aten.special, aten.nn]
    members = [member for owner in owners for member in vars(owner).values()]
    native = [m for m in members if inspect.isbuiltin(m) or type(m) is type(list.append)]

    assert len([inspect.signature(function) for function in native]) > 1800
    assert str(inspect.signature(aten.linalg.det)) == "(A, *, out=None)"
