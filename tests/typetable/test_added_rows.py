"""One row in a table is all that the generator needs for a new type, dtype or kind of array."""

import json
import sys
from dataclasses import replace
from pathlib import PurePath
from types import ModuleType, SimpleNamespace

import jsonschema
import pytest
import torch

from opsmith_gen.diagnostics import Report
from opsmith_gen.diff import compare
from opsmith_gen.generate import analyse, emit
from opsmith_gen.json_schema import json_schema
from opsmith_gen.typetable import ROWS, Row, defaults, dtypes
from opsmith_gen.typetable.columns import Shorthand
from opsmith_gen.typetable.definition import Definition
from opsmith_gen.typetable.dtypes import DTYPES, Category, DType
from opsmith_gen.typetable.kinds import KINDS, ArrayKind, packages_named
from opsmith_gen.typetable.samples import Plain, literal
from opsmith_gen.verify.findings import Options
from opsmith_gen.verify.process import Outcome
from opsmith_gen.verify.trials import Trials
from opsmith_gen.verify.values import Values

PATH = Row(
    annotation="_Path",
    expected="AnyPath",
    atoms=frozenset({"str", "PathLike"}),
    imports={"PathLike": "os"},
    # `_Nested` is an earlier row's, and is defined only because this one uses it.
    definition=Definition("_Path", "{_Path: TypeAlias = str | PathLike[str] | _Nested}"),
    shorthand=Shorthand("AnyPath", "The name of a file."),
    cpp="opsmith::Path",
    converter="path_type",
    default=defaults.as_text,
    samples=(literal("a"), Plain("PathLike", "pathlib.PurePath('b')", "b", module="pathlib")),
)
# Neither its name nor its place, after the complex numbers, says that it is floating.
E4M3 = DType("e4m3", Category.FLOATING, 1, "E4M3", "opsmith::E4M3", "np.e4m3", ("tiny",))
GRID = ArrayKind(
    "grid",
    module="gridlib",
    class_name="gridlib.Grid",
    recipe="gridlib.Grid({shape}, '{dtype}')",
    protocol=Definition(
        "_Grid", "class {_Grid}({Protocol[_Base_co]}):\n    def regrid(self) -> {_Base_co}: ..."
    ),
    has_gradients=True,
    has_devices=True,
)
COPY = "f(Tensor x) -> Tensor"


def document(func, arrays="numpy", **keys):
    entry = {"func": func, "doc": "Do it.", **keys}
    return {"library": "lib", "arrays": arrays, "args": {"x": "A value."}, "ops": [entry]}


def copying(**keys):
    return document(COPY, result="like(x)", **keys)


@pytest.fixture
def checked(tmp_path):
    """A document's signatures, and the messages about it."""

    def checked(content):
        (path := tmp_path / "ops.yaml").write_text(json.dumps(content))
        report = Report()
        return analyse([path], None, report), [each.message for each in report.diagnostics]

    return checked


@pytest.fixture
def api_of(checked):
    def api_of(content):
        api, messages = checked(content)
        assert messages == []
        return api

    return api_of


def stub(api):
    return emit("stubs", api)["_ops.pyi"]


def pages(api):
    return "".join(emit("docs", api).values())


def suits_json_schema(content):
    return jsonschema.Draft7Validator(json.loads(json_schema())).is_valid(content)


def statements(api):
    """The calls that `verify` makes, and the text that it runs before them."""
    values = Values(api, api.library.kinds)
    options = Options(None, 0, 1, acceptance_only=True)
    trials = Trials(api, values, SimpleNamespace(run=lambda statement: Outcome()), options)
    trials.run(*api.functions)
    return list(trials.done), values.prelude()


def breaks(old, new):
    found = (change for change in compare(old, new) if change.is_break)
    return [(c.phrase.words.format(*c.phrase.code), c.example.source) for c in found]


def test_a_type_is_one_row(monkeypatch, checked, api_of):
    content = document('f(Path x="here") -> int')
    assert checked(content)[1] == ["unknown type `Path`"]
    monkeypatch.setitem(ROWS, "Path", PATH)
    api = api_of(content)

    assert "def f(x: _Path = 'here') -> int:" in stub(api)
    assert "from os import PathLike\n" in stub(api)
    assert "\n_Path: TypeAlias = str | PathLike[str] | _Nested\n" in stub(api)
    assert "\n_Nested: TypeAlias = " in stub(api)
    assert "f(x: ~lib.AnyPath = 'here') -> int" in pages(api)
    assert "The name of a file." in pages(api)
    assert checked(document("f(Path x=1) -> int"))[1] == [
        "`1` is not a default for the type `Path`"
    ]

    calls, prelude = statements(api)
    monkeypatch.setitem(sys.modules, "lib", library := ModuleType("lib"))
    library.f = lambda x: x
    exec(prelude, scope := {})
    assert {eval(c.source, scope) for c in calls if "Path" in c.source} == {PurePath("b")}

    narrower = api_of(document('f(str x="here") -> int'))
    assert breaks(api, narrower) == [
        ("x no longer takes PathLike", "lib.f(x=pathlib.PurePath('b'))")
    ]


def test_a_dtype_is_one_row(monkeypatch, checked, api_of):
    content = copying(dtypes="e4m3")
    assert checked(content)[1] == ["unknown dtype `e4m3`"]
    assert not suits_json_schema(content)
    monkeypatch.setitem(DTYPES, "e4m3", E4M3)
    api = api_of(content)

    assert suits_json_schema(content)
    assert "bound=np.e4m3)" in stub(api)
    assert "``e4m3``" in pages(api)
    assert "np.full((2, 2), 1, np.e4m3)" in {
        v.recipe for c in statements(api)[0] for v in c.variables
    }
    old, new = (api_of(copying(dtypes=each)) for each in ("floating", "float16, float32, float64"))
    assert breaks(old, new) == [("x can no longer have the dtype e4m3", "lib.f(x_e4m3)")]

    by_synonym = api_of(document("f(ScalarType x=tiny) -> int"))
    assert "def f(x: dtype = dtype.e4m3) -> int:" in stub(by_synonym)
    assert '    e4m3 = "e4m3"\n' in emit("stubs", by_synonym)["_types.py"]


@pytest.mark.parametrize("name", ["e4m3", "pointed", "complexity"])
def test_an_appended_dtype_has_only_the_category_that_it_states(monkeypatch, name):
    monkeypatch.setitem(DTYPES, name, E4M3._replace(name=name))
    sets = dtypes.dtype_sets()
    assert [word for word in sets if name in sets[word]] == ["all", "floating"]
    assert dtypes.adjusted("floating", name) == dtypes.adjusted("real", name) == name
    assert dtypes.promoted(name, "int64") == name
    assert dtypes.promoted(name, "float32") == "float32"


@pytest.mark.parametrize("name", DTYPES)
def test_a_dtypes_row_agrees_with_torch(name):
    row, theirs = DTYPES[name], getattr(torch, name)
    assert row.itemsize == theirs.itemsize
    assert (row.category is Category.FLOATING) == theirs.is_floating_point
    assert (row.category is Category.COMPLEX) == theirs.is_complex
    assert getattr(torch, dtypes.adjusted("real", name)) == theirs.to_real()
    for other in (
        each
        for each in DTYPES.values()
        if {each.name, row.name}.isdisjoint(["uint16", "uint32", "uint64"])
    ):
        if dtypes.promoted(name, other.name) is None:
            with pytest.raises(RuntimeError, match="not supported"):
                torch.promote_types(theirs, getattr(torch, other.name))
            continue
        common = torch.promote_types(theirs, getattr(torch, other.name))
        assert getattr(torch, dtypes.promoted(name, other.name)) == common


def test_a_kind_of_array_is_one_row(monkeypatch, checked, api_of):
    content = copying(arrays="numpy, grid")
    assert checked(content)[1] == ["unknown kind of array `grid`"]
    assert not suits_json_schema(content)
    monkeypatch.setitem(KINDS, "grid", GRID)
    api = api_of(content)

    assert suits_json_schema(content)
    assert "def f(x: _Grid[_Array]) -> _Array:" in stub(api)
    assert '\n_Base_co = TypeVar("_Base_co", covariant=True)\n' in stub(api)
    assert "\nclass _Grid(Protocol[_Base_co]):\n" in stub(api)
    assert "Any ``numpy.ndarray`` or ``gridlib.Grid``" in pages(api)
    assert packages_named(">>> lib.f(gridlib.ones(2))") == ["gridlib"]

    calls, prelude = statements(api)
    assert "\nimport gridlib\n" in prelude
    made = {(v.annotation, v.recipe) for call in calls for v in call.variables}
    assert ("gridlib.Grid", "gridlib.Grid((2, 2), 'float32')") in made

    assert breaks(api, api_of(copying())) == [("no longer takes gridlib.Grid", "lib.f(x_grid)")]


@pytest.mark.parametrize(
    ("column", "keys"),
    [
        ("has_gradients", {"derivatives": {"x": "grad"}}),
        ("has_devices", {"dispatch": {"CPU": "f", "CUDA": "g"}}),
    ],
)
def test_a_kinds_row_decides_which_keys_have_an_effect(monkeypatch, checked, column, keys):
    content = copying(arrays="numpy, grid", **keys)
    monkeypatch.setitem(KINDS, "grid", GRID)
    assert checked(content)[1] == []
    monkeypatch.setitem(KINDS, "grid", replace(GRID, **{column: False}))
    (warning,) = checked(content)[1]
    assert "has no effect" in warning
