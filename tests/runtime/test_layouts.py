import itertools

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

import opsmith
from peers import ALL, agree, evaluate, seeded, shapes, tensors

formats = st.sampled_from(
    [torch.contiguous_format, torch.channels_last, torch.channels_last_3d, torch.preserve_format]
)


@st.composite
def images(draw):
    tensor = draw(tensors("float32", draw(shapes(3, 5, empty=False))))
    format_ = {4: torch.channels_last, 5: torch.channels_last_3d}.get(tensor.ndim)
    return tensor.contiguous(memory_format=format_) if format_ and draw(st.booleans()) else tensor


@seeded
@given(images(), formats)
def test_formats_agree_with_torch(tensor, format_):
    keywords = {"keywords": {"memory_format": format_}, "may_refuse": True, "exact": True}
    agree(lambda _, t, **k: t.is_contiguous(**k), tensor, **keywords)
    agree(lambda _, t, **k: t.contiguous(**k), tensor, **keywords)
    agree(lambda m, t, **k: t.to(m.float64, **k), tensor, **keywords)
    agree("clone", tensor, **keywords)
    agree("ones_like", tensor, **keywords)
    agree(lambda _, t: t.dim_order(), tensor)


@seeded
@given(tensors(), st.sampled_from(ALL))
def test_conversions_agree_with_torch(tensor, dtype):
    # What does not fit in an integer differs between processors.
    tensor = tensor if "float" in dtype or "complex" in dtype else tensor.nan_to_num(0, 0, 0)
    agree(lambda _, t, d: t.to(d), tensor, getattr(torch, dtype), exact=True)


@pytest.mark.parametrize(
    "call",
    [
        "empty_like(t)",
        "zeros_like(t)",
        "ones_like(t)",
        "full_like(t, 2)",
        "rand_like(t)",
        "randn_like(t)",
        "randint_like(t, 5)",
    ],
)
def test_a_like_keeps_any_permutation_also_with_gaps(call):
    for order in itertools.permutations(range(4)):
        sparse = opsmith.empty_permuted((4, 6, 8, 10), order)[::2, 1:, ::-2, ::3]
        result = evaluate(call, t=sparse)
        assert result.dim_order(ambiguity_check=True) == order
        assert result.permute(order).is_contiguous()
        assert result.stride() == torch.empty_permuted(result.shape, order).stride()


def test_an_ambiguous_order_is_refused_unless_one_format_settles_it():
    t = opsmith.empty(1, 2, 3, 4, memory_format=opsmith.channels_last)
    both = [opsmith.contiguous_format, opsmith.channels_last]
    assert t.dim_order(ambiguity_check=both) == (0, 2, 3, 1)
    for tensor, check in [
        (t, True),
        (t, both[:1]),
        (t[:, :1].clone(), both),
        (t[0, 0, 0].expand(2, 4), True),
    ]:
        with pytest.raises(ValueError, match="ambiguous"):
            tensor.dim_order(ambiguity_check=check)


def test_what_needs_no_copy_is_the_same_object():
    t = opsmith.ones(2, 3)
    assert all(same is t for same in (t.contiguous(), t.to(t), t.to("cpu"), t.conj(), +t, t.real))
    assert t.to(t.dtype, copy=True).data_ptr() != t.data_ptr()


@pytest.mark.parametrize("threads", [1, 2, 3])
def test_loops_beyond_the_cache_agree_with_torch_in_both_directions(threads):
    theirs = torch.randint(100, (1301, 1409), generator=torch.Generator().manual_seed(0)).float()
    ours, before = opsmith.tensor(theirs.numpy()), opsmith.get_num_threads()
    opsmith.set_num_threads(threads)
    try:
        for text in ("t.add_(t[0].clone())", "t.T.contiguous()", "t.sum(0)", "t.argmax(1)"):
            # Each loop over so much memory goes the other way.
            for _ in range(2):
                found = torch.from_dlpack(eval(text, {"t": ours}))
                assert torch.equal(found, eval(text, {"t": theirs}))
    finally:
        opsmith.set_num_threads(before)
