"""What a native call allows, a traced one allows too."""

import importlib

import pytest
import torch

from support import LIBRARIES, build_and_import

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::FutureWarning")

DECLARATIONS = """
arrays: [torch]
args: {x: ., other: ., rows: ., more: ., dtype: ., side: ., is_square: ., size: ., like: .,
  device: .}
ops:
  - func: ones(Tensor x, TensorOrScalar other) -> (Tensor, Tensor, Tensor)
    result:
      - like(other, dtype=int32)
      - reduce(other, None, True, dtype=int32)
      - {shape: "[*other.shape, other.ndim + 2, other.numel()]", dtype: int32}
    doc: Give ones.
  - func: twos(Tensor x) -> Tensor
    variants: function, out
    dtypes: [bool, int32, float32]
    result: like(x, dtype=promote(x))
    doc: Give twos.
  - func: zeros(Tensor x, /, int rows=1, *, int[2] more=2, ScalarType dtype=int32) -> Tensor
    result: {shape: "[rows, *more]", dtype: dtype}
    doc: Give zeros.
  - func: zeros.square(Tensor x, int side, bool is_square) -> Tensor
    result: {shape: "[side, side]", dtype: int32}
    doc: Give zeros.
  - func: filled(int[] size, *, Tensor like) -> Tensor
    result: {shape: "[*size]", dtype: int32}
    doc: Give ones.
  - func: placed(Tensor x, Size size, Device? device=None) -> Tensor
    result: {shape: "[*size]", dtype: int32}
    doc: Give ones.
"""
KERNELS = """
#include "kernels.h"

namespace lowered {

using opsmith::Tensor, opsmith::View;

void ones(const Tensor&, const Tensor&, View<int> a, View<int> b, View<int> c) {
  for (const View<int>& each : {a, b, c}) opsmith::elementwise([] { return 1; }, each);
}

template <class T>
void twos(const Tensor&, View<T> result) {
  opsmith::elementwise([] { return static_cast<T>(2); }, result);
}
OPSMITH_INSTANTIATE(twos);

void zeros(const Tensor&, std::int64_t, std::span<const std::int64_t>, opsmith::DType,
           const Tensor& result) {
  if (result.dtype() == opsmith::DType::Int32) {
    opsmith::elementwise([] { return 0; }, result.view<int>());
  } else {
    opsmith::elementwise([] { return 0.0; }, result.view<double>());
  }
}

void zeros_square(const Tensor&, std::int64_t, bool, View<int> result) {
  opsmith::elementwise([] { return 0; }, result);
}

void filled(std::span<const std::int64_t>, const Tensor&, View<int> result) {
  opsmith::elementwise([] { return 1; }, result);
}

void placed(const Tensor&, const opsmith::Shape&, std::optional<opsmith::Device>,
            View<int> result) {
  opsmith::elementwise([] { return 1; }, result);
}

}  // namespace lowered
"""


@pytest.fixture(scope="module")
def lowered():
    folder = LIBRARIES / "lowered-sources"
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "ops.yaml").write_text(DECLARATIONS)
    (folder / "kernels.cpp").write_text(KERNELS)
    package = build_and_import("lowered", folder / "ops.yaml", folder / "kernels.cpp")
    importlib.import_module("lowered.torch")
    return package


def compiled(function):
    torch.compiler.reset()
    return torch.compile(function, backend="aot_eager", fullgraph=True)


@pytest.mark.parametrize(
    ("other", "shapes"),
    [(0.5, [(), (), (2, 1)]), (torch.ones(3), [(3,), (1,), (3, 3, 3)])],
)
def test_a_number_in_place_of_a_tensor_has_no_dimensions(lowered, other, shapes):
    results = compiled(lambda x: lowered.ones(x, other))(torch.ones(4))
    torch.testing.assert_close(results, [torch.ones(s, dtype=torch.int32) for s in shapes])


@pytest.mark.parametrize("source", [torch.bool, torch.int32, torch.float32])
@pytest.mark.parametrize("target", [torch.bool, torch.int64, torch.float64, torch.complex64])
def test_out_takes_the_dtypes_that_torch_casts_to(lowered, source, target):
    x, out = torch.ones(3, dtype=source), torch.zeros(3, dtype=target)
    function = compiled(lambda x, out: lowered.twos(x, out=out))
    if torch.can_cast(source, target):
        function(x, out)
        torch.testing.assert_close(out, torch.full((3,), 2).to(source).to(target))
    else:
        with pytest.raises(torch._dynamo.exc.TorchDynamoException):
            function(x, out)


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        ("m.zeros(x)", torch.zeros(1, 2, 2, dtype=torch.int32)),
        ("m.zeros(x, 3, more=range(4, 6))", torch.zeros(3, 4, 5, dtype=torch.int32)),
        ("m.zeros(x, dtype=m.float64, more=4, rows=2)", torch.zeros(2, 4, 4, dtype=torch.float64)),
        ("m.zeros(x, 3, True)", torch.zeros(3, 3, dtype=torch.int32)),
        ("m.zeros(is_square=True, x=x, side=2) + m.zeros(x)", torch.zeros(1, 2, 2).int()),
        ("m.filled(2, 3, like=x) + m.filled([3], like=x)", torch.full((2, 3), 2).int()),
    ],
)
def test_arguments_bind_as_in_a_native_call(lowered, call, expected):
    function = eval(f"lambda x: {call}", {"m": lowered})
    results = [each(torch.ones(3)) for each in (function, compiled(function))]
    torch.testing.assert_close(results, [expected, expected])


@pytest.mark.parametrize(
    "call", ["m.zeros(x=x)", "m.zeros(x, 1, rows=1)", "m.zeros(x, 1, 2, 3)", "m.filled(like=x)"]
)
def test_arguments_that_a_native_call_refuses_are_not_traced(lowered, call):
    function = eval(f"lambda x: {call}", {"m": lowered})
    with pytest.raises(TypeError):
        function(torch.ones(3))
    with pytest.raises(torch._dynamo.exc.Unsupported, match="match no overload"):
        compiled(function)(torch.ones(3))


def test_a_size_and_a_device_reach_the_rule(lowered):
    size = lowered.Size([2, 3])
    result = compiled(lambda x: lowered.placed(x, size, "cpu"))(torch.ones(1))
    torch.testing.assert_close(result, torch.ones(2, 3, dtype=torch.int32))
    meta = torch.ops.lowered.placed(torch.ones(1, device="meta"), [4, 5], torch.device("meta"))
    assert (meta.shape, meta.device.type) == ((4, 5), "meta")
