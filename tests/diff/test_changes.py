"""Which edits are breaks, how each is worded, and with which call it is shown."""

import pytest

from opsmith_gen import typetable
from opsmith_gen.diff import compare
from opsmith_gen.model.schema import Type
from opsmith_gen.samples.values import samples, takes
from opsmith_gen.typetable.kinds import OWN


def op(func, **keys):
    return {"func": func, **keys}


def unary(**keys):
    return op("f(Tensor a) -> Tensor", **{"result": "like(a)", **keys})


def binary(**keys):
    return op("f(Tensor a, Tensor b) -> Tensor", **{"result": "broadcast(a, b)", **keys})


def member(func, **keys):
    return op(func, **{"variants": "method", **keys})


def plus(other="TensorOrScalar", name="add", **keys):
    func = f"{name}(Tensor self, {other} other) -> Tensor"
    return member(func, **{"operator": "+", "result": "like(self)", **keys})


def lines(changes):
    return [
        f"{c.effect} {c.subject}: {c.phrase.words.format(*c.phrase.code)}"
        + (f" | {c.example.source}" if c.example else "")
        for c in changes
    ]


@pytest.fixture
def changes(api_of):
    def changes(old, new, **settings):
        sides = [side if isinstance(side, list) else [side] for side in (old, new)]
        return compare(*(api_of(*side, **settings) for side in sides))

    return changes


BREAKS = {
    "removed operator": (
        ["f(int a) -> int", "g() -> int"],
        "g() -> int",
        ["stops lib.f: removed | lib.f(1)"],
    ),
    "renamed operator": (
        op("f(int a) -> int", summary="Count."),
        op("g(int a) -> int", summary="Count."),
        ["stops lib.f: renamed to lib.g | lib.f(1)"],
    ),
    "removed method": (
        op("f(Tensor self) -> int", variants="function, method"),
        "f(Tensor self) -> int",
        ["stops lib.Tensor.f: removed | x.f()"],
    ),
    "method turned property": (
        member("f(Tensor self) -> int"),
        member("f(Tensor self) -> int", variants="property"),
        ["stops lib.Tensor.f: now a property instead of a method | x.f()"],
    ),
    "property turned method": (
        member("f(Tensor self) -> int", variants="property"),
        member("f(Tensor self) -> int"),
        ["differs lib.Tensor.f: now a method instead of a property | x.f"],
    ),
    "removed Python operator": (
        plus("int"),
        member("add(Tensor self, int other) -> Tensor", result="like(self)"),
        [
            "stops lib.Tensor.__add__: removed | x + 1",
            "stops lib.Tensor.__iadd__: removed | x += 1",
            "stops lib.Tensor.__radd__: removed | 1 + x",
        ],
    ),
    "removed unary operator": (
        member("neg(Tensor self) -> int", operator="-"),
        member("neg(Tensor self) -> int"),
        ["stops lib.Tensor.__neg__: removed | -x"],
    ),
    "removed equality falls back on identity": (
        member("eq(Tensor self, int other) -> bool", operator="=="),
        member("eq(Tensor self, int other) -> bool"),
        ["differs lib.Tensor.__eq__: removed | x == 1"],
    ),
    "augmented assignment that now writes": (
        member("add(Tensor(a) self, Tensor other) -> Tensor(a)", operator="+"),
        [
            member("add(Tensor(a) self, Tensor other) -> Tensor(a)", operator="+"),
            member("add_(Tensor(a!) self, Tensor other) -> Tensor(a!)", operator="+"),
        ],
        ["differs lib.Tensor.__iadd__: now writes to self | x += x"],
    ),
    "removed submodule": (
        op("f() -> int", python_module="linalg"),
        "f() -> int",
        [
            "stops lib.linalg: submodule removed | import lib.linalg",
            "stops lib.linalg.f: renamed to lib.f | lib.linalg.f()",
        ],
    ),
    "removed overload": (
        ["f(int a) -> int", "f.text(str name) -> int"],
        "f(int a) -> int",
        ["stops lib.f: the overload f(name: str) -> int is removed | lib.f('a')"],
    ),
    "removed parameter": (
        "f(int a, *, bool b=False) -> int",
        "f(int a) -> int",
        ["stops lib.f: the parameter b is removed | lib.f(1, b=True)"],
    ),
    "renamed parameter": (
        "f(int dim) -> int",
        "f(int axis) -> int",
        ["stops lib.f: the parameter dim is renamed to axis | lib.f(dim=1)"],
    ),
    "exchanged parameters of one type": (
        "f(Tensor a, Tensor b) -> int",
        "f(Tensor b, Tensor a) -> int",
        [
            "differs lib.f: a has another position | lib.f(y, x)",
            "differs lib.f: b has another position | lib.f(y, x)",
        ],
    ),
    "exchanged parameters of two types": (
        "f(int a, str b) -> int",
        "f(str b, int a) -> int",
        [
            "stops lib.f: a has another position | lib.f(1, 'a')",
            "stops lib.f: b has another position | lib.f(1, 'a')",
        ],
    ),
    "parameter inserted before another": (
        "f(int a=1) -> int",
        "f(int b=1, int a=1) -> int",
        ["differs lib.f: a has another position | lib.f(0)"],
    ),
    "now required": (
        "f(int a=1) -> int",
        "f(int a) -> int",
        ["stops lib.f: a is now required | lib.f()"],
    ),
    "new required parameter": (
        "f() -> int",
        "f(*, int a) -> int",
        ["stops lib.f: new required parameter a | lib.f()"],
    ),
    "now keyword-only": (
        "f(int a=1) -> int",
        "f(*, int a=1) -> int",
        ["stops lib.f: a is now keyword-only | lib.f(1)"],
    ),
    "now positional-only": (
        "f(int a) -> int",
        "f(int a, /) -> int",
        ["stops lib.f: a is now positional-only | lib.f(a=1)"],
    ),
    "narrowed number": (
        "f(float a) -> int",
        "f(int a) -> int",
        ["stops lib.f: a no longer takes float, np.floating | lib.f(0.5)"],
    ),
    "no longer optional": (
        "f(int? a) -> int",
        "f(int a) -> int",
        ["stops lib.f: a no longer takes None | lib.f(None)"],
    ),
    "narrowed items": (
        "f(Tensor?[] a) -> int",
        "f(Tensor[] a) -> int",
        ["stops lib.f: a no longer takes list[None] | lib.f([None])"],
    ),
    "lost choice": (
        op("f(str a) -> int", choices={"a": ["up", "down"]}),
        op("f(str a) -> int", choices={"a": ["up"]}),
        ["stops lib.f: a no longer takes 'down' | lib.f('down')"],
    ),
    "choices for what was any string": (
        "f(str a) -> int",
        op("f(str a) -> int", choices={"a": ["a", "b"]}),
        ["stops lib.f: a no longer takes str | lib.f('a_')"],
    ),
    "lost varargs": (
        "f(int[] a) -> int",
        "f(int[] a, int b=0) -> int",
        ["stops lib.f: the overload f(*a: int) -> int is removed | lib.f(1)"],
    ),
    "split that misses a combination": (
        "f(int? a, int? b, int? c) -> int",
        [
            "f.a(int a, int? b, int? c) -> int",
            "f.b(None a, int b, int? c) -> int",
            "f.c(None a, None b, int c) -> int",
        ],
        ["stops lib.f: a no longer takes None | lib.f(None, None, None)"],
    ),
    "changed default": (
        "f(float eps=1e-6) -> int",
        "f(float eps=1e-5) -> int",
        ["differs lib.f: the default of eps is 1e-05 instead of 1e-06 | lib.f()"],
    ),
    "changed default of a renamed positional-only parameter": (
        "f(int a=1, /) -> int",
        "f(int b=2, /) -> int",
        ["differs lib.f: the default of a is 2 instead of 1 | lib.f()"],
    ),
    "changed class of a Scalar default": (
        "f(Scalar a=1) -> int",
        "f(Scalar a=1.0) -> int",
        ["differs lib.f: the default of a is 1.0 instead of 1 | lib.f()"],
    ),
    "one int repeated more often": (
        "f(int[2] a) -> int",
        "f(int[3] a) -> int",
        ["differs lib.f: one int for a stands for 3 items instead of 2 | lib.f(1)"],
    ),
    "widened result": (
        "f() -> int",
        "f() -> int?",
        ["differs lib.f: returns int | None instead of int | lib.f()"],
    ),
    "renamed field": (
        "f() -> (int low, int high)",
        "f() -> (int low, int top)",
        [
            "differs lib.f: returns FResult(low: int, top: int)"
            " instead of FResult(low: int, high: int) | lib.f()"
        ],
    ),
    "result class renamed by an overload's name": (
        ["f() -> (int a, int b)", "f.one(int n) -> (int c, int d)"],
        ["f() -> (int a, int b)", "f.two(int n) -> (int c, int d)"],
        [
            "stops lib.FOneResult: class removed | from lib import FOneResult",
            "differs lib.f: returns FTwoResult(c: int, d: int)"
            " instead of FOneResult(c: int, d: int) | lib.f(1)",
        ],
    ),
    "fixed dtype of the result": (
        unary(),
        unary(result="like(a, dtype=float32)"),
        ["differs lib.f: gives a result of dtype float32 instead of float64 | lib.f(x_float64)"],
    ),
    "promotion in place of the first dtype": (
        binary(),
        binary(result="broadcast(a, b, dtype=promote(a, b))"),
        ["differs lib.f: gives a result of dtype float64 instead of float32 | lib.f(x, x_float64)"],
    ),
    "changed shape": (
        unary(),
        unary(result="reduce(a, -1)"),
        ["differs lib.f: gives a result of shape (2,) instead of (2, 3) | lib.f(x)"],
    ),
    "view turned copy": (
        "f(Tensor(a) a) -> Tensor(a)",
        unary(),
        ["differs lib.f: the result no longer shares memory with a | lib.f(x)"],
    ),
    "lost dtypes": (
        unary(dtypes=["float32", "float64", "int8"]),
        unary(dtypes=["float64"]),
        ["stops lib.f: a can no longer have the dtype float32, int8 | lib.f(x)"],
    ),
    "dtypes that must now agree": (
        binary(dtypes={"a": ["float32", "int8"], "b": ["float32", "int8"]}),
        binary(dtypes=["float32", "int8"]),
        ["stops lib.f: a and b must now have the same dtype | lib.f(x_int8, x)"],
    ),
    "lost dtype of a factory": (
        op("f(*, ScalarType? dtype=None) -> Tensor", result="[3]", dtypes=["float32", "int8"]),
        op("f(*, ScalarType? dtype=None) -> Tensor", result="[3]", dtypes=["float32"]),
        ["stops lib.f: no longer computes in int8 | lib.f(dtype=lib.int8)"],
    ),
    "lost device": (
        unary(dispatch={"CPU": "f_cpu", "CUDA": "f_cuda"}),
        unary(dispatch={"CPU": "f_cpu"}),
        ["stops lib.f: no longer runs on cuda | lib.f(x_cuda)"],
    ),
    "lost CPU": (
        unary(dispatch={"CPU": "f_cpu", "CUDA": "f_cuda"}),
        unary(dispatch={"CUDA": "f_cuda"}),
        ["stops lib.f: no longer runs on cpu | lib.f(x)"],
    ),
    "lost out": (
        unary(variants="out", result="like(a, dtype=int8)"),
        unary(result="like(a, dtype=int8)"),
        ["stops lib.f: no longer takes out= | lib.f(x, out=x_int8)"],
    ),
    "argument now written to": (
        "f(Tensor a) -> ()",
        "f(Tensor(a!) a) -> ()",
        ["differs lib.f: now writes to a | lib.f(x)"],
    ),
    "overload that captures calls": (
        "f(float a) -> float",
        ["f(float a) -> float", "f.int(int a) -> int"],
        [
            "differs lib.f: the overload f(a: int) -> int takes over:"
            " returns int instead of float | lib.f(1)"
        ],
    ),
}


@pytest.mark.parametrize(("old", "new", "expected"), BREAKS.values(), ids=BREAKS)
def test_break_is_shown_with_a_call(changes, old, new, expected):
    assert lines(change for change in changes(old, new) if change.is_break) == expected


INVISIBLE = {
    "overload name": ("f.one(int a) -> int", "f.two(int a) -> int"),
    "kernel name": (unary(dispatch={"CPU": "one"}), unary(dispatch={"CPU": "two"})),
    "shape function name": (unary(result="one"), unary(result="two")),
    "doc": (unary(summary="One."), unary(summary="Two.")),
    "SymInt": ("f(int[] a, int b=1) -> int", "f(SymInt[] a, SymInt b=1) -> SymInt"),
    "positional-only name": ("f(int a, /) -> int", "f(int b, /) -> int"),
    "self to input": ("f(Tensor self) -> int", "f(Tensor input) -> int"),
    "order of keywords": ("f(*, int a=1, int b=2) -> int", "f(*, int b=2, int a=1) -> int"),
    "order of overloads": (
        ["f(float a) -> float", "f.int(int a) -> int"],
        ["f.int(int a) -> int", "f(float a) -> float"],
    ),
    "spelling of a default": (
        "f(int[2] a=1, float b=1) -> ()",
        "f(int[2] a=[1,1], float b=1.) -> ()",
    ),
    "name of a lone result": ("f() -> int count", "f() -> int"),
    "alias label": ("f(Tensor(a) t) -> Tensor(a)", "f(Tensor(b) t) -> Tensor(b)"),
    "spelling of a shape": (unary(), unary(result="[*a.shape]")),
    "dtype rule with one outcome": (
        unary(dtypes=["int8"]),
        unary(dtypes=["int8"], result="like(a, dtype=int8)"),
    ),
    "split by type": ("f(int? a) -> int", ["f(int a) -> int", "f.none(None a) -> int"]),
    "split by choice": (
        op("f(str a) -> int", choices={"a": ["up", "down"]}),
        [op(f"f.{word}(str a) -> int", choices={"a": [word]}) for word in ("up", "down")],
    ),
    "split of a Python operator": (
        plus(result="broadcast(self, other, dtype=int8)"),
        [
            plus("Tensor", result="broadcast(self, other, dtype=int8)"),
            plus("Scalar", "add.Scalar", result="like(self, dtype=int8)"),
        ],
    ),
    "narrower overload with the same result": (
        "f(float a) -> int",
        ["f(float a) -> int", "f.int(int a) -> int"],
    ),
    "out as an overload": (
        unary(variants="out"),
        [unary(), "f.out(Tensor a, *, Tensor(o!) out) -> Tensor(o!)"],
    ),
}


@pytest.mark.parametrize(("old", "new"), INVISIBLE.values(), ids=INVISIBLE)
def test_edit_that_callers_cannot_see_is_no_change_either_way(changes, old, new):
    assert lines(changes(old, new)) == []
    assert lines(changes(new, old)) == []


HARMLESS = {
    "operator": ("f() -> int", ["f() -> int", "g(int a) -> int"], "added lib.g: new | lib.g(1)"),
    "overload": (
        "f(int a) -> int",
        ["f(int a) -> int", "f.text(str name) -> str"],
        "added lib.f: new overload f(name: str) -> str | lib.f('a')",
    ),
    "parameter": (
        "f() -> int",
        "f(int a=1) -> int",
        "added lib.f: new parameter a | lib.f(a=1)",
    ),
    "default": ("f(int a) -> int", "f(int a=1) -> int", "added lib.f: a is now optional | lib.f()"),
    "wider argument": (
        "f(int a=1) -> int",
        "f(float a=1) -> int",
        "added lib.f: a now takes float, np.floating | lib.f(a=0.5)",
    ),
    "int to a list of them": (
        "f(int a=1) -> int",
        "f(int[2] a=1) -> int",
        "added lib.f: a now takes list[int], list[bool], list[np.integer], list | lib.f(a=[1, 1])",
    ),
    "narrower result": (
        "f() -> int[]",
        "f() -> Size",
        "added lib.f: returns Size instead of tuple[int, ...] | lib.f()",
    ),
    "dtype": (
        unary(dtypes=["float32"]),
        unary(dtypes=["float32", "int8"]),
        "added lib.f: a can now have the dtype int8 | lib.f(x_int8)",
    ),
    "out": (unary(), unary(variants="out"), "added lib.f: now takes out= | lib.f(x, out=x)"),
    "deprecation": (unary(), unary(deprecated="Use g."), "deprecated lib.f: deprecated | lib.f(x)"),
    "shape that only C++ knows": (
        unary(),
        unary(result="f_shape"),
        "unsure lib.f: has another rule for the shape of its result | lib.f(x)",
    ),
}


@pytest.mark.parametrize(("old", "new", "expected"), HARMLESS.values(), ids=HARMLESS)
def test_harmless_change_is_listed_and_is_no_break(changes, old, new, expected):
    found = changes(old, new)
    assert lines(found) == [expected]
    assert not found[0].is_break


def test_comparison_that_python_mirrors_keeps_working(changes):
    less = member("lt(Tensor self, Tensor other) -> bool", operator="<")
    greater = member("gt(Tensor self, Tensor other) -> bool")
    assert lines(changes([less, greater | {"operator": ">"}], [less, greater])) == []


def test_lost_kind_of_array_is_one_break_for_the_library(api_of):
    entries = ["e() -> int", unary(dtypes=["int8"]), "g(Tensor a) -> int"]
    both, one = (api_of(*entries, arrays=kinds) for kinds in (["numpy", "torch"], ["numpy"]))
    assert lines(compare(both, one)) == [
        "stops lib: no longer takes torch.Tensor | lib.f(x_torch_int8)"
    ]
    assert lines(compare(one, both)) == ["added lib: now takes torch.Tensor | lib.f(x_torch_int8)"]


def test_lost_tensor_class_takes_its_members_with_it(api_of):
    own, borrowed = (api_of("f(Tensor a) -> int", arrays=[kind]) for kind in ("own", "numpy"))
    found = lines(change for change in compare(own, borrowed) if change.is_break)
    assert found[0] == "stops lib: no longer takes Tensor | lib.f(x)"
    assert "stops lib.Tensor: class removed | from lib import Tensor" in found
    assert not any("Tensor." in line for line in found)


def test_factory_that_returns_another_kind_of_array_is_a_break(api_of):
    entry = op("f() -> Tensor", result="[3]")
    old, new = (api_of(entry, arrays=kinds) for kinds in (["numpy"], ["own", "numpy"]))
    assert lines(change for change in compare(old, new) if change.is_break) == [
        "differs lib.f: returns Tensor instead of np.ndarray | lib.f()"
    ]


def test_class_that_no_operator_needs_any_more_is_a_break(changes):
    found = changes("f() -> Size", "f() -> int[]", arrays=["numpy"])
    assert lines(found)[0] == "stops lib.Size: class removed | from lib import Size"


def test_numpy_alone_has_no_cuda_or_bfloat16_to_lose(changes):
    old = unary(dtypes=["float32", "bfloat16"])
    new = unary(dtypes=["float32"], dispatch={"CPU": "f_cpu"})
    assert lines(changes(old, new, arrays=["numpy"])) == []
    assert lines(changes(old, new, arrays=["numpy", "torch"])) == [
        "stops lib.f: no longer runs on cuda | lib.f(x_torch_cuda)",
        "stops lib.f: a can no longer have the dtype bfloat16 | lib.f(x_torch_bfloat16)",
    ]


def test_renamed_library_is_a_break(api_of):
    old, new = (api_of("f() -> int", library=name) for name in ("one", "two"))
    assert lines(compare(old, new)) == ["stops one: renamed to two | import one"]


@pytest.mark.parametrize("name", [name for name, row in typetable.ROWS.items() if row.annotation])
def test_every_row_of_the_type_table_has_values_to_call_with(name):
    values = samples(Type(name), (), OWN, ())
    assert any(takes(Type(name), (), value, [OWN]) for value in values)


def test_a_lost_derivative_setter_or_sparse_kernel_is_a_break(changes):
    getter = op("p(Tensor self) -> int", variants="property")
    setter = op("p.set(Tensor self, int value) -> ()", variants="setter")
    rich = [
        binary(derivatives={"a": "grad", "b": "grad"}, dispatch={"Sparse": "g"}),
        getter,
        setter,
    ]
    poor = [binary(derivatives={"a": "grad"}), getter]
    assert lines(changes(rich, poor, library="opsmith")) == [
        "stops opsmith.Tensor.p: can no longer be assigned to",
        "stops opsmith.f: no gradient reaches b any more",
        "stops opsmith.f: no longer takes sparse tensors",
    ]
    assert [change.effect for change in changes(poor, rich, library="opsmith")] == ["added"] * 3
    # The own tensors of any other library are dense, and have no gradients to lose.
    assert lines(changes(rich, poor)) == ["stops lib.Tensor.p: can no longer be assigned to"]


def test_results_that_a_stub_calls_any_are_told_apart(changes):
    (narrowed,) = changes("f() -> Scalar", "f() -> int")
    (widened,) = changes("f() -> int", "f() -> Scalar")
    (nested,) = changes("f() -> Scalar", "f() -> Nested")
    assert [each.effect for each in (narrowed, widened, nested)] == ["added", "differs", "differs"]


@pytest.mark.parametrize(
    ("wide", "narrow"),
    [
        (None, {"a": "[..., n]"}),
        ({"a": "[..., n]"}, {"a": "[n]"}),
        ({"a": "[n, m]"}, {"a": "[n, 3]"}),
        ({"a": "[n]", "b": "[m]"}, {"a": "[n]", "b": "[n]"}),
        ({"a": "[n]"}, {"a": "[2 * n]"}),
    ],
)
def test_only_a_narrower_shape_is_a_break(changes, wide, narrow):
    old, new = (binary(result="like(a)", **({"shapes": s} if s else {})) for s in (wide, narrow))
    assert {change.effect for change in changes(old, new)} == {"stops"}
    assert not any(change.is_break for change in changes(new, old))


def test_renamed_dimensions_change_nothing(changes):
    old, new = (unary(shapes={"a": f"[{n}, 2]"}, result=f"[{n}]") for n in "nm")
    assert lines(changes(old, new)) == []


def test_other_conventions_are_a_break_either_way(changes):
    strict, loose = (unary(conventions=each) for each in ("strict", "numpy"))
    assert "stops" in {change.effect for change in changes(loose, strict, arrays=["numpy"])}
    assert "differs" in {change.effect for change in changes(strict, loose, arrays=["numpy"])}
