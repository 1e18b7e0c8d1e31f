"""A library's function works where torch's own operators do. Other releases run this file too."""

import io
from importlib import import_module, reload

import numpy as np
import pytest
import torch
from torch import func
from torch._subclasses.fake_tensor import FakeTensorMode
from torch.fx.experimental.proxy_tensor import make_fx
from torch.testing import assert_close
from torch.testing._internal.two_tensor import TwoTensor
from torch.utils._python_dispatch import TorchDispatchMode

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::FutureWarning")


def sample(*shape, dtype=torch.float64):
    return torch.randn(shape, dtype=dtype, generator=torch.Generator().manual_seed(sum(shape)))


def reference(x, weight=1):
    return x * (x.square().mean(-1, keepdim=True) + 1e-6).rsqrt() * weight


def loss(function):
    return lambda *arguments: function(*arguments).sin().sum()


FIRST_ORDER = {
    "grad": lambda f: func.grad(loss(f), (0, 1)),
    "vjp": lambda f: lambda x, w: func.vjp(f, x, w)[1](x),
    "jacrev": lambda f: func.jacrev(f, (0, 1)),
    "vmap": lambda f: torch.vmap(f, (1, None)),
    "vmap of the weight": lambda f: lambda x, w: torch.vmap(f, (None, 0))(x, w * x[0]),
    "vmap twice": lambda f: torch.vmap(torch.vmap(f, (0, None)), (0, None), 1),
    "per-sample gradients": lambda f: torch.vmap(func.grad(loss(f), 1), (0, None)),
    "grad of vmap": lambda f: func.grad(loss(torch.vmap(f, (0, None))), (0, 1)),
    "functionalize": func.functionalize,
    "functionalize of grad": lambda f: func.functionalize(func.grad(loss(f))),
}


@pytest.mark.parametrize("transform", FIRST_ORDER.values(), ids=FIRST_ORDER)
def test_a_transform_gives_what_it_does_for_torchs_own_operators(fastnorm, transform):
    x, weight = sample(2, 3, 4), sample(4)
    assert_close(transform(fastnorm.rms_norm)(x, weight), transform(reference)(x, weight))


@pytest.mark.parametrize(
    "transform",
    [
        lambda f: func.jacrev(func.jacrev(f)),
        lambda f: func.grad(lambda x: func.grad(f)(x).square().sum()),
        lambda f: torch.vmap(func.grad(lambda x: func.grad(f)(x).square().sum())),
    ],
)
def test_gradients_nest_also_through_a_write(fastnorm, transform):
    def ours(x):
        return fastnorm.pad(fastnorm.scale_(x.sin(), 3.0), 1, "edge").pow(3).sum()

    def theirs(x):
        return (3 * x.sin()[..., [0, 0, 1, 2, 2]]).pow(3).sum()

    assert_close(transform(ours)(sample(2, 3)), transform(theirs)(sample(2, 3)))


def test_a_second_derivative_that_is_not_declared_fails_only_when_it_is_used(fastnorm):
    weight, x = sample(4).requires_grad_(), sample(4)
    (first,) = func.vjp(lambda x: fastnorm.rms_norm(x, weight), x)[1](x)
    with pytest.raises(ValueError, match=r"rms_norm_backward.* has no second"):
        first.sum().backward()
    with pytest.raises(ValueError, match="has no second"):
        func.jacrev(func.grad(loss(fastnorm.rms_norm)))(x)


def test_a_gradient_within_a_transform_reaches_a_tensor_outside_it(fastnorm):
    weight, x = sample(4).requires_grad_(), sample(3, 4)
    found = [
        torch.autograd.grad(func.grad(lambda y, f=f: (f(x, weight) * y).sum())(x).sum(), weight)
        for f in (fastnorm.rms_norm, reference)
    ]
    assert_close(*found)


@pytest.mark.parametrize("transform", [func.jacfwd, func.hessian])
def test_forward_mode_is_refused(fastnorm, transform):
    with pytest.raises((ValueError, RuntimeError), match="forward-mode"):
        transform(loss(fastnorm.rms_norm))(sample(4))


@pytest.mark.parametrize(
    ("a", "b", "dims"),
    [((5, 3), (3,), (0, None)), ((3, 5), (4, 2, 3), (1, None)), ((5, 2, 3), (3, 5), (0, 1))],
)
def test_vmap_is_one_call_where_shapes_allow(roamer, a, b, dims):
    a, b = sample(*a), sample(*b)
    roamer.calls()
    assert_close(
        torch.vmap(roamer.dot, dims)(a, b), torch.vmap(lambda p, q: (p * q).sum(-1), dims)(a, b)
    )
    assert roamer.calls() == 1


def test_vmap_loops_over_any_other_operator(fastnorm, roamer):
    x = sample(3, 4, 2, dtype=torch.float32)
    found = torch.vmap(lambda each: fastnorm.minmax(each, 0))(x)
    assert_close((found.min, found.max), (x.amin(1), x.amax(1)))
    assert torch.vmap(lambda each: fastnorm.minmax(each, 0).min)(x[:0]).shape == (0, 2)
    assert_close(torch.vmap(lambda each: each * fastnorm.size(each, 0))(x), x * 4)
    sums = torch.vmap(lambda each: roamer.total([each, x[0, 0]]).sum)(x[0])
    assert_close(sums, 1 + x[0].sum(1) + x[0, 0].sum())
    copy = x.clone()
    torch.vmap(lambda each: fastnorm.scale_(each, 2), 1)(copy)
    assert_close(copy, x * 2)


def test_vmap_refuses_what_has_no_answer(roamer):
    x = torch.tensor([[1.0, -1], [1, 1]])
    with pytest.raises(ValueError, match="one shape for all items"):
        torch.vmap(roamer.positives)(x)
    with pytest.raises(ValueError, match="one value if it is no tensor"):
        torch.vmap(lambda each: each * roamer.first(each))(x.T)
    with pytest.raises(ValueError, match=r"must be \[\.\.\., n\]"):
        torch.vmap(roamer.dot)(x[0], x[0])


@pytest.mark.filterwarnings("ignore::torch.jit.TracerWarning")
@pytest.mark.parametrize(
    "trace",
    [
        lambda f, x: make_fx(f)(x),
        lambda f, x: make_fx(f, pre_dispatch=True)(x),
        lambda f, x: make_fx(f, tracing_mode="symbolic")(x),
        lambda f, x: make_fx(func.functionalize(f))(x),
        lambda f, _: torch.fx.symbolic_trace(f),
        lambda f, x: torch.jit.trace(f, x),
    ],
    ids=["make_fx", "pre_dispatch", "symbolic", "functionalized", "fx", "jit"],
)
def test_a_tracer_records_the_call(fastnorm, trace):
    def function(x):
        padded = fastnorm.pad(fastnorm.rms_norm(x, eps=0.5), 2, "edge")
        return fastnorm.minmax(fastnorm.scale_(padded, 2.0), 0).max

    other = sample(3, 4) + 1
    assert_close(trace(function, sample(3, 4))(other), function(other))


def test_a_symbolic_size_can_be_an_argument(fastnorm):
    traced = make_fx(lambda x: fastnorm.pad(x, x.shape[0]), tracing_mode="symbolic")(sample(3, 4))
    assert traced(sample(5, 4)).shape == (5, 14)


def test_tensors_without_memory_get_results_and_errors(fastnorm):
    with FakeTensorMode():
        fake = fastnorm.pad(torch.ones(2, 3), 1)
    meta = fastnorm.pad(torch.ones(2, 3, device="meta", requires_grad=True), 1)
    assert (fake.shape, meta.shape, meta.device.type) == ((2, 5), (2, 5), "meta")
    assert meta.requires_grad
    assert fastnorm.size(meta) == (2, 5)
    with pytest.raises(ValueError, match=r"'weight': the shape must be \[n\]"):
        fastnorm.rms_norm(meta, meta)


def test_subclasses_and_modes_see_the_operator(fastnorm):
    seen, x = [], sample(2, 3)

    class Logged(torch.Tensor):
        @classmethod
        def __torch_function__(cls, function, types, args=(), kwargs=None):
            seen.append(str(function))
            return super().__torch_function__(function, types, args, kwargs)

    def note(self, function, types, args=(), kwargs=None):
        seen.append(str(function))
        return function(*args, **kwargs or {})

    assert type(fastnorm.rms_norm(x.as_subclass(Logged))) is Logged
    for base, method in [
        (torch.overrides.TorchFunctionMode, "__torch_function__"),
        (TorchDispatchMode, "__torch_dispatch__"),
    ]:
        with type("Mode", (base,), {method: note})():
            result = fastnorm.rms_norm(x)
        assert_close(result, reference(x))
    assert seen.count("fastnorm.rms_norm.default") == 3
    both = fastnorm.rms_norm(TwoTensor(x, x + 1))
    assert_close((both.a, both.b), (reference(x), reference(x + 1)))


def test_lazy_signs_and_zeros_are_resolved(fastnorm, roamer):
    x, z = sample(3).requires_grad_(), sample(3, dtype=torch.complex128)
    fastnorm.rms_norm(x).sgn().sum().backward()
    assert x.grad.tolist() == [0, 0, 0]
    assert_close(roamer.times(z.conj(), 2), z.conj() * 2)
    assert_close(fastnorm.rms_norm(z.conj().imag), reference(-z.imag))


def test_autocast_converts_as_declared(fastnorm, roamer):
    x, layer = sample(2, 4, dtype=torch.float32), torch.nn.Linear(4, 4)
    with torch.autocast("cpu", torch.bfloat16):
        low = layer(x)
        results = [
            (fastnorm.rms_norm(low, layer.bias), torch.float32),
            (fastnorm.rms_norm(x.double()), torch.float64),
            (roamer.dot(x, low), torch.bfloat16),
            (roamer.dot(x, x, out=torch.empty(2)), torch.float32),
            (roamer.times(low, x), torch.float32),
            (roamer.times(low, low), torch.bfloat16),
        ]
        with pytest.raises(ValueError, match="bfloat16 is not among"):
            fastnorm.pad(low, 1)
    assert [result.dtype for result, _ in results] == [dtype for _, dtype in results]
    results[0][0].sum().backward()
    assert layer.weight.grad.dtype == torch.float32


def test_an_export_with_a_named_tuple_is_saved_and_loaded(fastnorm):
    class Model(torch.nn.Module):
        def forward(self, x):
            return fastnorm.minmax(fastnorm.rms_norm(x), 0)

    import_module("fastnorm.torch")
    torch.export.save(torch.export.export(Model(), (sample(3, 4),)), file := io.BytesIO())
    file.seek(0)
    assert_close(torch.export.load(file).module()(sample(3, 4) + 1), Model()(sample(3, 4) + 1))


@pytest.mark.parametrize("dynamic", [False, True])
def test_the_compiler_has_the_gradient_also_after_a_reload(fastnorm, dynamic):
    reload(import_module("fastnorm.torch"))
    torch.compiler.reset()
    inputs = sample(3, 4).requires_grad_(), sample(4).requires_grad_()
    compiled = torch.compile(
        loss(fastnorm.rms_norm), backend="aot_eager", fullgraph=True, dynamic=dynamic
    )
    assert_close(*(torch.autograd.grad(f(*inputs), inputs) for f in (compiled, loss(reference))))


def test_a_numpy_scalar_can_be_made_within_a_compiled_function(fastnorm):
    import_module("fastnorm.torch")
    compiled = torch.compile(
        lambda x: fastnorm.rms_norm(x + 0, eps=np.sqrt(1e-12)), backend="eager"
    )
    assert_close(compiled(sample(3)), reference(sample(3)))
    with pytest.raises(TypeError, match="'eps' must be float"):
        fastnorm.rms_norm(sample(3), eps=np.array(1.0))
