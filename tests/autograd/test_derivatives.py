"""Walks the runtime's declarations, so that a new operator is covered without a new test."""

import math
import random
import warnings
from functools import reduce

import pytest
import torch

import opsmith
from opsmith.autograd import grad, gradcheck
from opsmith_gen import typetable
from opsmith_gen.commands import checked_api
from support import RUNTIME_FILES

API = checked_api(RUNTIME_FILES, None)
SHAPES = [(), (1,), (3,), (3,), (2, 3), (3, 2), (3, 3), (1, 3), (2, 1, 3), (2, 3, 3), (0,), (2, 0)]
# Values for a parameter, by its name or else by its type.
VALUES = {
    "p": [2, 1, 0, 3, 0.5, -1.5, math.inf, -math.inf],
    "correction": [0, 0.5],
    "int": [0, 0, 1, 1, -1, 2, -2, 3],
    "float": [0.5, 1.5],
    "Scalar": [1, 2, -0.5, 0, 1.5],
    "bool": [False, True],
    "Size": [opsmith.Size([2])],
    "ScalarType": [opsmith.float64, opsmith.complex128],
    "Device": ["cpu"],
    "DeviceIndex": [0],
    "MemoryFormat": [opsmith.contiguous_format],
    "Layout": [opsmith.strided],
    "Generator": [None],
    "requires_grad": [False],
    "pin_memory": [False],
    "sparse_grad": [False],
}
INT_LISTS = [[0], [1], [-1], [3], [0, 1], [1, 0], [1, 2], [3, -1], [2, 3], [2, 0, 1], [2, 3, 3], []]
INDICES = [0, slice(1, None), (..., 1), (None, -1), [1, 1, 0], ([0, 1], [2, 2]), True, ()]
INDICES += [(slice(None), [2, 0]), [True, False, True], (slice(None, None, 2), None)]
# Finite differences cannot follow these: they draw numbers, or read memory that is no input's.
ONLY_AGAINST_TORCH = {"uniform_", "normal_", "as_strided"}
NEED_A_GPU = {"cuda", "cuda.index"}
# torch gives each of several values for one position the whole gradient, though only one stays.
ONLY_NUMERICALLY = {"__setitem__", "scatter.src"}
# torch lacks these, has no derivative for them, or silently gives no gradient.
ONLY_NUMERICALLY |= {"lift_fresh", "lazy_clone", "floor_divide", "linspace", "array_api_asarray"}
# torch has no derivative for the in-place forms of these.
OUT_OF_PLACE_IN_TORCH = {"asinh_", "acosh_", "atanh_"}
# torch takes the optional parameters of these only by name, and not as None.
BY_NAME_IN_TORCH = {"as_tensor", "contiguous", "cpu"}


def forms(wanted):
    return [
        pytest.param(
            function, signature, id=f"{function.path}-{signature.operator.schema.full_name}"
        )
        for function in API.functions
        for signature in function.signatures
        if wanted(signature.operator) and signature.operator.schema.full_name not in NEED_A_GPU
        if function.role in ("function", "method", "property")
        if not any(parameter.passing == "varargs" for parameter in signature.bound)
    ]


class Sampler:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.choose = self.random.choice
        self.generator = torch.Generator().manual_seed(seed)
        self.dtype = self.choose([torch.float64, torch.float64, torch.complex128])
        self.shape = self.choose(SHAPES)

    def some_shape(self):
        return self.shape if self.random.random() < 0.5 else self.choose(SHAPES)

    def tensor(self, name):
        shape = self.some_shape()
        if name == "index" or (name in ("start", "high") and self.random.random() < 0.8):
            return torch.randint(int(name == "high"), 2, shape, generator=self.generator)
        if name == "mask" or (name == "condition" and self.random.random() < 0.8):
            return torch.rand(shape, generator=self.generator) < 0.5
        dtype = self.dtype if self.random.random() < 0.9 else torch.float64
        values = torch.randn(shape[::-1], dtype=dtype, generator=self.generator)
        values = values.abs() + 0.3 if self.random.random() < 0.3 else values
        if dtype.is_complex and not values.is_complex():
            values = values + 0.2j  # The inverse functions have their cuts on the real axis.
        return values.to(dtype).permute(*reversed(range(len(shape))), *[[]] * (not shape))

    def value(self, name, type_, choices):
        if type_.is_optional:
            return None if self.random.random() < 0.4 else self.value(name, type_.required, choices)
        if choices or type_.name == "None":
            return self.choose(choices or [None])
        if typetable.is_int_list(type_):
            return self.choose(INT_LISTS)
        if type_.element:
            return [self.value(name, type_.element, ()) for _ in range(self.choose([1, 2, 3]))]
        if type_.name == "TensorOrScalar" and self.random.random() < 0.3:
            return self.choose(VALUES["Scalar"])
        if type_.name in ("Tensor", "TensorOrScalar", "Data"):
            return self.tensor(name)
        if type_.name == "Index":
            return self.choose(INDICES)
        return self.choose(VALUES.get(name) or VALUES[type_.name.replace("SymInt", "int")])


class Call:
    """A call as a function of its floating-point and complex tensors, for either package."""

    def __init__(self, function, signature, seed):
        sampler = Sampler(seed)
        self.function = function
        self.values = {
            p: sampler.value(p.name, p.type, p.choices)
            for p in signature.bound
            if p.name != "out" and (p.required or p.passing != "keyword" or seed % 2)
        }
        # Where it has no default, False says to pass no gradient on.
        self.values |= {p: True for p in self.values if p.name == "requires_grad" and p.required}
        self.inputs = []
        self._map(list(self.values.values()), self.inputs.append, None)

    def _map(self, value, on_input, package):
        if isinstance(value, list):
            return [self._map(item, on_input, package) for item in value]
        if isinstance(value, torch.Tensor):
            if value.is_floating_point() or value.is_complex():
                return on_input(value)
            return opsmith.from_dlpack(value) if package is opsmith else value
        is_constant = isinstance(value, opsmith.dtype | opsmith.memory_format | opsmith.layout)
        return getattr(torch, value.name) if is_constant and package is torch else value

    def leaves(self, package):
        return [package.from_dlpack(each).clone().requires_grad_() for each in self.inputs]

    def __call__(self, *tensors, package=opsmith):
        rest = iter(tensors)
        values = {
            p: self._map(v, lambda _: next(rest).clone(), package) for p, v in self.values.items()
        }
        named = {p for p in values if p.passing == "keyword"}
        if package is torch and self.function.name in BY_NAME_IN_TORCH:
            values = {p: value for p, value in values.items() if value is not None}
            named |= {p for p in values if not p.required}
        if package is torch and self.function.name == "prod":  # It takes one dimension, bare.
            values = {p: v[0] if type(v) is list and len(v) == 1 else v for p, v in values.items()}
        args = [value for p, value in values.items() if p not in named]
        kwargs = {p.name: value for p, value in values.items() if p in named}
        path = self.function.path
        if package is torch and self.function.name in OUT_OF_PLACE_IN_TORCH:
            path = path.removesuffix("_")
        callee = reduce(getattr, path.split("."), package)
        result = (
            callee.__get__(*args) if self.function.role == "property" else callee(*args, **kwargs)
        )
        results = result if isinstance(result, tuple) else (args[0] if result is None else result,)
        return [each for each in results if each.is_floating_point() or each.is_complex()]

    def __repr__(self):
        return f"{self.function.path}({ ({p.name: value for p, value in self.values.items()}) })"


def valid_calls(function, signature, count):
    found = []
    for seed in range(3000):
        call = Call(function, signature, seed)
        try:
            with opsmith.no_grad():
                results = call(*call.leaves(opsmith))
        except (ValueError, IndexError):
            continue
        if call.inputs:
            found.append((call, results))
        if len(found) == count:
            break
    assert len(found) >= 5, "too few calls are valid: add to VALUES"
    return found


def weighted_gradients(call, package, create_graph=False, leaves=None):
    leaves = leaves or call.leaves(package)
    results = [each for each in call(*leaves, package=package) if each.requires_grad]
    weights = [
        package.arange(each.numel(), dtype=package.float64).view(each.shape).cos()
        for each in results
    ]
    weights = [
        (w * (1 + 2j) if each.is_complex() else w).to(each.dtype)
        for w, each in zip(weights, results, strict=True)
    ]
    found = [None] * len(leaves)
    if results:
        found = package.autograd.grad(
            results, leaves, weights, create_graph=create_graph, allow_unused=True
        )
    return [
        package.zeros_like(leaf) if each is None else each
        for leaf, each in zip(leaves, found, strict=True)
    ]


def is_smooth(results):
    return results and all(bool((each.abs() < 1e3).all()) for each in results)


def torchs_gradients(call):
    """None if torch refuses the call, as it does with some that are valid here."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return weighted_gradients(call, torch)
    except (AttributeError, TypeError, RuntimeError, IndexError, ValueError):
        return None


@pytest.mark.parametrize(("function", "signature"), forms(lambda operator: operator.differentiable))
def test_a_derivative_agrees_with_finite_differences_and_torch(function, signature):
    name = signature.operator.schema.full_name
    against_torch = numerically = 0
    for number, (call, results) in enumerate(valid_calls(function, signature, 40)):
        if not is_smooth(results):
            continue
        ours = weighted_gradients(call, opsmith)
        if not is_smooth(ours):
            continue
        # torch's var and std count one element for `dim=[]`, though they reduce all.
        is_miscounted = name.partition(".")[0] in ("var", "std") and "'dim': []" in repr(call)
        theirs = None if name in ONLY_NUMERICALLY or is_miscounted else torchs_gradients(call)
        # torch's asarray silently cuts the graph for some arguments.
        if theirs is not None and (
            function.name != "asarray" or any(each.any() for each in theirs)
        ):
            against_torch += 1
            for actual, expected in zip(ours, theirs, strict=True):
                actual = torch.from_dlpack(actual.contiguous())
                torch.testing.assert_close(
                    actual, expected.resolve_conj(), msg=lambda m, c=call: f"{m}\n{c}"
                )
        is_precise = all(each.real.dtype == opsmith.float64 for each in results)
        if name not in ONLY_AGAINST_TORCH and is_precise and number < 16:
            numerically += 1
            assert gradcheck(call, call.leaves(opsmith), raise_exception=False), call

            def gradients(*leaves, call=call):
                return weighted_gradients(call, opsmith, True, leaves)

            assert gradcheck(gradients, call.leaves(opsmith), raise_exception=False), call
    assert against_torch >= 3 or name in ONLY_NUMERICALLY
    assert numerically >= 3 or name in ONLY_AGAINST_TORCH


def lacks_derivatives(operator):
    if operator.family.startswith("sparse"):
        return False  # These refuse what requires grad, which tests/layouts checks.
    schema = operator.schema
    takes = any(a.type.row.is_differentiable for a in schema.arguments)
    gives = any(part.type.base == "Tensor" for part in schema.effects)
    is_for_integers = any("float64" not in group.dtypes for group in operator.groups)
    return (
        takes
        and gives
        and not (operator.differentiable or operator.is_in_python or is_for_integers)
    )


@pytest.mark.parametrize(("function", "signature"), forms(lacks_derivatives))
def test_any_other_operator_takes_tensors_that_require_grad_and_passes_none_on(function, signature):
    for call, _ in valid_calls(function, signature, 5):
        leaves = call.leaves(opsmith)
        results = [each for each in call(*leaves) if each.requires_grad]
        assert signature.in_place or not results
        ones = [opsmith.ones_like(each) for each in results]
        assert set(grad(results, leaves, ones, allow_unused=True)) == {None}
