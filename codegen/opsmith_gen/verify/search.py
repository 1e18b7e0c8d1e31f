"""Finds arguments with which a call succeeds, since only such a call has a result to check."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache
from itertools import chain, islice
from random import Random

from .. import typetable
from ..model import sizes
from ..signatures.api import Parameter, Signature
from ..typetable.kinds import ArrayKind
from .calls import Arguments, Call, arranged, needed
from .examples import Given
from .process import Outcome
from .values import Array, Value, Values, variable

_SHAPES = ((2, 2), (2,), (1,), (2, 2, 2), (2, 2, 2, 2), (3, 3), (3,), (4,))
_USUAL_DTYPES = ("float32", "int64", "float64", "bool", "int32", "complex64")
_LETTERS = "xyzuvw"
_GUESSES = 200
_FITTING = 10

# Other values would end the same way.
_FINAL = ("TypeError", "NotImplementedError")


def _likeliest_dtype(parameter: Parameter, signature: Signature, kind: ArrayKind) -> str:
    operator = signature.operator
    name = parameter.argument.name
    groups = (g for g in operator.groups if name in (g.source.arguments if g.source else g.members))
    allowed = next((group.dtypes for group in groups), _USUAL_DTYPES)
    ordered = [*(each for each in _USUAL_DTYPES if each in allowed), *allowed]
    return next(filter(kind.has_dtype, ordered), "float32")


class Search:
    """Tries arguments for one signature, with arrays of one kind."""

    def __init__(
        self,
        signature: Signature,
        kind: ArrayKind,
        values: Values,
        random: Random,
        run: Callable[[Call], Outcome],
        examples: Callable[[], list[Given]],
    ) -> None:
        self._signature = signature
        self._values = values
        self._random = random
        self._run = run
        self._examples = cache(examples)
        self._parameters = [p for p in signature.bound if p.passing != "hidden"]
        self.models: dict[str, Array] = {}
        for index, parameter in enumerate(self._parameters):
            stem = _LETTERS[index] if index < len(_LETTERS) else f"x{index}"
            name = values.name("out" if signature.is_out(parameter) else stem)
            self.models[parameter.name] = Array(
                name, kind, _likeliest_dtype(parameter, signature, kind)
            )

    def success(self) -> Call | None:
        """A call with only the required arguments that succeeds, if one is found."""
        found, outcome = self._first_success(
            self._guesses([p for p in self._parameters if p.required])
        )
        return (
            None if outcome.error or outcome.type == "None" else arranged(self._signature, found, 0)
        )

    def arguments(self) -> Arguments:
        """A value for every parameter. Each optional one was tried with the required ones alone."""
        required = [p for p in self._parameters if p.required]
        base, outcome = self._first_success(self._guesses(required))
        found = dict(base)
        for parameter in self._parameters:
            if self._signature.is_out(parameter):
                found[parameter.name] = self._out(parameter, outcome)
            elif not parameter.required:
                rest = needed(self._signature, found, parameter)
                guesses = (
                    {**rest, parameter.name: value}
                    for value in chain(
                        self._fitting_beside(parameter, found), self._alone(parameter)
                    )
                )
                found[parameter.name] = self._first_success(guesses)[0][parameter.name]
        return found

    def _first_success(self, guesses: Iterable[Arguments]) -> tuple[Arguments, Outcome]:
        """The first guess that succeeds, or else the very first."""
        tried: dict[tuple[Value, ...], tuple[Arguments, Outcome]] = {}
        for guess in guesses:
            if (key := tuple(guess.values())) not in tried:
                outcome = self._run(arranged(self._signature, guess, 0))
                tried[key] = guess, outcome
                if not outcome.error or outcome.error in _FINAL:
                    return tried[key]
        return next(iter(tried.values()))

    def _right(self, parameter: Parameter, model: Array) -> list[Value]:
        found = self._values.right(parameter.type, parameter.choices, model)
        # Nothing follows from a success with None or an empty list.
        return [value for value in found if value.source not in ("None", "[]")] or found

    def _shaped(self, parameter: Parameter, shape: tuple[int, ...]) -> list[Value]:
        return self._right(parameter, replace(self.models[parameter.name], shape=shape))

    def _fitting(self, known: Arguments) -> Iterator[dict[str, sizes.Shape]]:
        """Shapes that `shapes` allows, by argument, beside the known values and the defaults."""
        numbers: dict[str, object] = {}
        for parameter in self._parameters:
            if typetable.is_int(parameter.type):
                source = (
                    known[parameter.name].source if parameter.name in known else parameter.default
                )
                numbers[parameter.argument.name] = int(source) if source and source.isdigit() else 1
        declared = self._signature.operator.shapes
        return sizes.fitting(declared, numbers) if declared.patterns else iter(())

    def _fitting_beside(self, parameter: Parameter, found: Arguments) -> Iterator[Value]:
        shapes = (each.get(parameter.argument.name) for each in self._fitting(found))
        return (self._shaped(parameter, shape)[0] for shape in shapes if shape is not None)

    def _from_examples(self, parameter: Parameter, given: Given) -> Value:
        described, model = given[parameter.name], self.models[parameter.name]
        if "shape" not in described:
            return Value(described["source"])
        shape, dtype = tuple(described["shape"]), described["dtype"]
        return variable(
            replace(model, shape=shape, dtype=dtype, example=(shape, described["source"]))
        )

    def _guesses(self, parameters: list[Parameter]) -> Iterator[Arguments]:
        for fit in islice(self._fitting({}), _FITTING):
            yield {
                p.name: self._shaped(p, fit.get(p.argument.name, _SHAPES[0]))[0] for p in parameters
            }
        for shape in _SHAPES:
            for others in (shape, shape[-1:]):
                yield {
                    p.name: self._shaped(p, others if index else shape)[0]
                    for index, p in enumerate(parameters)
                }
        # A number may do where only a tensor without dimensions would.
        for dtype in ("", "bool"):
            yield {p.name: self._number_or_array(p, dtype) for p in parameters}
        for given in self._examples():
            if all(p.name in given or p.type.declared for p in parameters):
                yield {
                    p.name: self._from_examples(p, given)
                    if p.name in given
                    else self._shaped(p, ())[0]
                    for p in parameters
                }
        for _ in range(_GUESSES):
            shape = self._random.choice(_SHAPES)
            yield {p.name: self._random_value(p, shape) for p in parameters}

    def _number_or_array(self, parameter: Parameter, dtype: str) -> Value:
        model = self.models[parameter.name]
        right = self._right(parameter, replace(model, dtype=dtype or model.dtype))
        return next((value for value in right if not value.arrays), right[0])

    def _alone(self, parameter: Parameter) -> Iterator[Value]:
        for shape in _SHAPES:
            yield self._shaped(parameter, shape)[0]
        yield from (
            self._from_examples(parameter, e) for e in self._examples() if parameter.name in e
        )
        for _ in range(_GUESSES // 4):
            yield self._random_value(parameter, self._random.choice(_SHAPES))

    def _random_value(self, parameter: Parameter, shape: tuple[int, ...]) -> Value:
        choice = self._random.choice
        model = self.models[parameter.name]
        if self._signature.operator.group_of(parameter.argument.name) is None:
            model = replace(model, dtype=choice([model.dtype, choice(_USUAL_DTYPES)]))
        model = replace(model, shape=choice([shape, shape, shape[-1:]]), fill=choice([1, 0]))
        right = self._right(parameter, model)
        return right[0] if all(value.arrays for value in right) else choice(right)

    def _out(self, parameter: Parameter, outcome: Outcome) -> Value:
        """Arrays like those that the call gave without `out=`."""
        value = self._right(parameter, self.models[parameter.name])[0]
        if len(outcome.arrays) != len(value.arrays):
            return value
        pairs = zip(value.arrays, outcome.arrays, strict=True)
        arrays = (replace(array, shape=shape, dtype=dtype) for array, (shape, dtype) in pairs)
        return value._replace(arrays=tuple(arrays))
