"""torch gives the expected values. SEGMENTS_DEVICE=cuda runs these on a GPU."""

import os

import pytest
import segments
import torch

DEVICE = os.environ.get("SEGMENTS_DEVICE", "cpu")


@pytest.fixture(autouse=True)
def _seeded():
    torch.manual_seed(0)


@pytest.mark.parametrize(
    "dtype", [torch.float16, torch.bfloat16, torch.float32, torch.float64, torch.int32], ids=str
)
@pytest.mark.parametrize("shape", [(40,), (6, 30), (3, 200, 90)], ids=str)
def test_maxima_and_their_first_positions(dtype, shape):
    src = torch.randint(-9, 9, shape[::-1], device=DEVICE).permute(*range(len(shape))[::-1])
    for dim in range(len(shape)):
        along = torch.arange(shape[dim], device=DEVICE).view(-1, *[1] * (len(shape) - dim - 1))
        full = torch.randint(0, 12, shape, device=DEVICE)
        line = torch.randint(0, 12, along.shape, device=DEVICE)
        for index, spread in [(full, full), (line.flatten(), line.expand(shape))]:
            sizes = (*shape[:dim], int(index.max()) + 1, *shape[dim + 1 :])
            expected = src.new_zeros(sizes).scatter_reduce(
                dim, spread, src, "amax", include_self=False
            )
            found = torch.where(expected.gather(dim, spread) == src, along, shape[dim])
            first = src.new_full(sizes, shape[dim]).scatter_reduce(dim, spread, found, "amin")

            results = segments.scatter_max(src.to(dtype), index, dim)

            torch.testing.assert_close(results, (expected.to(dtype), first))


def test_out_is_raised_in_place():
    src, index = torch.randn(50, device=DEVICE), torch.randint(0, 9, (50,), device=DEVICE)
    out = torch.full((12,), 1.0, device=DEVICE)
    expected = out.scatter_reduce(0, index, src, "amax")
    assert segments.scatter_max(src, index, out=out)[0] is out
    torch.testing.assert_close(out, expected)


def test_an_index_must_be_in_range():
    src = torch.ones(1, device=DEVICE)
    assert segments.scatter_max(src, src.long(), dim_size=3)[0].tolist() == [0, 1, 0]
    assert segments.scatter_max(src[:0], src[:0].long())[0].shape == (0,)
    for index in (-1, 3):
        with pytest.raises(IndexError, match=f"the index {index} is out of range"):
            segments.scatter_max(src, src.long() * index, dim_size=3)


def test_gradients_agree_with_differences():
    index = torch.tensor([0, 3, 3, 0, 0], device=DEVICE)
    options = {"dtype": torch.float64, "device": DEVICE, "requires_grad": True}
    src, start = torch.randn(5, 2, **options), torch.randn(4, 2, **options)
    assert torch.autograd.gradcheck(lambda x: segments.scatter_max(x, index, 0)[0], (src,))
    assert torch.autograd.gradcheck(
        lambda x, out: segments.scatter_max(x, index, 0, out.clone())[0], (src, start)
    )


@pytest.mark.parametrize("count", [0, 1, 64, 300])
def test_nms_keeps_what_a_plain_loop_keeps(count):
    low = torch.rand(count, 2, dtype=torch.float64, device=DEVICE)
    high, scores = low + torch.rand_like(low) / 3, torch.rand_like(low[:, 0]).round(decimals=1)
    sides = torch.minimum(high[:, None], high) - torch.maximum(low[:, None], low)
    shared, areas = sides.clamp(min=0).prod(-1), (high - low).prod(-1)
    overlaps = (shared / (areas[:, None] + areas - shared) > 0.2).cpu()
    expected = []
    for box in scores.argsort(descending=True, stable=True).tolist():
        if not overlaps[box, expected].any():
            expected.append(box)

    assert segments.nms(torch.cat([low, high], 1), scores, 0.2).tolist() == expected
