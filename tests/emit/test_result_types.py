"""The types of results: exact where a rule decides, and `Any` where only a value does."""

import json

import pytest

from support import LIBRARIES, ROOT, assert_types, build_and_import, opsmith

# Each with its `result`. The kernels do nothing, so only the dtypes of the results mean anything.
RULES = {
    "floats(Tensor x) -> Tensor": "like(x, dtype=floating(x.dtype))",
    "widens(Tensor x) -> Tensor": "like(x, dtype=widened(x.dtype))",
    "parts(Tensor x) -> (Tensor real, Tensor same)": ["like(x, dtype=real(x.dtype))", "like(x)"],
    "joins(Tensor x, TensorOrScalar y) -> Tensor": "broadcast(x, y, dtype=promote(x, y))",
    "casts(Tensor x, ScalarType? dtype=None) -> Tensor": "like(x)",
    "makes(int x) -> Tensor": "[x]",
    "tests(Tensor x, Tensor y) -> Tensor": "like(x, dtype=bool)",
    "narrow(Tensor x) -> Tensor": "like(x, dtype=floating(x.dtype))",
}
DTYPES = {
    "tests": {"promote(x, y)": ["float32"]},
    "narrow": {"x": ["int8", "int16"]},
}
KERNELS = """
#include "kernels.h"
namespace dtyped {
using In = const opsmith::Tensor&;
void floats(In, In) {}
void widens(In, In) {}
void parts(In, In, In) {}
void joins(In, In, In) {}
void casts(In, std::optional<opsmith::DType>, In) {}
void makes(std::int64_t, In) {}
void tests(In, In, opsmith::View<bool>) {}
template <class T> void narrow(opsmith::View<const T>, In) {}
OPSMITH_INSTANTIATE(narrow);
}
"""
PROGRAM = """
from typing import Any, assert_type
import numpy as np
from numpy.typing import NDArray
import dtyped as d

def use(
    i: NDArray[np.int8], f: NDArray[np.float32], g: NDArray[np.float64], c: NDArray[np.complex64]
) -> None:
    assert_type(d.floats(i), NDArray[np.float32])
    assert_type(d.floats(g), NDArray[np.float64])
    assert_type(d.floats(i, out=g), NDArray[np.float64])
    assert_type(d.widens(i), NDArray[np.int64])
    assert_type(d.widens(c), NDArray[np.complex64])
    assert_type(d.parts(c).real, NDArray[np.float32])
    assert_type(d.parts(c).same, NDArray[np.complex64])
    assert_type(d.parts(g).real, NDArray[np.float64])
    assert_type(d.joins(g, g), NDArray[np.float64])
    assert_type(d.joins(f, g), NDArray[Any])
    assert_type(d.joins(i, 0.5), NDArray[Any])
    assert_type(d.casts(i), NDArray[np.int8])
    assert_type(d.casts(i, d.float64), NDArray[Any])
    assert_type(d.casts(i, d.float64, out=g), NDArray[np.float64])
    assert_type(d.makes(2), NDArray[np.float32])
    assert_type(d.tests(f, f), NDArray[np.bool_])
    assert_type(d.tests(f, f, out=g), NDArray[np.float64])
    assert_type(d.narrow(i), NDArray[np.float32])
    print(d.joins(f, g) * 2.0, d.casts(i, d.float64) + 1, -d.joins(i, 0.5) < 0)
"""
RUNTIME = """
import numpy as np
import opsmith as m

t = m.ones(1)
doubled = m.ones(3).numpy() * 2.0 + t.__array__() / 2
loss: float = t.item()
count: int = m.arange(1).item()
is_small = t.item() < 1
rounded = round(t.item(), 2) + np.sqrt(t.item())
rows: list[float] = t.tolist()
halves = np.asarray(t) / 2 + np.stack([t, t]) * 0.5
np.testing.assert_allclose(t, np.ones(1))
"""


@pytest.fixture(scope="module")
def files():
    folder = LIBRARIES / "dtyped-sources"
    folder.mkdir(parents=True, exist_ok=True)
    entries = [
        {"func": func, "result": rule, "variants": "out", "doc": "Do."}
        | ({"dtypes": DTYPES[name]} if (name := func.partition("(")[0]) in DTYPES else {})
        for func, rule in RULES.items()
    ]
    args = dict.fromkeys(["x", "y", "dtype"], "Any.")
    library = {"library": "dtyped", "arrays": "numpy", "args": args, "ops": entries}
    (folder / "ops.yaml").write_text(json.dumps(library))
    (folder / "kernels.cpp").write_text(KERNELS)
    return folder / "ops.yaml", folder / "kernels.cpp"


def test_ordinary_uses_of_the_runtimes_results_pass_both_checkers(tmp_path):
    exec(RUNTIME, {})
    assert_types(RUNTIME, tmp_path, search=tmp_path)


def test_a_result_has_the_dtype_that_its_rule_decides(files, tmp_path):
    assert opsmith("generate", files[0], "-o", tmp_path, "--only", "stubs").exit_code == 0
    assert_types(PROGRAM, tmp_path, tmp_path / "dtyped/_ops.pyi", search=tmp_path)


def test_the_binding_gives_those_dtypes(files):
    build_and_import("dtyped", *files)
    result = opsmith("verify", files[0], "--path", LIBRARIES)
    assert (result.exit_code, "No call succeeded" in result.stdout) == (0, False), result.stdout


@pytest.mark.parametrize("library", ["owner", "borrower"])
def test_no_stub_or_page_has_a_type_that_refuses_arithmetic(library, tmp_path):
    assert (
        opsmith("generate", ROOT / f"tests/libraries/{library}.yaml", "-o", tmp_path).exit_code == 0
    )
    for path in [*tmp_path.glob("*/*.pyi"), *tmp_path.glob("docs/*/*.rst")]:
        assert "NDArray[np.generic]" not in path.read_text()
        assert "int | float | complex" not in path.read_text()
