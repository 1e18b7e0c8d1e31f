"""A declaration that works only in part loads, with a warning at its place."""

import json
from pathlib import Path

import pytest

from support import opsmith


def warnings_of(folder: Path, *entries: dict[str, object], arrays: str = "own") -> list[str]:
    lines = [f"  - {json.dumps(entry | {'doc': 'Do it.'})}" for entry in entries]
    path = folder / "ops.yaml"
    path.write_text(
        "\n".join(["args: {x: Any., y: Any., self: Any.}", "ops:", *lines, f"arrays: {arrays}"])
    )
    result = opsmith("check", path)
    assert result.exit_code == 0, result.stderr
    return result.stderr.replace(f"{folder}/", "").splitlines()


@pytest.mark.parametrize(
    ("dtypes", "dtype", "never"),
    [
        ({"x": "floating"}, "bool", True),
        ({"x": "floating", "y": "integer"}, "y.dtype", True),
        ({"x": "floating, bool"}, "bool", False),
        ({"x": "floating", "y": "float32, int32"}, "y.dtype", False),
        ({"x": "floating"}, "y.dtype", False),
        ({"y": "floating"}, "bool", False),
        ({"x": "floating", "promote(y)": "integer"}, "bool", False),
    ],
)
def test_an_in_place_form_whose_target_never_has_the_dtype_of_the_result(
    tmp_path: Path, dtypes: object, dtype: str, never: bool
) -> None:
    entry = {"func": "f(Tensor x, Tensor y) -> Tensor", "variants": "inplace", "dtypes": dtypes}
    warning = (
        "ops.yaml:3:14: warning: the in-place form of `f` can never succeed:"
        " `x` cannot have the dtype of the result"
    )
    assert warnings_of(tmp_path, entry | {"result": f"like(x, dtype={dtype})"}) == [warning] * never


def test_submodules_that_differ_only_by_case(tmp_path: Path) -> None:
    names = {"f": "fft", "g": "fft", "h": "FFT", "i": "FFT"}
    entries = [{"func": f"{name}() -> int", "python_module": each} for name, each in names.items()]
    assert warnings_of(tmp_path, *entries) == [
        "ops.yaml:5:14: warning: the submodules `FFT` and `fft` share their files"
        " where a file system ignores case"
    ]


PLAIN = {"func": "f(Tensor self) -> Tensor", "result": "like(self)"}
GRADIENT = {"derivatives": {"self": "grad"}}
FACTS = {
    "derivatives": ":Differentiable:",
    "Sparse": ":Layouts:",
    "CUDA": "CPU, CUDA",
}


@pytest.mark.parametrize(
    ("keys", "arrays", "key", "works"),
    [
        (GRADIENT, "numpy", "derivatives", False),
        (GRADIENT, "own", "derivatives", False),
        (GRADIENT | {"variants": "method"}, "own, torch", "derivatives", False),
        (GRADIENT, "own, torch", "derivatives", True),
        (GRADIENT, "numpy, opsmith", "derivatives", True),
        ({"dispatch": {"Sparse": "g"}}, "own", "Sparse", False),
        ({"dispatch": {"Sparse": "g"}}, "torch, opsmith", "Sparse", False),
        ({"dispatch": {"CPU, CUDA": "g"}}, "numpy", "CUDA", False),
        ({"dispatch": {"CPU, CUDA": "g"}}, "numpy, torch", "CUDA", True),
    ],
)
def test_a_key_that_the_arrays_cannot_use_is_reported_and_stays_off_the_page(
    tmp_path: Path, keys: dict[str, object], arrays: str, key: str, works: bool
) -> None:
    warnings = warnings_of(tmp_path, PLAIN | keys, arrays=arrays)
    opsmith("generate", tmp_path / "ops.yaml", "-o", tmp_path, "--name", "lib", "--only", "docs")
    (page,) = tmp_path.glob("docs/lib/*.f.rst")

    start = f"ops.yaml:3:14: warning: `{key}` has no effect on `f`: "
    assert [warning.startswith(start) for warning in warnings] == [True] * (not works)
    assert (FACTS[key] in page.read_text()) == works


def test_only_the_function_is_differentiable_where_the_own_tensor_is_not(tmp_path: Path) -> None:
    entry = PLAIN | GRADIENT | {"variants": "function, method"}
    assert warnings_of(tmp_path, entry, arrays="own, torch") == []
    opsmith("generate", tmp_path / "ops.yaml", "-o", tmp_path, "--name", "lib", "--only", "docs")
    pages = [path.name for path in tmp_path.glob("docs/lib/*") if "Differ" in path.read_text()]
    assert pages == ["lib.f.rst"]


@pytest.mark.parametrize(
    "entry", [{"func": "torch() -> int"}, {"func": "f() -> int", "python_module": "torch"}]
)
def test_a_name_that_displaces_the_registration(tmp_path: Path, entry: dict[str, object]) -> None:
    assert warnings_of(tmp_path, entry, arrays="numpy") == []
    assert warnings_of(tmp_path, entry, arrays="torch") == [
        "ops.yaml:3:14: warning: the name `torch` displaces the module that registers the operators"
        " for torch.compile, which is not written; choose another name"
    ]


def test_a_submodule_that_differs_from_the_registration_only_by_case(tmp_path: Path) -> None:
    entry = {"func": "f() -> int", "python_module": "Torch"}
    (warning,) = warnings_of(tmp_path, entry, arrays="torch")
    assert "the submodules `Torch` and `torch` share their files" in warning
