"""Holds what an overload's page states against calls: see `signatures/facts.py`."""

import ast
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice, product
from typing import TypeAlias

from .. import typetable
from ..model import sizes
from ..model.library import Library
from ..model.rules import Apply
from ..signatures import facts
from ..signatures.api import Parameter, Signature
from ..typetable.dtypes import DTYPES
from ..typetable.kinds import ArrayKind
from .calls import Arguments, needed
from .process import Outcome
from .values import Value

# What is wrong, and the call that shows it.
Untruth: TypeAlias = tuple[str, Arguments]

_FITTING = 6
# The shapes of a sparse tensor, and of the tensors beside it.
_SPARSE_SHAPES = [((2, 2), (2, 2)), ((2, 2), (2,)), ((2, 2), ()), ((2, 2, 2), (2, 2, 2))]


def changed(arguments: Arguments, names: Mapping[str, Mapping[str, object]]) -> Arguments:
    """The arguments with other fields in the arrays of some."""

    def change(value: Value, fields: Mapping[str, object]) -> Value:
        arrays = (replace(array, **fields) for array in value.arrays)  # type: ignore[arg-type]
        return value._replace(arrays=tuple(arrays))

    return {name: change(value, names.get(name, {})) for name, value in arguments.items()}


@dataclass(frozen=True)
class Page:
    """`usual` has a value for every parameter. `on_gpu` converts an array, if there is a GPU."""

    library: Library
    signature: Signature
    kind: ArrayKind
    usual: Arguments
    on_gpu: str
    run: Callable[[Arguments], Outcome]

    def untruths(self) -> Iterator[Untruth]:
        operator = self.signature.operator
        if operator.foreign or operator.builtin or operator.is_of_struct or operator.formula:
            return
        required = needed(self.signature, self.usual, None)
        listed = facts.layouts(self.signature, self.library)
        if self.library.is_runtime and listed and self._arrays(required):
            yield from self._layouts(required, listed)
        # A failure means nothing unless a call that differs in one thing succeeds.
        if not self.run(required).error:
            yield from self._dtypes()
            yield from self._shapes(required)
        if facts.DENSE in listed or not listed:
            yield from self._devices(required)

    def _arrays(self, arguments: Arguments) -> list[Parameter]:
        given = (p for p in self.signature.bound if p.name in arguments)
        return [p for p in given if p.type.row.is_array and arguments[p.name].arrays]

    def _dtypes(self) -> Iterator[Untruth]:
        casts = self.signature.operator.follows_numpy and self.kind.shows_dtype
        for fact in facts.dtypes(self.signature, self.library):
            base = dict(needed(self.signature, self.usual, None))
            for each in fact.parameters:
                base |= {
                    **needed(self.signature, self.usual, each),
                    each.name: self.usual[each.name],
                }
            if self.run(base).error or len(self._arrays(base)) < len(fact.parameters):
                continue
            for dtype in filter(self._can_make, self.library.dtypes):
                calls = list(self._with_dtype(base, fact, dtype))
                success = next((call for call in calls if not self.run(call).error), None)
                if calls and success is None and dtype in fact.dtypes:
                    yield f"the page lists {dtype}, but {_raises(self.run(calls[0]))}", calls[0]
                elif success and not (dtype in fact.dtypes or casts):
                    yield f"the page does not list {dtype}, but the call succeeds", success

    def _with_dtype(self, base: Arguments, fact: facts.DTypes, dtype: str) -> Iterator[Arguments]:
        if not fact.parameters:
            if any(p.name == "dtype" and p.type.base == "ScalarType" for p in self.signature.bound):
                yield {**base, "dtype": Value(f"{self.library.name}.{dtype}")}
            return
        names = [parameter.name for parameter in fact.parameters]
        yield changed(base, {name: {"dtype": dtype} for name in names})
        # A kernel may demand that its untyped tensors agree with these.
        group_of = self.signature.operator.group_of
        names += [p.name for p in self._arrays(base) if group_of(p.argument.name) is None]
        yield changed(base, {name: {"dtype": dtype} for name in names})

    def _can_make(self, dtype: str) -> bool:
        """A recipe that starts from NumPy's array has only NumPy's dtypes."""
        has_more = "{scalar}" not in self.kind.recipe and DTYPES[dtype].is_standard
        return has_more or DTYPES[dtype].numpy is not None

    def _shapes(self, required: Arguments) -> Iterator[Untruth]:
        operator = self.signature.operator
        names = {p.argument.name: p.name for p in self._arrays(required)}
        fits = islice(sizes.fitting(operator.shapes, self._plain(required)), _FITTING)
        calls = [
            changed(required, {names[name]: {"shape": fit[name]} for name in fit if name in names})
            for fit in fits
        ]
        for call in [required, *calls] if operator.shapes.patterns else ():
            if not (outcome := self.run(call)).error:
                yield from ((text, call) for text in self._results(call, outcome))
        for pattern in (each for each in operator.shapes.patterns if each.argument in names):
            name = names[pattern.argument]
            shape = required[name].arrays[0].shape
            longer = [(*shape[:i], size + 1, *shape[i + 1 :]) for i, size in enumerate(shape)]
            for other in [(2, *shape), shape[1:] or shape, *longer]:
                call = changed(required, {name: {"shape": other}})
                if sizes.misfit(operator.shapes, self._plain(call)) and not self.run(call).error:
                    yield (
                        f"the page demands {pattern.text} of `{name}`, but the call succeeds",
                        call,
                    )

    def _results(self, call: Arguments, outcome: Outcome) -> Iterator[str]:
        operator = self.signature.operator
        if len(outcome.arrays) != len(operator.rules):
            return
        arguments = sizes.with_common_batch(operator.shapes, self._plain(call))
        for rule, (shape, _) in zip(operator.rules, outcome.arrays, strict=True):
            if rule and isinstance(rule.shape, Apply):
                with suppress(*sizes.REFUSALS):
                    if (said := sizes.evaluate(rule.shape, arguments)) != shape:
                        yield f"by the page a result has the shape {said}, but it has {shape}"

    def _plain(self, call: Arguments) -> dict[str, object]:
        """The arguments as the rules see them: shapes for arrays, and numbers."""
        found: dict[str, object] = {}
        for parameter in self.signature.bound:
            value = call.get(parameter.name) or Value(parameter.default or "None")
            with suppress(ValueError, SyntaxError):
                plain = value.arrays[0].shape if value.arrays else ast.literal_eval(value.source)
                found[parameter.argument.name] = tuple(plain) if isinstance(plain, list) else plain
        return found

    def _layouts(self, required: Arguments, listed: tuple[str, ...]) -> Iterator[Untruth]:
        known = typetable.enumerations()["Layout"]
        # Without a kernel for them, the binding refuses all sparse layouts in one place.
        for layout in known if self.signature.operator.sparse_kernel else known[1:2]:
            calls = list(self._with_layout(required, layout))
            success = next((call for call in calls if not self.run(call).error), None)
            if success is None and layout in listed:
                yield f"the page lists {layout}, but {_raises(self.run(calls[0]))}", calls[0]
            elif success and layout not in listed:
                yield f"the page does not list {layout}, but the call succeeds", success

    def _with_layout(self, required: Arguments, layout: str) -> Iterator[Arguments]:
        if layout == facts.DENSE:
            yield required
            return
        blocks = ", blocksize=(1, 1)" if layout.endswith(("bsr", "bsc")) else ""
        sparse = {"conversion": f".to_sparse(layout={self.library.name}.{layout}{blocks})"}
        names = [parameter.name for parameter in self._arrays(required)]
        targets = names[:1] if self.signature.in_place else names
        for name, (shape, others) in product(targets, _SPARSE_SHAPES):
            fields: dict[str, Mapping[str, object]] = {each: {"shape": others} for each in names}
            call = changed(required, fields | {name: sparse | {"shape": shape}})
            yield call
            # A matrix has two sparse dimensions.
            yield {key: Value("2") if each.source == "1" else each for key, each in call.items()}

    def _devices(self, required: Arguments) -> Iterator[Untruth]:
        listed = facts.devices(self.signature, self.library)
        names = [parameter.name for parameter in self._arrays(required)]
        calls = {"CPU": required}
        if self.on_gpu and names:
            calls["CUDA"] = changed(required, {name: {"conversion": self.on_gpu} for name in names})
        for device, call in calls.items():
            outcome = self.run(call)
            if outcome.error == "NotImplementedError" and (listed is None or device in listed):
                yield f"the page lists {device}, but {_raises(outcome)}", call
            elif not outcome.error and listed is not None and device not in listed:
                yield f"the page does not list {device}, but the call succeeds", call


def _raises(outcome: Outcome) -> str:
    return f"the call raises {outcome.error}: {outcome.message}"
