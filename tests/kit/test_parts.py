"""A library compiles and ships only what it declares."""

import json
import re
import sysconfig

import pytest

from opsmith_gen.emit import parts as kit
from opsmith_gen.typetable.dtypes import DTYPES
from support import ROOT, cmake_build, opsmith, run

DOC = "Do it.\n\nArgs:\n  x: Any."
NEW = {"func": "f(Tensor x) -> Tensor"}


def parts_of(folder, arrays, entry, **types):
    entry = {"func": "f(Tensor x) -> int", "doc": DOC} | entry
    (folder / "ops.yaml").write_text(
        json.dumps({"library": "lib", "arrays": arrays, "ops": [entry], **types})
    )
    result = opsmith("generate", folder / "ops.yaml", "-o", folder / "out")
    assert result.exit_code == 0, result.output
    listed = (folder / "out/csrc/lib/sources.cmake").read_text()
    return set(re.findall(r"^    (\w[\w/]+)\.cpp$", listed, re.MULTILINE))


def test_a_library_for_numpy_alone_has_nothing_of_other_packages(tmp_path):
    parts = parts_of(tmp_path, ["numpy"], NEW | {"dtypes": ["float64"], "result": "like(x)"})
    assert {part for part in parts if not part.startswith(("core/", "bind/"))} == {
        "kinds/numpy",
        "types/tensor",
    }
    assert not parts & {"bind/dlpack", "bind/writing", "core/overlap", "core/promotion"}
    assert sorted(path.name for path in (tmp_path / "out/lib").glob("*.py*")) == [
        "__init__.py",
        "_ops.py",
        "_ops.pyi",
    ]


@pytest.mark.parametrize(
    ("arrays", "entry", "part"),
    [
        (["torch"], {}, "kinds/torch/tracing"),
        (["opsmith"], {}, "bind/dlpack"),
        (["own"], {}, "kinds/own/shortcut"),
        (["numpy"], {"func": "f(Tensor(a!) x) -> ()"}, "core/overlap"),
        (["numpy"], {"func": "f(int[]? x) -> str"}, "types/sequences"),
        (["numpy"], {"func": "f(DLPack x) -> ()"}, "kinds/torch"),
        (["numpy"], NEW | {"result": "[x.numel() + 1]"}, "core/rules"),
    ],
)
def test_a_part_comes_with_the_declaration_that_needs_it(tmp_path, arrays, entry, part):
    assert part not in parts_of(tmp_path, ["numpy"], {})
    assert part in parts_of(tmp_path, arrays, entry)


def test_each_sort_of_declared_type_brings_only_its_own_part(tmp_path):
    enums = parts_of(tmp_path, ["numpy"], {}, enums={"E": {"values": ["a"], "doc": "E."}})
    assert {part for part in enums if part.startswith("declared/")} == {"declared/enums"}
    classes = parts_of(tmp_path, ["numpy"], {}, classes={"C": {"doc": "C."}})
    assert classes & {"declared/classes", "declared/enums", "declared/loans"} == {
        "declared/classes"
    }
    assert not (tmp_path / "out/lib/_declared/__init__.py").exists()


@pytest.fixture(scope="module")
def programs():
    generated = ROOT / "build" / "test-kit-generated"
    assert opsmith("generate", ROOT / "examples/fastnorm/ops.yaml", "-o", generated).exit_code == 0
    options = (
        f"-Dgenerated={generated / 'csrc/fastnorm'}",
        f"-Dpython={sysconfig.get_path('include')}",
    )
    return cmake_build(ROOT / "tests/kit", "kit", *options)


@pytest.mark.long
def test_a_files_includes_bring_every_symbol_that_it_uses(programs):
    """Otherwise some set of declarations would give a module that cannot be imported."""
    defined, used = {}, {}
    for path in programs.glob("CMakeFiles/*.dir/**/csrc/kit/**/*.cpp.o"):
        source = path.as_posix().rpartition("csrc/kit/")[2].removesuffix(".o")
        symbols = [line.split()[-2:] for line in run("nm", path).stdout.splitlines()]
        used[source] = {name for kind, name in symbols if kind == "U" and "7opsmith" in name}
        defined[source] = {name for kind, name in symbols if kind.isupper() and kind != "U"}
    assert {"core/tensor.cpp", "kinds/torch/api.cpp", "types/index.cpp"} <= used.keys()
    for source, names in used.items():
        brought = kit.sources([*kit.ALWAYS, source.removesuffix(".cpp")])
        missing = names.difference(*(defined[each] for each in brought))
        generated = re.compile("this_library|declared_structs")
        assert not {name for name in missing if not generated.search(name)}, source


@pytest.mark.long
def test_operators_infer_and_run_without_an_interpreter(programs):
    assert run(programs / "without_python").stdout == "passed\n"


@pytest.mark.long
def test_the_two_tables_of_dtypes_agree(programs):
    rows = [line.split() for line in run(programs / "without_python", "dtypes").stdout.splitlines()]
    assert rows == [[d.name, str(d.itemsize), d.category.name.lower()] for d in DTYPES.values()]
