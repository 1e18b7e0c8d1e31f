"""Names and text that mean something in Python or C++ must still give working code."""

import ast
import builtins
import inspect
import json
import keyword
import os
import re

import pytest

from support import LIBRARIES, ROOT, assert_types, build_and_import, opsmith, run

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
    return build_and_import(
        "awkward", *(folder / n for n in ("foreign.yaml", "kernel.cpp", "own.yaml"))
    )


def test_every_awkward_name_is_bound(awkward):
    t = awkward.Tensor([1])
    for name in NAMES:
        with pytest.raises(NotImplementedError, match=f"^{name} has no kernel"):
            getattr(awkward, name.replace("class", "class_"))(t, errno=1, is_=["a"])
    assert awkward.IntResult._fields == ("index", "count", "class_", "int")


def test_the_stubs_of_awkward_names_pass_both_checkers(awkward, tmp_path):
    program = (
        "from typing import assert_type\nimport awkward\n"
        "t = awkward.Tensor([1])\n"
        "assert_type(awkward.int(t).count, int)\nassert_type(t.str().int, str)\n"
        "assert_type(awkward.sub.dtype(t), awkward.dtype)\nassert_type(t.ndim, int)\n"
    )
    assert_types(program, tmp_path, LIBRARIES / "awkward")


def test_text_reaches_help_the_stub_and_the_warning_unchanged(awkward):
    stub = ast.parse((LIBRARIES / "awkward" / "_ops.pyi").read_text())
    (definition,) = [node for node in stub.body if getattr(node, "name", "") == "new"]

    assert inspect.getdoc(awkward.new) == ast.get_docstring(definition)
    assert inspect.getdoc(awkward.new).count(TEXT) == 3
    assert awkward.__doc__ == TEXT
    with pytest.warns(DeprecationWarning, match="new is deprecated") as caught:
        assert awkward.new(5) == 5
    assert str(caught[0].message).endswith(TEXT)


COMPILER = [os.environ.get("CXX", "c++"), "-std=c++20", f"-I{ROOT / 'csrc/include'}"]


def test_a_kernel_may_have_the_name_of_any_macro(tmp_path):
    header = ROOT / "csrc/include/opsmith/generated.h"
    listed = run(*COMPILER, "-dM", "-E", "-include", "complex", "-x", "c++", header).stdout
    macros = sorted(set(re.findall(r"^#define ([A-Za-z]\w*)", listed, re.MULTILINE)))
    entries = [
        {"func": f"{name}(int {name}) -> int", "doc": f"F.\n\nArgs:\n  {name}: X."}
        for name in [*macros, "defined"]
    ]
    (tmp_path / "ops.yaml").write_text(
        json.dumps({"library": "BUFSIZ", "arrays": ["numpy"], "ops": entries})
    )

    result = opsmith("generate", tmp_path / "ops.yaml", "-o", tmp_path, "--only", "bindings")

    assert (result.exit_code, {"EINVAL", "INT8_MAX"} <= set(macros)) == (0, True), result.stderr
    run(*COMPILER, "-fsyntax-only", *tmp_path.glob("csrc/*/ops_*.cpp"))


def test_builtins_keywords_and_names_that_differ_by_case_give_sound_packages(tmp_path):
    words = {*dir(builtins), *keyword.kwlist, *keyword.softkwlist, "add", "Add", "ADD"}
    words |= {"typing", "numpy", "NDArray", "Protocol", "NamedTuple", "Self", "deprecated", "index"}
    names = sorted(word for word in words if not word.startswith("_"))
    entries = [
        {
            "func": f"{name}(Tensor self, int[] {name}) -> (Tensor {name}, str z)",
            "variants": "function, method",
        }
        for name in names
    ]
    (tmp_path / "ops.yaml").write_text(json.dumps(entries))

    result = opsmith("generate", tmp_path / "ops.yaml", "-o", tmp_path / "out", "--name", "lib")

    assert result.exit_code == 0
    assert re.findall("skipped: (.*)", result.stderr) == ["bool: the name `bool` is taken"]
    paths = [str(path).lower() for path in (tmp_path / "out").rglob("*")]
    assert len(set(paths)) == len(paths)
    assert_types("import lib", tmp_path, tmp_path / "out/lib", search=tmp_path / "out")
    clashing = build_and_import("clashing", tmp_path / "ops.yaml")
    with pytest.raises(NotImplementedError, match=r"^Add has no kernel"):
        clashing.Tensor([1]).Add(Add=[1])
