import pickle
import threading

import pytest

import opsmith
from peers import evaluate
from support import ROOT, run_tests


@pytest.mark.long
def test_on_meta_the_dense_suite_gets_torchs_shapes_dtypes_and_strides():
    outcomes = run_tests(
        "-m", "hypothesis", ROOT / "tests/runtime", env={"OPSMITH_TEST_DEVICE": "meta"}
    )
    assert len(outcomes) > 140
    assert [name for name, outcome in outcomes.items() if outcome != "PASSED"] == []


def test_nothing_is_allocated():
    t = opsmith.randn(2**10, 2**20, 2**10, device="meta")
    result = (t.softmax(0) @ t[0].T).add_(1).sort().indices[..., [0, 2]].contiguous()
    assert (
        repr(result)
        == f"tensor(..., device='meta', size=[{2**10}, {2**20}, 2], dtype=opsmith.int64)"
    )
    assert pickle.loads(pickle.dumps(t.T)).stride() == t.T.stride()
    assert opsmith.ones_like(t[:1, :1, :2], device="cpu").tolist() == [[[1, 1]]]


def without_data():
    with opsmith.fake_mode():
        return [opsmith.ones(2), opsmith.ones(2, device="cuda:3"), opsmith.ones(2, device="meta")]


@pytest.mark.parametrize(
    "source",
    [
        "t.tolist()",
        "t[0].item()",
        "not t[0]",
        "t.numpy(force=True)",
        "t.nonzero()",
        "t[t > 0]",
        "where(t)",
        "t.equal(t)",
        "1 in t",
        "ones(2).copy_(t)",
        "tensor([t, t])",
        "ones(2)[: t[0].to(int64)]",
        "np.asarray(t)",
    ],
)
def test_reading_a_value_is_an_error(source):
    for t in without_data():
        with pytest.raises(ValueError, match="values"):
            evaluate(source, t=t)


def test_nothing_exports_a_tensor_without_data(fastnorm):
    for t in without_data():
        for export in (memoryview, opsmith.Tensor.__dlpack__, fastnorm.rms_norm):
            with pytest.raises(BufferError, match="no data"):
                export(t)


def test_fake_tensors_claim_any_device_and_stay_fake():
    real = opsmith.ones(2, 3)
    with opsmith.fake_mode():
        made = [
            opsmith.tensor([1.0], device="cuda"),
            real.cuda(1).sin(),
            real + 1,
            opsmith.Tensor(3),
            opsmith.tensor(real),
        ]
        with pytest.raises(ValueError, match="cuda:0, but 'other' is on cuda:1"):
            made[0] + made[1]
    made += [made[1].cpu(), made[2] * real, made[0].new_ones(2), made[0].new_tensor([1])]
    assert all(t.is_fake for t in made)
    assert [str(t.device) for t in made] == ["cuda:0", "cuda:1", *["cpu"] * 5, "cuda:0", "cuda:0"]
    assert not (real + 1).is_fake
    with pytest.raises(ValueError, match="is real"):
        real += made[2]
    assert real.sum().item() == 6


def test_the_mode_and_its_flag_belong_to_one_thread_and_are_restored():
    seen = []
    look = lambda: seen.append((opsmith.ones(1).is_fake, opsmith.only_lift_cpu_tensors()))  # noqa: E731
    with opsmith.fake_mode():
        with opsmith.fake_mode():
            other = threading.Thread(target=look)
            other.start()
            other.join()
        look()
    look()
    assert seen == [(False, False), (True, not opsmith.cuda.is_available()), (False, False)]
    t = opsmith.ones(1)
    assert opsmith.lift_fresh(t) is t


def test_an_assignment_through_a_mask_needs_no_values():
    t = opsmith.ones(3, device="meta")
    t[t > 0] = 1
    assert (t.shape, t.is_meta) == ((3,), True)
