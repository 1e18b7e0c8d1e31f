"""Holds the example calls against the generated stubs, which know nothing of the comparison."""

import ast
import collections
import inspect
import re
import types
import typing
from collections.abc import Sequence

import numpy as np
from hypothesis import given, reject, settings
from hypothesis import strategies as st

from opsmith_gen.diff import compare
from opsmith_gen.emit import stubs

# Each type, with the defaults that it may have.
TYPES = {
    "Tensor": [],
    "Tensor?": ["None"],
    "TensorOrScalar": [],
    "Scalar": ["1", "2"],
    "int": ["0", "1"],
    "int?": ["None", "1"],
    "float": ["0.5"],
    "bool": ["True", "False"],
    "str": ["'up'"],
    "int[]": ["[]"],
    "int[2]": ["1"],
    "None": ["None"],
}
VALUES = ["x", "None", "1", "True", "0.5", "1j", "np.True_", "'up'", "'left'", "[1]", "[]"]
NAMES = "abc"


class Tensor:
    pass


SCOPE = {"np": np, "Sequence": Sequence, "Literal": typing.Literal, "Tensor": Tensor, "_bool": bool}
ARRAYS = collections.defaultdict(Tensor)


def is_instance(value, annotation):
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    if origin in (typing.Union, types.UnionType):
        return any(is_instance(value, member) for member in arguments)
    if origin is typing.Literal:
        return any(type(value) is type(choice) and value == choice for choice in arguments)
    if origin is Sequence:
        return isinstance(value, list | tuple) and all(is_instance(v, *arguments) for v in value)
    promotions = {None: type(None), float: int | float, complex: int | float | complex}
    return isinstance(value, promotions.get(annotation, annotation))


def run(overloads, source):
    """The result's type and each parameter's value, by the stub. None if it rejects the call."""
    arrays = {name: ARRAYS[name] for name in re.findall(r"\b[xy]\w*", source)}
    lib = types.SimpleNamespace(f=lambda *arguments, **keywords: (arguments, keywords))
    arguments, keywords = eval(source, {"np": np, "lib": lib, **arrays})
    for signature in overloads:
        try:
            bound = signature.bind(*arguments, **keywords)
        except TypeError:
            continue
        checks = [
            is_instance(value, parameter.annotation)
            for name, given in bound.arguments.items()
            for parameter in [signature.parameters[name]]
            for value in (given if parameter.kind is parameter.VAR_POSITIONAL else [given])
        ]
        if all(checks):
            bound.apply_defaults()
            return signature.return_annotation, repr(sorted(bound.arguments.items()))
    return None


def stub_overloads(api):
    found = []
    for node in ast.parse(stubs.emit(api)["_ops.pyi"]).body:
        if isinstance(node, ast.FunctionDef):
            node.decorator_list = []
            scope = dict(SCOPE)
            exec(compile(ast.Module([node], []), "stub", "exec"), scope)
            found.append(inspect.signature(scope["f"]))
    return found


@st.composite
def parameters(draw, name):
    type_ = draw(st.sampled_from(list(TYPES)))
    default = draw(st.sampled_from([None, *TYPES[type_]]))
    passing = draw(st.sampled_from([0, 1, 1, 1, 2]))
    choices = draw(st.sampled_from([None, ["up"], ["up", "down"]])) if type_ == "str" else None
    return passing, default, type_, name, choices


@st.composite
def signatures(draw):
    names = draw(st.lists(st.sampled_from(NAMES), unique=True))
    return [draw(parameters(name)) for name in names], draw(st.sampled_from(["int", "str"]))


@st.composite
def versions(draw):
    """Some overloads, and the same after a few edits."""
    old = draw(st.lists(signatures(), min_size=1, max_size=3))
    new = []
    for each, result in old:
        edited = [draw(st.just(p) | parameters(p[3])) for p in each]
        new.append(draw(st.sampled_from([(each, result), (edited, result), (each[::-1], result)])))
    return old, new[draw(st.integers(0, len(new) - 1)) :] + draw(st.lists(signatures(), max_size=1))


def entry(index, signature):
    each, result = signature
    groups = [sorted((p for p in each if p[0] == i), key=lambda p: bool(p[1])) for i in range(3)]
    only, usual, keywords = (
        [
            f"{type_} {name}{f'={default}' if default else ''}"
            for _, default, type_, name, _ in group
        ]
        for group in groups
    )
    parts = [*only, *(["/"] if only else []), *usual, *(["*"] if keywords else []), *keywords]
    choices = {p[3]: p[4] for p in each if p[4]}
    func = f"f.o{index}({', '.join(parts)}) -> {result}"
    return {"func": func, **({"choices": choices} if choices else {})}


calls = st.builds(
    lambda values, keywords: f"lib.f({', '.join([*values, *map('='.join, keywords.items())])})",
    st.lists(st.sampled_from(VALUES), max_size=3),
    st.dictionaries(st.sampled_from(NAMES), st.sampled_from(VALUES), max_size=2),
)


@settings(max_examples=120, deadline=None, derandomize=True, database=None)
@given(sides=versions(), others=st.lists(calls, min_size=10, max_size=10))
def test_shown_calls_are_true_and_no_break_is_missed(api_of, sides, others):
    try:
        old, new = (api_of(*(entry(i, s) for i, s in enumerate(side))) for side in sides)
    except ValueError:
        reject()
    changes = compare(old, new)
    old, new = stub_overloads(old), stub_overloads(new)
    for change in changes:
        before, after = (run(side, change.example.source) for side in (old, new))
        if change.effect == "stops":
            assert (before is None, after) == (False, None), change
        elif change.effect == "differs":
            assert None not in (before, after), change
            assert before != after, change
        else:
            assert (before, after is None) == (None, False), change
    if not any(change.is_break for change in changes):
        for source in others:
            if before := run(old, source):
                after = run(new, source)
                assert after, source
                assert after[0] == before[0], source
