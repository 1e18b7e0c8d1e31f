"""`import LIB.torch`: the registered operators, `torch.compile` and `torch.export`."""

import importlib

import numpy as np
import pytest
import torch

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::FutureWarning")


@pytest.fixture
def names(fastnorm, borrower):
    for library in ("fastnorm", "borrower"):
        importlib.import_module(f"{library}.torch")
    torch.compiler.reset()
    return {"fastnorm": fastnorm, "borrower": borrower, "torch": torch, "np": np}


def sample(*shape, seed=0, requires_grad=False):
    generator = torch.Generator().manual_seed(seed)
    return torch.randn(shape, dtype=torch.float64, generator=generator).requires_grad_(
        requires_grad
    )


def samples():
    x, w = sample(3, 4, requires_grad=True), sample(4, requires_grad=True)
    plain = sample(3, 4)
    return {
        "rms_norm": [(x, w), (x,), (plain.T,)],
        "rms_norm_backward": [(plain, sample(3, 4, seed=1), sample(4))],
        "size": [(x,)],
        "size.int": [(x, -1)],
        "minmax": [(x, 0), (x, -1, True)],
        "minmax_backward": [(sample(4), sample(4), plain, 0)],
        "pad": [(x, 2), (x, 1, "edge")],
        "unpad": [(x, 1, "edge")],
        "scale_": [(plain, 2.0), (x * 2, 3.0)],
    }


# opcheck itself reads the grad of a sample that is no leaf.
@pytest.mark.filterwarnings("ignore:The .grad attribute")
@pytest.mark.parametrize("name", samples())
def test_an_operator_passes_opcheck(names, name):
    packet, _, overload = name.partition(".")
    op = getattr(getattr(torch.ops.fastnorm, packet), overload or "default")
    for arguments in samples()[name]:
        assert set(torch.library.opcheck(op, arguments).values()) == {"SUCCESS"}


def test_opcheck_has_samples_for_every_operator(names):
    registered = [n for n in torch._C._dispatch_get_all_op_names() if n.startswith("fastnorm::")]
    sampled = [*samples(), "get_num_threads", "set_num_threads"]  # These take no tensor.
    assert sorted(registered) == sorted(f"fastnorm::{name}" for name in sampled)


def test_what_torch_refuses_in_a_schema_is_lowered(names, fastnorm):
    ops, x = torch.ops.fastnorm, torch.ones(2, 3)
    assert str(ops.size.default._schema) == "fastnorm::size(Tensor x) -> SymInt[]"
    assert (ops.size(x), ops.size(x, 1), ops.scale_(x, 2)) == ([2, 3], 3, None)
    assert fastnorm.scale_(x, 2) is x
    assert (x.tolist(), type(fastnorm.size(x))) == ([[4] * 3] * 2, fastnorm.Size)


def test_meta_tensors_get_the_shape_and_the_checks_of_the_rule(names):
    x = torch.ones(2, 3, device="meta")
    result = torch.ops.fastnorm.pad(x, 2)
    assert (result.shape, result.device.type) == ((2, 7), "meta")
    with pytest.raises(ValueError, match="int64 is not among"):
        torch.ops.fastnorm.pad(x.long(), 2)


TRACEABLE = [
    "fastnorm.rms_norm(x, w, eps=0.1)",
    "fastnorm.rms_norm(x=x.T)",
    "fastnorm.minmax(x, 0).max + fastnorm.minmax(x, -1, keepdim=True)[0]",
    "fastnorm.pad(x, 2, 'edge')",
    "fastnorm.pad(x, x.shape[0])",
    "[y := x * w, fastnorm.scale_(y[1], 3), y][2]",
    "fastnorm.scale_(x * w, 3).sin()",
    "borrower.twice_(x * w)",
    "[y := x * x, borrower.axpy_(y[0], w)][0]",
    "borrower.clone(x.detach(), out=torch.empty_like(x)) * w",
    "borrower.arranged((x * w).repeat(2, 2, 1, 1).contiguous(memory_format=last))",
    "borrower.arranged(x.T * 2)",
]


def function_of(text, names):
    return eval(f"lambda x, w: {text}", names | {"last": torch.channels_last})


def outcome(function, rows, columns):
    x, w = sample(rows, columns, requires_grad=True), sample(columns, requires_grad=True)
    y = function(x, w)
    y.cos().sum().backward()
    return y.detach(), y.stride(), x.grad, w.grad


def assert_agrees(compiled, function, *shapes):
    for shape in shapes:
        torch.testing.assert_close(outcome(compiled, *shape), outcome(function, *shape))


def one_graph(function, backend="aot_eager"):
    return torch.compile(function, backend=backend, fullgraph=True, dynamic=True)


@pytest.mark.parametrize("text", TRACEABLE)
def test_one_graph_serves_every_size_and_agrees_with_eager(names, text):
    function = function_of(text, names)
    compiled = one_graph(function)
    assert_agrees(compiled, function, (3, 4))
    with torch.compiler.set_stance("fail_on_recompile"):
        assert_agrees(compiled, function, (7, 5))


def test_inductor_agrees_with_eager(names):
    texts = [TRACEABLE[index] for index in (0, 2, 3, 5, 10)]
    function = function_of(
        " + ".join(f"({text}).sum()" for text in texts) + f"+ {texts[-1]}", names
    )
    assert_agrees(one_graph(function, "inductor"), function, (3, 4), (7, 5))


@pytest.mark.parametrize("strict", [False, True])
@pytest.mark.parametrize("text", TRACEABLE[:7])
def test_an_exported_program_serves_other_sizes(names, text, strict):
    function = function_of(text, names)

    class Model(torch.nn.Module):
        def forward(self, x, w):
            return function(x, w)

    dynamic = torch.export.Dim.DYNAMIC
    shapes = ({0: dynamic, 1: dynamic}, {0: dynamic})
    arguments = (sample(3, 4), sample(4))
    program = torch.export.export(Model(), arguments, dynamic_shapes=shapes, strict=strict)
    assert_agrees(program.module(), function, (7, 5))


@pytest.mark.parametrize(
    "text",
    [
        "borrower.total([x, x * w])",
        "borrower.pieces(2, x.detach())[1] * w",
        "x.reshape(*fastnorm.size(x)[::-1]) * fastnorm.size(x, 1)",
    ],
)
def test_what_only_cpp_knows_compiles_once_for_each_size(names, text):
    function = function_of(text, names)
    assert_agrees(one_graph(function), function, (3, 4), (7, 5))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("borrower.blank(x, requires_grad=True) + x * w", "makes a tensor that requires grad"),
        ("[y := x.detach().clone(), borrower.tail(y).mul_(2)][0] * w", "gives a view"),
        ("borrower.old_sum(w.detach()) * x", "Data dependent operator"),
        ("borrower.first_of_copy(w.detach()) * x", "Data dependent operator"),
    ],
)
def test_what_cannot_be_traced_breaks_the_graph(names, text, cause):
    function = function_of(text, names)
    assert_agrees(torch.compile(function, backend="aot_eager"), function, (3, 4))
    torch.compiler.reset()
    with pytest.raises(torch._dynamo.exc.Unsupported, match=cause):
        outcome(torch.compile(function, backend="aot_eager", fullgraph=True), 3, 4)


def test_a_leaf_made_in_a_compiled_function_gets_its_gradient(names, borrower):
    @torch.compile(backend="aot_eager")
    def function(x):
        leaf = borrower.blank(x, requires_grad=True)
        return leaf, (leaf * x).sum()

    leaf, loss = function(sample(3))
    loss.backward()
    assert leaf.grad.equal(sample(3))


def test_export_refuses_what_it_cannot_trace(names, borrower):
    class Model(torch.nn.Module):
        def forward(self, x):
            return borrower.blank(x, requires_grad=True)

    with pytest.raises(RuntimeError, match="makes a tensor that requires grad"):
        torch.export.export(Model(), (sample(3),))


@pytest.mark.parametrize("breaks", [False, True])
def test_numpy_arrays_come_back_as_numpy_arrays(names, fastnorm, breaks):
    def function(a):
        b = fastnorm.rms_norm(a + 1)
        if breaks:
            torch._dynamo.graph_break()
        fastnorm.scale_(a, 2)
        return b, fastnorm.pad(b, 1), *fastnorm.minmax(b, 0)

    given, twin = sample(3, 4).numpy(), sample(3, 4).numpy()
    results = torch.compile(function, backend="aot_eager", fullgraph=not breaks)(given)
    assert {type(each) for each in results} == {np.ndarray}
    torch.testing.assert_close((results, given), (function(twin), twin))


@pytest.mark.parametrize(
    ("text", "error", "cause"),
    [
        ("fastnorm.pad(x, 1, 'wrap')", ValueError, "'mode' must be Literal"),
        ("fastnorm.pad(x, 1.5)", TypeError, "'width' must be int"),
        ("fastnorm.rms_norm(x, w[:2])", torch._dynamo.exc.TorchRuntimeError, r"must be \[n\]"),
        ("fastnorm.rms_norm(x.long())", torch._dynamo.exc.TorchRuntimeError, "int64 is not among"),
    ],
)
def test_a_bad_call_is_an_error_also_when_compiled(names, text, error, cause):
    with pytest.raises(error, match=cause):
        torch.compile(function_of(text, names), backend="aot_eager")(sample(3, 4), sample(4))
