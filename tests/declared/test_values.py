"""Enums, structs and constants."""

import copy
import enum
import inspect
import math
import pickle
import sys
from importlib import import_module

import numpy as np
import pytest
import torch

from support import LIBRARIES, run


def test_an_enum_is_pythons_and_takes_a_member_or_its_word(keeper):
    metric = keeper.Metric
    assert issubclass(metric, enum.Enum)
    assert [(each.name, each.value) for each in metric][1:] == [
        ("manhattan", "manhattan"),
        ("None_", "None"),
        ("name_", "name"),
    ]
    assert keeper.following(metric.euclidean) is keeper.following("euclidean") is metric.manhattan
    assert keeper.following() is metric.None_
    assert pickle.loads(pickle.dumps(keeper.shapes.Side.left)) is keeper.shapes.Side.left


def test_what_is_no_member_is_refused(keeper):
    with pytest.raises(ValueError, match=r"must be Metric \| Literal\['euclidean', .*not 'x'"):
        keeper.following("x")
    for value in (0, None, keeper.shapes.Side.left):
        with pytest.raises(TypeError):
            keeper.following(value)
    with pytest.raises(RuntimeError, match="4, which is no Metric"):
        keeper.following("name")


def test_choices_may_name_an_enum(keeper):
    assert keeper.position("None") == 2
    with pytest.raises(TypeError):
        keeper.position(keeper.Metric.None_)


def test_python_and_cpp_have_the_same_constants_and_defaults(keeper):
    expected = (64, 'say "hé"', math.inf, keeper.Metric.manhattan)
    assert keeper.constants() == expected
    assert (keeper.MOST, keeper.GREETING, keeper.shapes.RATIOS[1], keeper.USUAL) == expected
    assert keeper.is_usual(keeper.Options())
    assert keeper.echo() == keeper.Options() == keeper.Bag().options


@pytest.fixture
def options(keeper):
    frame = keeper.shapes.Frame
    return keeper.Options(
        size=np.int8(3),
        metric="name",
        frame=frame(window="é\0"),
        frames=[frame(length=1), frame()],
        label="",
        weights=range(2),
        flags=(np.False_, True),
        lambda_=None,
    )


def test_every_field_crosses_in_both_directions(keeper, options):
    assert keeper.echo(options) == options != keeper.Options()
    assert keeper.echo(options) is not options
    assert keeper.echo_all([None, options], keeper.Span(start=1)) == (
        (None, options),
        keeper.Span(start=1, k=2),
    )
    assert (type(options.size), options.metric) == (int, keeper.Metric.name_)
    assert (repr(options.weights), options.flags) == ("(0.0, 1.0)", (False, True))


def test_an_inner_struct_changes_in_place_and_no_default_is_shared(keeper):
    options = keeper.Options()
    options.frame.length = 3
    assert keeper.stretch(np.ones(1), options).tolist() == [3]
    assert keeper.stretch(np.ones(1), keeper.Options(), "right").tolist() == [-25]


@pytest.mark.parametrize(
    ("name", "value", "error"),
    [
        ("size", 1.5, TypeError),
        ("size", None, TypeError),
        ("size", 2**63, ValueError),
        ("metric", "other", ValueError),
        ("frame", {}, TypeError),
        ("frames", [1], TypeError),
        ("label", "\ud800", ValueError),
        ("flags", [1], TypeError),
        ("sise", 1, AttributeError),
    ],
    ids=ascii,
)
def test_a_wrong_value_is_refused_on_assignment(keeper, name, value, error):
    options = keeper.Options()
    with pytest.raises(error, match=f"'{name}'"):
        setattr(options, name, value)
    assert options == keeper.Options()


def test_a_field_that_was_forced_or_never_set_stops_the_call(keeper):
    options = keeper.Options()
    object.__setattr__(options.frame, "length", "long")
    with pytest.raises(ValueError, match=r"Frame\.length must be int"):
        keeper.echo(options)
    with pytest.raises(AttributeError, match="size"):
        keeper.echo(keeper.Options.__new__(keeper.Options))
    with pytest.raises(AttributeError, match="cannot be deleted"):
        del options.size


def test_a_struct_describes_itself(keeper):
    frame = keeper.shapes.Frame
    assert repr(frame(length=2)) == "Frame(length=2, window='hann')"
    assert str(inspect.signature(keeper.Span).parameters["k"].default) == "2"
    assert "Attributes:\n    length: Its length." in inspect.getdoc(frame)
    with pytest.raises(TypeError, match="start"):
        keeper.Span()


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_a_struct_is_pickled_and_copied(options, protocol):
    pickled = pickle.dumps(options, protocol)
    assert pickle.loads(pickled) == copy.copy(options) == copy.deepcopy(options) == options
    assert b"_declared" not in pickled


def test_a_field_that_a_pickle_lacks_gets_its_default(keeper):
    frame = keeper.shapes.Frame.__new__(keeper.shapes.Frame)
    frame.__setstate__(({}, {"length": 3}))
    assert (frame.length, frame.window) == (3, "hann")


@pytest.mark.usefixtures("keeper")
def test_a_second_import_has_the_same_classes():
    program = """if True:
        import sys
        from unittest import mock
        with mock.patch.dict(sys.modules):
            import keeper as first
        import keeper
        assert keeper is not first and keeper.Options is first.Options and keeper.Bag is first.Bag
    """
    run(sys.executable, "-c", program, cwd=LIBRARIES)


def test_a_gradient_uses_the_struct_as_it_was(keeper):
    x, options = torch.ones(1, dtype=torch.float64, requires_grad=True), keeper.Options()
    y = keeper.stretch(x, options)
    options.frame.length = 0
    y.backward()
    assert x.grad.item() == 25


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
class TestUnderTheCompiler:
    @pytest.fixture(autouse=True)
    def _registered(self, keeper):
        import_module("keeper.torch")
        torch.compiler.reset()

    @pytest.mark.parametrize("dynamic", [None, True])
    def test_enums_and_structs_are_constants(self, keeper, options, dynamic):
        x, side = torch.ones(2, dtype=torch.float64, requires_grad=True), keeper.shapes.Side

        def function(x, options, mode):
            return keeper.stretch(keeper.stretch(x, options, mode))

        compiled = torch.compile(function, backend="aot_eager", fullgraph=True, dynamic=dynamic)
        for length, mode, sign in [(2, side.left, 1), (3, "right", -1), (4, side.right, -1)]:
            options.frame.length = length
            (gradient,) = torch.autograd.grad(compiled(x, options, mode).sum(), x)
            assert gradient.tolist() == [25 * length * sign] * 2

    def test_a_struct_can_be_made_within_the_function(self, keeper):
        def function(x):
            options = keeper.Options(metric="manhattan", weights=[1])
            options.frame.length = 7
            return keeper.stretch(x, options), options

        compiled = torch.compile(function, backend="aot_eager", fullgraph=True)
        x = torch.ones(1, dtype=torch.float64)
        assert compiled(x) == function(x)

    def test_a_call_with_an_object_breaks_the_graph(self, keeper):
        bag, holder, x = keeper.Bag([2]), keeper.Holder(np.ones(3)), torch.ones(1)
        for function in (lambda x: bag.scaled(x + 1), lambda x: x * keeper.size(holder)):
            with pytest.raises(Exception, match="an object of one of the library's classes"):
                torch.compile(function, backend="eager", fullgraph=True)(x)
            compiled = torch.compile(function, backend="eager")
            for _ in range(2):
                assert compiled(x) == function(x)
                bag.append(1)
