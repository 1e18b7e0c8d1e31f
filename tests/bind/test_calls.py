import inspect
import pickle
import pydoc
import re
import sys

import numpy as np
import pytest
import torch

import opsmith


def test_the_narrowest_overload_runs_whatever_the_declared_order(owner):
    given = [1, True, np.int8(1), 1.0, np.float32(1), 1j, np.True_, [1], "a"]
    expected = ["int"] * 3 + ["float"] * 2 + ["Scalar"] * 2 + ["int[]", "str"]
    assert [owner.which(x) for x in given] == expected
    assert owner.which(1, 2) == "int[]"


def test_a_bad_value_counts_only_in_the_overload_that_matches(owner):
    assert owner.late(2**70, "a") == "float"
    with pytest.raises(ValueError, match="'a' does not fit"):
        owner.late(2**70, 1)


def test_parameters_are_passed_as_the_schema_says(owner):
    assert owner.passing(1) == (1, 2, 3)
    assert owner.passing(1, 5, class_=6) == owner.passing(1, class_=6, from_=5) == (1, 5, 6)
    assert owner.passing(1, **{"".join(["from", "_"]): 9}) == (1, 9, 3)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("passing()", "missing the argument 'a', which must be int"),
        ("passing(a=1)", "got an unexpected keyword argument 'a'"),
        ("passing(1, 2, 3)", "takes at most 2 positional arguments, but got 3"),
        ("passing(1, 2, from_=2)", "got two values for the argument 'from_'"),
        ("passing(1, **{'\\ud800': 2})", "got an unexpected keyword argument '\\ud800'"),
        ("passing(1, class_=None)", "argument 'class_' must be int, not None"),
        (
            "echo_grid([[1], ['a']])",
            "argument 'x' must be Sequence[Sequence[int]], not list that holds str",
        ),
        ("late(1, None)", "argument 'b' must be int or str, not None"),
        (
            "echo_int(Tensor([1]))",
            "argument 'x' must be int, not owner.Tensor; "
            "write int(t) for the value of a tensor with one element",
        ),
    ],
)
def test_the_first_line_of_an_error_names_the_cause(owner, call, message):
    with pytest.raises(TypeError) as error:
        eval(call, dict(vars(owner)))
    assert str(error.value).split("\n")[0] == f"{call.split('(')[0]}(): {message}"


def test_an_error_names_each_type_once(fastnorm):
    with pytest.raises(TypeError, match=r"'dim' must be int or None, not list\n"):
        opsmith.ones(1).size([0])
    with pytest.raises(TypeError) as caught:
        opsmith.ones(1).var(dim="0")
    types = re.split(r" or | \| ", re.search("must be (.*), not str", str(caught.value))[1])
    assert sorted(types) == ["None", "Sequence[int]", "int"]
    with pytest.raises(TypeError) as caught:
        fastnorm.rms_norm(np.ones(1), torch.ones(1))
    assert str(caught.value) == (
        "rms_norm(): argument 'weight' is torch.Tensor, but an earlier array is numpy.ndarray; "
        "the arrays of one call must be of one kind"
    )
    with pytest.raises(TypeError, match=r"not torch.Tensor \(a Tensor here is opsmith.Tensor\)"):
        opsmith.exp(torch.ones(1))


def test_choices_become_enumerators_and_stay_strings_in_yaml(owner):
    assert [owner.answer(x) for x in (None, "no", "on", "1.0", "two words")] == [-1, 0, 1, 2, 42]
    with pytest.raises(ValueError, match=r"must be Literal\['no', .*, not 'yes'"):
        owner.answer("yes")


def test_a_fixed_bool_selects_an_overload_with_its_own_result(owner):
    t = owner.Tensor([[1, 2]])
    assert (t.find(), t.find(as_tuple=False), owner.find(t, as_tuple=True)) == (2, 2, (1, 2))
    with pytest.raises(TypeError, match="'as_tuple' must be Literal"):
        t.find(as_tuple=np.True_)


@pytest.mark.parametrize(
    ("fault", "error", "message"),
    [
        ("value", ValueError, "got 3, 0.5, int8 and [1, 2]"),
        ("index", IndexError, "too far"),
        ("runtime", RuntimeError, "broken \ufffd"),
        ("standard", IndexError, "from the library"),
        ("memory", MemoryError, "out of memory"),
        ("unknown", RuntimeError, "the kernel threw something that is no std::exception"),
        ("threads", ValueError, "in a thread"),
    ],
)
def test_what_a_kernel_throws_becomes_a_python_error(owner, fault, error, message):
    with pytest.raises(error) as raised:
        owner.fail(fault)
    assert str(raised.value) == f"fail(): {message}"


def test_a_deprecated_operator_warns_at_its_caller(owner):
    with pytest.warns(
        DeprecationWarning, match='^old is deprecated: Use "new" at 100%s.$'
    ) as caught:
        assert owner.old() is None
    assert caught[0].filename == __file__


def test_operators_have_plain_reflected_and_in_place_forms(owner):
    t = same = owner.Tensor([1.0, 4.0])
    assert [(t - 1).tolist(), (10 - t).tolist(), (-t).tolist()] == [[0, 3], [9, 6], [-1, -4]]
    t -= t
    assert t is same
    assert t.tolist() == [0, 0]


def test_a_declared_in_place_operator_comes_before_the_derived_one(owner):
    t = 2 * owner.Tensor([1.0])
    t *= True
    t *= 5
    assert t.tolist() == [-10]


def test_an_operator_leaves_other_types_to_python(owner):
    class Other:
        def __rsub__(self, other):
            return "theirs"

    t = owner.Tensor([1.0, 2.0])
    assert t - Other() == "theirs"
    assert t.__sub__("a") is NotImplemented
    assert (t == owner.Tensor([1.0, 0.0])).tolist() == [True, False]
    assert (t == "a") is False
    assert t in {t}
    with pytest.raises(TypeError, match=r"not numpy\.ndarray"):
        t - np.ones(2)


def test_a_dtype_argument_or_out_chooses_the_kernel(owner):
    out = owner.Tensor([9, 9], dtype=owner.int32)
    assert repr(owner.count(2)) == "tensor([0., 1.])"
    assert owner.count(2, dtype=owner.int32).dtype is owner.int32
    assert owner.count(2, out=out) is out
    assert out.tolist() == [0, 1]
    with pytest.raises(ValueError, match="int8 is not among the operator's: int32, float32"):
        owner.count(2, dtype=owner.int8)


def test_functions_can_be_inspected_and_pickled(owner):
    assert str(inspect.signature(owner.passing)) == "(a, /, from_=2, *, class_=3)"
    assert str(inspect.signature(owner.Tensor)) == "(data, *, dtype=None)"
    assert inspect.signature(owner.defaults).parameters["type"].default is ...
    assert "from_: Any." in pydoc.render_doc(owner.passing)
    assert owner.linalg.rank(owner.Tensor([[1]])) == 2
    assert pickle.loads(pickle.dumps(owner.linalg.rank)) is owner.linalg.rank


def test_named_results_are_named_tuples(owner):
    result = owner.draw(owner.Generator())
    assert result._asdict() == {"seed": 0, "count": 0}
    assert type(pickle.loads(pickle.dumps(result))) is owner.DrawResult


def test_calls_keep_no_reference_to_their_arguments(owner):
    t, big = owner.Tensor([1.0]), 10**15
    items = [t, None, big]
    before = [sys.getrefcount(x) for x in (t, big, items)]
    for _ in range(100):
        owner.echo_tensors(items[:2]), owner.echo_ints([big]), t - t, t.__isub__(1)
        with pytest.raises(TypeError, match="list that holds int"):
            owner.echo_tensors(items)
    assert [sys.getrefcount(x) for x in (t, big, items)] == before
