"""What the declarations alone say about JAX, Dask and autocast, in each output."""

import json

import pytest

from opsmith_gen.diagnostics import Report
from opsmith_gen.diff import compare
from opsmith_gen.generate import analyse, emit
from opsmith_gen.model.batches import maps_batches

ROW = {"func": "f(Tensor x, Tensor? w=None) -> Tensor", "shapes": {"x": "[..., n]"}}
ROW |= {"result": "like(x)"}


@pytest.fixture
def load(tmp_path):
    def load(arrays="numpy, torch, jax, dask", **changes):
        args = dict.fromkeys(["x", "w", "dim"], "Any.")
        content = {"library": "lib", "arrays": arrays, "args": args}
        content["ops"] = [ROW | {"doc": "F."} | changes]
        (tmp_path / "ops.yaml").write_text(json.dumps(content))
        api = analyse([tmp_path / "ops.yaml"], None, report := Report())
        return api, [each.message for each in report.diagnostics]

    return load


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({}, True),
        ({"result": "[...]"}, True),
        ({"result": "[..., 2 * n, 3]"}, True),
        ({"result": "broadcast(x, x)"}, True),
        ({"result": "[n]"}, False),
        ({"result": "[..., x.numel()]"}, False),
        ({"result": "like(x, fill=x.ndim)"}, False),
        ({"result": "[..., dynamic()]"}, False),
        ({"result": "reduce(x, 0)"}, False),
        ({"shapes": {"x": "[m, n]"}}, False),
        ({"func": "f(Tensor x, int dim) -> Tensor"}, False),
    ],
    ids=str,
)
def test_whether_the_items_of_a_batch_are_apart(load, changes, expected):
    api, messages = load(**changes)
    assert (messages, maps_batches(api.operators[0])) == ([], expected)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"autocast": "half"}, "unknown autocast `half`"),
        ({"autocast": "lower", "arrays": "jax"}, "`autocast` has no effect"),
        ({"autocast": "lower", "func": "f(Tensor(a!) x) -> Tensor"}, "autocast makes copies"),
        ({"arrays": "dask"}, "the blocks of Dask's arrays are NumPy's"),
        ({"arrays": "jax", "result": "[dynamic()]"}, "no kind in `arrays` can make this call"),
    ],
    ids=str,
)
def test_what_cannot_work_is_reported(load, changes, message):
    assert any(message in each for each in load(**changes)[1])


def test_the_stub_and_the_page_refuse_what_jax_cannot_do(load):
    api, _ = load(variants="function, out", autocast="float32")
    assert "out: None = None" in emit("stubs", api)["_ops.pyi"].split("x: _JaxArray")[1]
    assert ":Autocast:" in emit("docs", api)["lib.f.rst"]
    api, _ = load(result="[dynamic()]")
    assert "_JaxArray" not in emit("stubs", api)["_ops.pyi"]
    assert "the size of a result depends on the values" in emit("docs", api)["lib.f.rst"]


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"autocast": "lower"}, "its autocast is lower instead of none"),
        ({"result": "[..., dynamic()]"}, "no longer takes jax.Array"),
        ({"func": "f(Tensor x, Tensor? w=None, int dim=0) -> Tensor"}, "in one chunk"),
        ({"arrays": "numpy, torch, jax"}, "no longer takes dask.array.Array"),
    ],
    ids=str,
)
def test_a_loss_under_a_framework_is_a_break(load, changes, words):
    found = compare(load()[0], load(**changes)[0])
    breaks = [each.phrase.words.format(*each.phrase.code) for each in found if each.is_break]
    assert any(words in each for each in breaks), breaks
