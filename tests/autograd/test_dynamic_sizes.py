"""Patterns and sizes that depend on data, under torch's compiler and export."""

from importlib import import_module

import pytest
import torch
from torch._dynamo.testing import CompileCounterWithBackend

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::FutureWarning")


@pytest.fixture(autouse=True)
def _registered(shaper, segments):
    import_module("shaper.torch"), import_module("segments.torch")
    torch.compiler.reset()
    with torch._dynamo.config.patch(capture_dynamic_output_shape_ops=True):
        yield


def doubles(*shape, **options):
    generator = torch.Generator().manual_seed(0)
    return torch.rand(shape, dtype=torch.float64, generator=generator, **options)


def boxes(count):
    corners = doubles(count, 2)
    return torch.cat([corners, corners + 0.3], 1), doubles(count)


def test_meta_tensors_are_checked_and_described():
    a, b = torch.ones(5, 1, 2, 3, device="meta"), torch.ones(7, 4, 3, device="meta")
    assert torch.ops.shaper.distances(a, b).shape == (5, 7, 2, 4)
    with pytest.raises(ValueError, match=r"'b'.*\[\.\.\., n, 3\]"):
        torch.ops.shaper.distances(a, b.mT)
    assert torch.ops.shaper.count(a.long(), 0, 9).shape == (9, 1, 2, 3)
    with pytest.raises(RuntimeError, match="count"):
        torch.ops.shaper.count(a.long())


def test_one_graph_serves_every_size_of_a_pattern(shaper):
    counter = CompileCounterWithBackend("aot_eager")
    compiled = torch.compile(shaper.distances, backend=counter, dynamic=True, fullgraph=True)
    for size in range(8, 20):
        a, b = doubles(size + 20, size, 3), doubles(size + 40, 3)
        torch.testing.assert_close(compiled(a, b), shaper.distances(a, b))
    assert counter.frame_count == 1
    with pytest.raises(Exception, match=r"\[\.\.\., n, 3\]"):
        compiled(a, doubles(50, 4))


def test_one_graph_serves_every_size_that_depends_on_data(segments):
    def best(corners, scores):
        kept = segments.nms(corners, scores, 0.1)
        return segments.nms(corners[kept], scores[kept], 0.0) + 1

    counter = CompileCounterWithBackend("aot_eager")
    compiled = torch.compile(best, backend=counter, dynamic=True, fullgraph=True)
    for count in (9, 30, 100):
        torch.testing.assert_close(compiled(*boxes(count)), best(*boxes(count)))
    assert counter.frame_count == 1


def test_without_the_setting_a_dynamic_size_breaks_the_graph(shaper):
    with torch._dynamo.config.patch(capture_dynamic_output_shape_ops=False):
        compiled = torch.compile(lambda x: shaper.count(x + 1) * 2, backend="aot_eager")
        assert compiled(torch.tensor([1, 1])).tolist() == [0, 0, 4]


def test_a_dynamic_size_is_exported(segments):
    class Model(torch.nn.Module):
        def forward(self, corners, scores):
            return corners[segments.nms(corners, scores, 0.1)]

    shapes = ({0: (count := torch.export.Dim("count"))}, {0: count})
    program = torch.export.export(Model(), boxes(9), dynamic_shapes=shapes)
    torch.testing.assert_close(program.module()(*boxes(50)), Model()(*boxes(50)))


@pytest.mark.parametrize("size", [None, 4])
@pytest.mark.parametrize("has_out", [False, True])
def test_a_compiled_gradient_passes_dynamic_sizes_and_accumulators(segments, size, has_out):
    index = torch.tensor([0, 2, 2, 0, 0])

    def loss(src, start):
        out = start * 1 if has_out else None
        maxima, _ = segments.scatter_max(src, index, 0, out, size)
        return (maxima**2).sum() + (out if has_out else start).sum()

    leaves = doubles(5, 3, requires_grad=True), doubles(4, 3, requires_grad=True)
    compiled = torch.compile(loss, backend="aot_eager", fullgraph=True)
    torch.testing.assert_close(*(torch.autograd.grad(f(*leaves), leaves) for f in (compiled, loss)))


def test_torchs_own_checks_pass():
    x, ids = doubles(3, requires_grad=True), torch.tensor([[0, 3], [1, 1]])
    for op, args in [
        (torch.ops.shaper.distances, (doubles(2, 4, 3, requires_grad=True), doubles(5, 3))),
        (torch.ops.shaper.count, (ids,)),
        (torch.ops.shaper.count, (ids, 0, 6)),
        (torch.ops.shaper.optionals, (x, None)),
        (torch.ops.shaper.optionals, (x, doubles(2), True)),
        (torch.ops.shaper.accumulate, (x,)),
        (torch.ops.segments.nms, (*boxes(9), 0.1)),
    ]:
        assert set(torch.library.opcheck(op.default, args).values()) == {"SUCCESS"}
