"""A library's function works where JAX's own do. Other releases run this file too."""

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from jax.sharding import Mesh, PartitionSpec

# For `shard_map`. It must precede JAX's first computation.
jax.config.update("jax_num_cpu_devices", 2)


def sample(*shape, dtype="float32"):
    return jnp.asarray(np.random.default_rng(sum(shape)).normal(size=shape), dtype)


def assert_close(found, expected):
    assert jax.tree.structure(found) == jax.tree.structure(expected)
    for one, other in zip(jax.tree.leaves(found), jax.tree.leaves(expected), strict=True):
        assert (one.shape, one.dtype) == (other.shape, other.dtype)
        np.testing.assert_allclose(one, other, rtol=2e-4, atol=2e-5)


def reference(x, weight=1):
    return x * jax.lax.rsqrt(jnp.mean(x * x, -1, keepdims=True) + 1e-6) * weight


def loss(function):
    return lambda *arguments: jnp.sin(function(*arguments)).sum().real


def scanned(f):
    return lambda x, w: jax.lax.scan(lambda carry, row: (f(carry + row, w),) * 2, x[0], x)[1]


def sharded(f):
    mesh, rows = Mesh(jax.devices(), "rows"), PartitionSpec("rows")
    return jax.shard_map(f, mesh=mesh, in_specs=(rows, PartitionSpec()), out_specs=rows)


TRANSFORMS = {
    "eager": lambda f: f,
    "jit": jax.jit,
    "grad": lambda f: jax.grad(loss(f), (0, 1)),
    "jit of grad": lambda f: jax.jit(jax.grad(loss(f), 1)),
    "jacrev": jax.jacrev,
    "vmap": lambda f: jax.vmap(f, (1, None)),
    "vmap of the weight": lambda f: lambda x, w: jax.vmap(f, (None, 0))(x, w * x[0]),
    "vmap twice": lambda f: jax.vmap(jax.vmap(f, (0, None)), (0, None), 1),
    "per-sample gradients": lambda f: jax.vmap(jax.grad(loss(f), 1), (0, None)),
    "grad of vmap": lambda f: jax.grad(loss(jax.vmap(f, (0, None))), (0, 1)),
    "scan": scanned,
    "grad of scan": lambda f: jax.grad(loss(scanned(f)), (0, 1)),
    "checkpoint": lambda f: jax.grad(loss(jax.checkpoint(f))),
    "shard_map": sharded,
    "grad of shard_map": lambda f: jax.jit(jax.grad(loss(sharded(f)), (0, 1))),
}


@pytest.mark.parametrize("transform", TRANSFORMS.values(), ids=TRANSFORMS)
def test_a_transform_gives_what_it_does_for_jaxs_own_functions(fastnorm, transform):
    x, weight = sample(2, 3, 4), sample(4)
    assert_close(transform(fastnorm.rms_norm)(x, weight), transform(reference)(x, weight))


def test_gradients_for_different_arguments_do_not_disturb_each_other(fastnorm):
    x, weight = sample(7, 2), sample(2)
    for wanted in [(0, 1), 1, (0, 1), 0, 1]:
        found = (jax.grad(loss(f), wanted)(x, weight) for f in (fastnorm.rms_norm, reference))
        assert_close(*found)


def test_the_kernel_is_a_custom_call_and_no_callback(fastnorm):
    text = jax.jit(jax.grad(loss(fastnorm.rms_norm))).lower(sample(3)).as_text()
    assert (text.count("custom_call @fastnorm."), text.count("callback")) == (2, 0)


def test_shapes_and_errors_are_known_at_trace_time(fastnorm):
    x = jax.ShapeDtypeStruct((2, 3), "float32")
    assert jax.eval_shape(lambda x: fastnorm.pad(x, fastnorm.size(x, 0)), x).shape == (2, 7)
    assert type(jax.eval_shape(lambda x: fastnorm.minmax(x, 0), x)) is fastnorm.MinmaxResult
    with pytest.raises(ValueError, match=r"'weight': the shape must be \[n\], but is \[2, 3\]"):
        jax.eval_shape(fastnorm.rms_norm, x, x)
    with pytest.raises(ValueError, match="'x': the dtype int32 is not among"):
        fastnorm.rms_norm(jnp.arange(3))
    with pytest.raises(TypeError, match=r"'width' must be int, not jax\.Array"):
        jax.eval_shape(fastnorm.pad, x, 1)


def test_a_kernels_error_becomes_jaxs(roamer):
    x = jnp.array([jnp.nan])
    with pytest.raises(
        (ValueError, jax.errors.JaxRuntimeError), match=r"dot\(\): a product is NaN"
    ):
        jax.jit(roamer.dot)(x, x).block_until_ready()
    assert roamer.dot(jnp.ones(2), jnp.ones(2)) == 2


@pytest.mark.parametrize(
    ("a", "b", "axes"),
    [((5, 3), (3,), (0, None)), ((3, 5), (4, 2, 3), (1, None)), ((5, 2, 3), (3, 5), (0, 1))],
)
def test_vmap_is_one_call_where_shapes_allow_and_gradients_are_summed(roamer, a, b, axes):
    a, b = sample(*a), sample(*b)
    ours, theirs = (jax.vmap(f, axes) for f in (roamer.dot, lambda p, q: (p * q).sum(-1)))
    jax.effects_barrier(), roamer.calls()
    assert_close(ours(a, b), theirs(a, b))
    assert roamer.calls() == 1
    assert_close(*(jax.grad(loss(f), (0, 1))(a, b) for f in (ours, theirs)))


def test_every_sort_of_plain_value_reaches_the_kernel(roamer):
    x, knobs = jnp.ones(1), roamer.Knobs(gain=2.5, name="a\0é", steps=[1, 2], side="right")
    for arguments in [
        (3, "", [], None, "left", roamer.Knobs()),
        (3.0, '\0"é', (1, -7), True, roamer.Side.right, knobs),
        (True, "x", range(3), False, "left", knobs),
    ]:
        assert roamer.echo(x, *arguments).tolist() == roamer.echo(np.array(x), *arguments).tolist()
    knobs.gain = 4
    assert roamer.echo(x, *arguments)[6] == 4
    assert [roamer.times(x, each).item() for each in (2, 2.5, x * 3)] == [2, 2.5, 3]


def test_results_may_be_filled_absent_narrow_or_strided(roamer):
    x = jnp.arange(6.0)
    assert roamer.total([x, x[:2]]) == (17, None)
    assert_close(roamer.total([x, x[:2]], True).count, jnp.int32(8))
    counts = jax.vmap(lambda row: roamer.tally(row, 3))(jnp.array([[0, 2, 2], [1, 1, 1]]))
    assert_close(counts, jnp.array([[1, 0, 2], [0, 3, 0]]))
    assert_close(roamer.by_columns(x.reshape(2, 3)), x.reshape(2, 3))
    gradients = jax.grad(lambda both: 2 * roamer.total(both, True).sum)([x, x[:2]])
    assert_close(gradients, [x * 0 + 2, x[:2] * 0 + 2])


def test_several_results_and_second_derivatives(fastnorm):
    def ours(x):
        return (fastnorm.pad(x, 1, "edge") ** 3).sum()

    x = sample(3, 4)
    assert_close(
        *(jax.grad(loss(f))(x) for f in (lambda x: fastnorm.minmax(x, 1).max, lambda x: x.max(1)))
    )
    second = (
        jax.jacrev(jax.grad(f))(x[0]) for f in (ours, lambda x: (jnp.pad(x, 1, "edge") ** 3).sum())
    )
    assert_close(*second)


def test_complex_gradients_follow_jaxs_convention(roamer):
    jax.config.update("jax_enable_x64", True)
    try:
        a, b = sample(3, dtype="float64") * (1 + 2j), sample(1, dtype="float64")
        for other in (b, b * 1j):
            assert_close(
                *(jax.grad(loss(f), (0, 1))(a, other) for f in (roamer.times, jnp.multiply))
            )
        assert roamer.tally(jnp.zeros(1, "int32"), 1).dtype == "int64"
    finally:
        jax.config.update("jax_enable_x64", False)


def test_a_gradient_is_never_dropped(fastnorm, roamer):
    x = sample(2, 2)
    with pytest.raises(ValueError, match=r"'x' requires grad, .* jax\.lax\.stop_gradient"):
        jax.grad(loss(roamer.by_columns))(x)
    stopped = jax.grad(lambda x: (roamer.by_columns(jax.lax.stop_gradient(x)) * x).sum())
    assert_close(stopped(x), x)
    with pytest.raises(TypeError, match="forward-mode"):
        jax.jacfwd(fastnorm.rms_norm)(x)


def test_what_jax_cannot_do_is_refused_with_the_reason(fastnorm, roamer):
    x, index = jnp.ones(2), jnp.arange(2)
    for call, error, reason in [
        (lambda: fastnorm.scale_(x, 2), TypeError, "writes to an array, and these cannot change"),
        (lambda: roamer.dot(x, x, out=x[0]), TypeError, "writes to an array that it is given"),
        (lambda: roamer.tally(index, 2, out=index), TypeError, "writes to an array that it is"),
        (lambda: roamer.positives(x), TypeError, "the size of a result depends on the values"),
        (lambda: roamer.tally(index), ValueError, "the size of a result depends on the values"),
        (lambda: jax.jit(roamer.first)(x), ValueError, "this jax.Array does not have yet"),
        (lambda: roamer.dot(x, np.ones(2)), TypeError, "must be of one kind"),
    ]:
        with pytest.raises(error, match=reason):
            call()
    assert roamer.first(x * 3) == 3
