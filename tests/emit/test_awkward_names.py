"""Names and text that mean something in Python or C++ must still give working code."""

import ast
import inspect
import json

import pytest

from support import LIBRARIES, build_and_import, mypy_errors, pyright_errors

NAMES = ["int", "float", "tuple", "str", "overload", "Sequence", "np", "property", "class", "errno"]
NAMES += ["tensor", "list", "Literal", "Any", "_Nested", "object", "globals", "delete", "NULL"]
TEXT = 'A """quote""", a \\N backslash, */ ??/ {{ braces }}, <b>é</b>, \x1b and an end \\'


@pytest.fixture(scope="module")
def awkward():
    parameters = "Tensor self, int errno=0, int[] call=[1], float? new=None, str[] is=[]"
    results = "(Tensor index, int count, float class, str _int)"
    foreign = [
        {"func": f"{name}({parameters}) -> {results}", "variants": "function, method"}
        for name in NAMES
    ]
    foreign.append({"func": "Tensor(Tensor x, ScalarType t=long) -> Size", "python_module": "sub"})
    foreign.append({"func": "dtype(Tensor x) -> ScalarType", "python_module": "sub"})
    own = {"ops": [{"func": "new(int int=1) -> int", "doc": f"{TEXT}\n\nArgs:\n  int: {TEXT}"}]}
    own["ops"][0]["deprecated"] = TEXT
    folder = LIBRARIES / "awkward-sources"
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "foreign.yaml").write_text(json.dumps(foreign))
    (folder / "own.yaml").write_text(json.dumps(own | {"doc": TEXT}))
    kernel = '#include "kernels.h"\nstd::int64_t awkward::new_(std::int64_t x) { return x; }\n'
    (folder / "kernel.cpp").write_text(kernel)
    return build_and_import("awkward", *sorted(folder.iterdir()))


def test_every_awkward_name_is_bound(awkward):
    t = awkward.Tensor([1])
    for name in NAMES:
        with pytest.raises(NotImplementedError, match=f"^{name} has no kernel"):
            getattr(awkward, name.replace("class", "class_"))(t, errno=1, is_=["a"])
    assert awkward.IntResult._fields == ("index", "count", "class_", "int")


def test_the_stubs_of_awkward_names_pass_both_checkers(awkward, tmp_path):
    use = tmp_path / "use.py"
    use.write_text(
        "from typing import assert_type\nimport awkward\n"
        "t = awkward.Tensor([1])\n"
        "assert_type(awkward.int(t).count, int)\nassert_type(t.str().int, str)\n"
        "assert_type(awkward.sub.dtype(t), awkward.dtype)\nassert_type(t.ndim, int)\n"
    )
    assert mypy_errors([use, LIBRARIES / "awkward"]) == []
    assert pyright_errors([use, LIBRARIES / "awkward"], tmp_path) == []


def test_text_reaches_help_the_stub_and_the_warning_unchanged(awkward):
    stub = ast.parse((LIBRARIES / "awkward" / "_ops.pyi").read_text())
    (definition,) = [node for node in stub.body if getattr(node, "name", "") == "new"]

    assert inspect.getdoc(awkward.new) == ast.get_docstring(definition)
    assert inspect.getdoc(awkward.new).count(TEXT) == 3
    assert awkward.__doc__ == TEXT
    with pytest.warns(DeprecationWarning, match="new is deprecated") as caught:
        assert awkward.new(5) == 5
    assert str(caught[0].message).endswith(TEXT)
