"""Which calls are made. No library is needed for that: a stand-in says that each succeeded."""

from functools import cache

import pytest

from opsmith_gen.diagnostics import Report
from opsmith_gen.generate import analyse
from opsmith_gen.typetable.kinds import NUMPY, OWN, TORCH
from opsmith_gen.verify.findings import Options
from opsmith_gen.verify.process import Outcome
from opsmith_gen.verify.trials import Trials
from opsmith_gen.verify.values import Values
from support import ROOT

KINDS = {"owner": [OWN, NUMPY], "borrower": [NUMPY, TORCH]}


class Agreeable:
    def run(self, statement):
        return Outcome()


def draw(library, seed=0):
    api = analyse([ROOT / f"tests/libraries/{library}.yaml"], None, Report())
    trials = Trials(
        api, Values(api, KINDS[library]), Agreeable(), Options(None, seed, 1, acceptance_only=True)
    )
    for function in api.functions:
        trials.run(function)
    return list(trials.done)


statements = cache(draw)


def sources(library):
    return {statement.source for statement in statements(library)}


def test_the_seed_decides_the_calls():
    assert draw("owner", 0) == statements("owner") != draw("owner", 1)


@pytest.mark.parametrize(
    "source",
    [
        "owner.passing(1)",
        "owner.passing(1, 1, class_=1)",
        "owner.passing()",
        "owner.passing(1, 1, 1)",
        "owner.passing(a=1)",
        "owner.passing(1, unknown=1)",
        "owner.echo_int(1, x=1)",
        "owner.echo_ints(1, 1)",
        "owner.find(self=x)",
        "owner.count(1, out=out)",
        "owner.linalg.rank(x)",
        "owner.Tensor([0.5])",
        "owner.Tensor.neg(x)",
        "x.find(as_tuple=True)",
        "x.shape",
        "-x",
        "x - np.float32(0.5)",
        "np.float32(0.5) - x",
        "(-1) - x",
        "x -= None",
        "1 == x",
    ],
)
def test_every_way_of_calling_is_tried(source):
    assert source in sources("owner")


@pytest.mark.parametrize(
    ("function", "value"),
    [
        ("echo_int", "np.uint8(1)"),
        ("echo_int", "Indexable()"),
        ("echo_ints", "range(1, 3)"),
        ("echo_ints", "collections.deque([1])"),
        ("echo_ints", "[1, 0.5]"),
        ("echo_words", "'a'"),
        ("echo_floats", "None"),
        ("answer", "'two words'"),
        ("answer", "'TWO WORDS'"),
    ],
)
def test_values_that_are_nearly_right_are_tried(function, value):
    assert {f"owner.{function}({value})", f"owner.{function}(x={value})"} & sources("owner")


def test_kinds_and_dtypes_are_mixed_and_an_absent_kind_is_left_out(monkeypatch):
    monkeypatch.setattr("opsmith_gen.verify.trials._LEAST_QUOTA", 1000)
    calls = [each for each in draw("borrower") if each.source.startswith("borrower.axpy_")]
    pairs = {tuple(variable.annotation for variable in each.variables) for each in calls}
    assert {
        ("NDArray[np.float64]", "NDArray[np.float64]"),
        ("NDArray[np.int8]", "NDArray[np.int8]"),
        ("NDArray[np.float64]", "NDArray[np.float32]"),
        ("NDArray[np.float64]", "torch.Tensor"),
        ("torch.nn.Parameter", "torch.Tensor"),
    } <= pairs
    assert not any("opsmith.Tensor" in pair for pair in pairs)


def test_an_ndarray_is_tried_on_the_right_of_an_operator_and_never_on_its_left():
    with_ndarray = {
        each.source
        for each in statements("owner")
        if any(v.name == "y" and v.annotation.startswith("NDArray") for v in each.variables)
    }
    assert "x - y" in with_ndarray
    assert "y - x" not in with_ndarray


@pytest.mark.parametrize(
    ("member", "numpy", "is_taken"),
    [("__array__", "2.5.5", True), ("numpy", "2.5.5", False), ("numpy", "2.6.0", True)],
)
def test_an_ndarray_on_the_right_is_excused_only_if_numpy_takes_the_tensor(
    tmp_path, monkeypatch, member, numpy, is_taken
):
    monkeypatch.setattr("opsmith_gen.verify.values.version", {"numpy": numpy}.get)
    schemas = [f"{member}(Tensor self) -> ndarray", "__add__(Tensor self, Tensor other) -> Tensor"]
    path = tmp_path / "ops.yaml"
    path.write_text("".join(f"- func: {each}\n  variants: method\n" for each in schemas))
    api = analyse([path], "lib", Report())
    trials = Trials(
        api, Values(api, KINDS["owner"]), Agreeable(), Options(None, 0, 1, acceptance_only=True)
    )
    trials.run(next(function for function in api.functions if function.name == "__add__"))
    excused = {
        each.variables[-1].annotation.partition("[")[0] for each in trials.done if each.limit
    }
    assert excused == ({"NDArray"} if is_taken else set())
