import json

import pytest

from opsmith_gen.diagnostics import Report
from opsmith_gen.generate import analyse
from opsmith_gen.signatures.common import common_signature
from opsmith_gen.signatures.spelling import synopsis


@pytest.fixture
def derive(tmp_path):
    def functions(*schemas, **keys):
        path = tmp_path / "ops.yaml"
        path.write_text(json.dumps([{"func": schema, **keys} for schema in schemas]))
        report = Report()
        api = analyse([path], "lib", report)
        assert [d for d in report.diagnostics if d.severity != "note"] == []
        return {f.path: f for f in api.functions if f.signatures[0].operator.foreign}

    return functions


def shown(functions):
    return [synopsis(f, s) for f in functions.values() for s in f.signatures]


def test_narrow_overloads_come_before_wide_ones(derive):
    found = derive("f.s(Scalar x) -> int", "f.f(float y) -> int", "f.i(int z, bool k=False) -> int")
    assert [s.operator.schema.overload for s in found["f"].signatures] == ["i", "f", "s"]


def test_self_is_input_in_a_function_and_may_stand_anywhere_in_a_method(derive):
    assert shown(
        derive("pick(Tensor mask, Tensor self) -> Tensor", variants="function, method")
    ) == [
        "pick(mask: Tensor, input: Tensor) -> Tensor",
        "pick(mask: Tensor) -> Tensor",
    ]


def test_self_keeps_its_name_beside_a_parameter_called_input(derive):
    assert shown(derive("f(Tensor self, int input) -> ()")) == [
        "f(self: Tensor, input: int) -> None"
    ]


def test_keywords_get_an_underscore_that_no_other_parameter_has(derive):
    assert shown(derive("lambda(int from, int from_) -> ()")) == [
        "lambda_(from__: int, from_: int) -> None"
    ]


def test_a_lone_int_list_also_takes_varargs(derive):
    assert shown(derive("f(int[] size, *, bool b=True) -> ()", "g(int[] a, int b) -> ()")) == [
        "f(size: Sequence[int], *, b: bool = True) -> None",
        "f(*size: int, b: bool = True) -> None",
        "g(a: Sequence[int], b: int) -> None",
    ]


def test_out_overloads_fold_into_their_twins(derive):
    found = derive(
        "top(Tensor x) -> (Tensor values, Tensor indices)",
        "top.to(Tensor x, *, Tensor(a!) v, Tensor(b!) i) -> (Tensor(a!), Tensor(b!))",
        "make(int n, *, ScalarType? dtype=None) -> Tensor",
        "make.out(int n, *, Tensor(a!) out) -> Tensor(a!)",
        "alone.out(Tensor x, *, Tensor(a!) values, Tensor(b!) scales) -> ()",
        "range_out(Tensor output) -> Tensor",
    )
    assert shown(found) == [
        "top(x: Tensor, *, out: tuple[Tensor, Tensor] | None = None) -> TopResult",
        "make(n: int, *, dtype: dtype | None = None, out: Tensor | None = None) -> Tensor",
        "alone(x: Tensor, *, values: Tensor, scales: Tensor) -> None",
        "range_out(output: Tensor) -> Tensor",
    ]


def test_an_inplace_variant_gives_a_foreign_entry_its_kernel(tmp_path):
    (tmp_path / "a.yaml").write_text("- func: f_(Tensor(a!) x) -> Tensor(a!)")
    entry = {"func": "f(Tensor x) -> Tensor", "variants": "inplace", "result": "like(x)"}
    (tmp_path / "b.yaml").write_text(json.dumps({"ops": [entry | {"doc": "F.\nArgs:\n  x: X."}]}))
    api = analyse(sorted(tmp_path.iterdir()), "lib", report := Report())

    (function,) = [f for f in api.functions if f.name == "f_"]
    assert ([s.operator.kernel for s in function.signatures], report.failed) == (["f"], False)


def test_a_submodule_drops_its_prefix(derive):
    found = derive("linalg_det(int x) -> ()", "solve(int x) -> ()", python_module="linalg")
    assert list(found) == ["linalg.det", "linalg.solve"]


def test_a_namespace_is_dropped_unless_names_would_collide(derive):
    assert list(derive("a::f() -> ()", "b::f() -> ()", "b::g() -> ()")) == ["a_f", "b_f", "g"]


@pytest.mark.parametrize(
    ("schemas", "expected"),
    [
        (["f(int a, /, str b='x', *, ScalarType c=long) -> ()"], "a, /, b='x', *, c=..."),
        (["f(None dim=None) -> ()", "f.i(int dim) -> ()"], "dim=None"),
        (["f(int a) -> ()", "f.b(str a, int b) -> ()"], "a, *args, **kwargs"),
        (
            ["f(int x, int dim) -> ()", "f.b(int x, str other) -> ()"],
            "x, *args, **kwargs",
        ),
        (["f(int[] size, *, int k=1) -> ()"], "*size, k=1, **kwargs"),
    ],
)
def test_overloads_have_one_common_signature(derive, schemas, expected):
    assert ", ".join(common_signature(derive(*schemas)["f"])) == expected
