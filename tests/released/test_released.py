"""What earlier releases promised. `tools/freeze.py` writes the folders, which are never edited."""

import json
import pickle
import re
import runpy
from pathlib import Path

import pytest

import opsmith
import support

HERE = Path(__file__).parent
every_release = pytest.mark.parametrize(
    "release", sorted(HERE.glob("[0-9]*")), ids=lambda p: p.name
)
SPARSE = ("bsc", "bsr", "coo", "csc", "csr")


def only_for(method, *layouts):
    others = "".join(f"`sparse_{name}`, " for name in SPARSE if name not in layouts)
    return f"Tensor.{method}: no longer takes {others}`strided`"


# What `diff` must take for a break, though every call that was right means what it did.
CORRECTIONS = {
    "0.1.0": {
        # The kernels refused what these declarations now do.
        *(f"Tensor.{name}: `self` takes fewer shapes" for name in ("tril", "tril_")),
        *(f"Tensor.{name}: `self` takes fewer shapes" for name in ("triu", "triu_")),
        *(f"{name}: `input` takes fewer shapes" for name in ("tril", "triu")),
        *(f"Tensor.{name}: no longer runs on `cuda`" for name in ("coalesce", "to_sparse")),
        *(f"Tensor.to_sparse_{name}: no longer runs on `cuda`" for name in SPARSE),
        *(
            f"Tensor.{name}: no longer takes `strided`"
            for name in ("coalesce", "is_coalesced", "nnz", "values")
        ),
        "Tensor.stride: no longer takes sparse tensors",
        only_for("indices", "coo"),
        only_for("crow_indices", "csr", "bsr"),
        only_for("col_indices", "csr", "bsr"),
        only_for("ccol_indices", "csc", "bsc"),
        only_for("row_indices", "csc", "bsc"),
        # None does what False did, and False no longer gives a result that requires grad.
        "asarray: the default of `requires_grad` is `None` instead of `False`",
    },
}


@every_release
def test_the_runtimes_declarations_have_no_break(release):
    result = support.opsmith("diff", release / "runtime.yaml", support.ROOT)
    breaks = result.output.partition("Breaking changes")[2].partition("\n\n")[0]
    found = set(re.findall(r"^  (?:opsmith\.)?(\S.*)", breaks, re.MULTILINE))
    assert (found, result.exit_code) == (CORRECTIONS.get(release.name, set()), bool(found))


@every_release
def test_other_names_and_flags_stay_and_gain_only_optional_parameters(release):
    now = runpy.run_path(support.ROOT / "tools/freeze.py")["hand_written"]()
    then = json.loads((release / "names.json").read_text())
    assert then.keys() <= now.keys()
    for name, parameters in then.items():
        assert now[name][: len(parameters)] == parameters, name
        assert all("=" in added for added in now[name][len(parameters) :]), name


@every_release
@pytest.mark.parametrize("layout", ["strided", *(f"sparse_{name}" for name in SPARSE)])
def test_a_pickle_opens_whole(release, layout):
    tensor = pickle.loads((release / f"{layout}.pickle").read_bytes())
    assert (tensor.layout.name, tensor.dtype) == (layout, opsmith.float32)
    assert tensor.to_dense().tolist() == [[0, 2, 0, 0], [3, 0, 0, 4]]
    if layout == "strided":
        assert (tensor.stride(), tensor.requires_grad, tensor.grad[1, 3].item()) == (
            (1, 2),
            True,
            8,
        )


@every_release
def test_pickles_of_the_small_classes_open(release):
    *values, generator = pickle.loads((release / "values.pickle").read_bytes())
    constants = [opsmith.bfloat16, opsmith.sparse_csr, opsmith.channels_last]
    assert values == [*constants, (2, 3), opsmith.device("cuda", 1)]
    assert (type(values[3]), generator.initial_seed()) == (opsmith.Size, 7)


def test_a_context_manager_that_the_first_release_pickled_works():
    mode = pickle.loads(
        b"\x80\x02copsmith._modes\nno_grad\nq\x00)\x81q\x01}q\x02X\x08\x00\x00\x00_earlierq\x03"
        b"copsmith._earlier\nEarlier\nq\x04)\x81q\x05sb."
    )
    with mode:
        assert not opsmith.is_grad_enabled()
    assert opsmith.is_grad_enabled()
