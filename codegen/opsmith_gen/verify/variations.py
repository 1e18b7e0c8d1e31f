"""Turns arguments that work into calls that are right, and calls that are nearly right."""

import keyword
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from random import Random

from ..names import unused
from ..samples.calls import RECEIVER, Key
from ..signatures.api import Function, Parameter, Signature
from ..typetable.dtypes import DTYPES
from ..typetable.kinds import NUMPY
from .calls import Arguments, Call, Statement, arranged, needed, statement
from .operators import forms
from .values import Array, Value, Values, variable

_UNDECLARABLE_DTYPES = ("longdouble", "str_", "object_")
_OTHER_DTYPES_TRIED = 2


@dataclass
class Sampler:
    """Keeps a large library's run short: only the first parameter of each sort gets every value."""

    quota: int
    _seen: set[object] = field(default_factory=set)

    def pick(self, sort: object, values: list[Value], random: Random) -> list[Value]:
        is_first = sort not in self._seen
        self._seen.add(sort)
        return (
            values if is_first or len(values) <= self.quota else random.sample(values, self.quota)
        )


@dataclass(frozen=True)
class Variations:
    """`usual` has a value for every parameter, and `models` an array that would suit each."""

    function: Function
    signature: Signature
    usual: Arguments
    models: Mapping[str, Array]
    values: Values
    sampler: Sampler
    random: Random

    def statements(self) -> Iterator[Statement]:
        if self.function.role == "operator":
            yield from self._operations()
            return
        calls = [*self._receivers(), *self._dtypes()]
        if self.function.role == "setter":
            calls += self._substitutions(self.signature.parameters[0])
        elif self.function.role != "property":
            calls[:0] = [*self._arrangements(), *self._wrong_arities(), *self._wrong_names()]
            calls += [call for p in self.signature.parameters for call in self._substitutions(p)]
        yield from (statement(self.function, call, self.values) for call in calls)

    @property
    def _required(self) -> Arguments:
        return needed(self.signature, self.usual, None)

    def _placed(self, arguments: Arguments) -> dict[Key, Value]:
        """The call that passes by position all that it can."""
        given = [p.name in arguments for p in self.signature.parameters]
        return arranged(self.signature, arguments, [*given, False].index(False))

    def _arrangements(self) -> Iterator[Call]:
        yield self._placed(self._required)
        yield arranged(self.signature, self._required, 0)
        yield self._placed(self.usual)
        named = list(arranged(self.signature, self.usual, 0).items())
        self.random.shuffle(named)
        yield dict(sorted(named, key=lambda item: item[0] if isinstance(item[0], int) else 0))
        for parameter in self.signature.parameters:
            if not parameter.required:
                yield self._with(parameter, self.usual[parameter.name])

    def _wrong_arities(self) -> Iterator[Call]:
        for name in (p.name for p in self.signature.parameters if p.required):
            yield self._placed({n: v for n, v in self._required.items() if n != name})
        count = len(self.signature.positional)
        names = [p.name for p in self.signature.bound if p.required or p.passing != "keyword"]
        full = self._placed({name: self.usual[name] for name in names if name in self.usual})
        yield {**full, count: full[0] if self.signature.has_varargs else Value("1")}
        for parameter in self.signature.parameters[count : count + 1]:
            rest = {key: value for key, value in full.items() if key != parameter.name}
            yield {**rest, count: self.usual[parameter.name]}

    def _wrong_names(self) -> Iterator[Call]:
        shortest = self._placed(self._required)
        names = {parameter.name for parameter in self.signature.bound}
        yield {**shortest, unused("unknown", names): Value("1")}
        if "out" not in names and self.models:
            model = next(iter(self.models.values()))
            yield {**shortest, "out": variable(replace(model, name=self.values.name("out")))}
        if 0 in shortest:
            yield {**shortest, self.signature.parameters[0].name: shortest[0]}
        for index, parameter in enumerate(self.signature.parameters):
            name, value = parameter.argument.name, self.usual[parameter.name]
            is_refused = not parameter.takes_keyword or name != parameter.name
            if is_refused and not keyword.iskeyword(name):
                call = arranged(self.signature, {**self._required, parameter.name: value}, 0)
                rest = {k: v for k, v in call.items() if k not in (index, parameter.name)}
                yield {**rest, name: value}

    def _receivers(self) -> Iterator[Call]:
        call = self._placed(self._required)
        if RECEIVER not in call:
            return
        yield call
        for this in call[RECEIVER].arrays:
            yield {**call, RECEIVER: variable(replace(this, is_subclass=True))}
        if self.function.role == "method" and not self.function.name.startswith("__"):
            shifted = {k + 1 if isinstance(k, int) else k: value for k, value in call.items()}
            unbound = {RECEIVER: Value(f"{self.values.package}.{self.function.scope}"), **shifted}
            yield unbound
            yield {**unbound, 0: variable(replace(self.models["self"], kind=NUMPY))}

    def _dtypes(self) -> Iterator[Call]:
        """Each dtype for each set of arrays that must share one."""
        sets: dict[int | str, list[Parameter]] = {}
        for parameter in self.signature.bound:
            if parameter.name in self.usual and self.usual[parameter.name].arrays:
                group = self.signature.operator.group_of(parameter.argument.name)
                sets.setdefault(parameter.name if group is None else group, []).append(parameter)
        for members in sets.values():
            if self.usual[members[0].name].arrays[0].kind.shows_dtype:
                dtypes = [*self.values.dtypes, *_UNDECLARABLE_DTYPES]
            elif self.signature.operator.kernel:
                # No other kind shows its dtype to a checker, but each dtype has its own kernel.
                known = [name for name in self.values.dtypes if DTYPES[name].is_standard]
                dtypes = self.random.sample(known, _OTHER_DTYPES_TRIED)
            else:
                continue
            rest = needed(self.signature, self.usual, members[-1])
            for dtype in dtypes:
                changed = {p.name: self.usual[p.name].with_arrays(dtype=dtype) for p in members}
                yield self._placed({**rest, **changed})

    def _with(self, parameter: Parameter, value: Value) -> Call:
        arguments = {**needed(self.signature, self.usual, parameter), parameter.name: value}
        if self.random.random() < 0.5:
            return arranged(self.signature, arguments, 0)
        return self._placed(arguments)

    def _model(self, parameter: Parameter) -> Array:
        arrays = self.usual[parameter.name].arrays
        return arrays[0] if arrays else self.models[parameter.name]

    def _substitutions(self, parameter: Parameter) -> Iterator[Call]:
        model = self._model(parameter)
        right = self.values.right(parameter.type, parameter.choices, model)
        odd = self.values.odd(parameter, model)
        has_dtypes = self.signature.operator.group_of(parameter.argument.name) is not None
        is_varargs = parameter.passing == "varargs"
        sort = (parameter.type, parameter.choices, model.kind, has_dtypes, is_varargs)
        # Where overloads compete for an argument, what each takes matters most.
        tried = right if len(self.function.signatures) > 1 else right[-1:]
        tried = [*tried, *self.values.default(parameter), Value("None")]
        if parameter.type.row.is_array:
            usual = self.usual[parameter.name]
            tried += [usual.with_arrays(kind=kind) for kind in self.values.kinds]
        tried += self.sampler.pick(sort, [*right, *odd], self.random)
        yield from (self._with(parameter, value) for value in dict.fromkeys(tried))

    def _operations(self) -> Iterator[Statement]:
        (parameter,) = self.signature.parameters
        model = self._model(parameter)
        operands = [self.usual[parameter.name]]
        operands += self.values.right(parameter.type, parameter.choices, model)
        operands += self.values.odd(parameter, model)
        calls: list[Call] = [{RECEIVER: self.usual["self"], 0: operand} for operand in operands]
        own, *others = forms(self.function)
        # `x += y` through `+` gives a plain tensor, which a variable of a subclass cannot hold.
        tried = [(own, call) for call in [*calls, *self._receivers(), *self._dtypes()]]
        tried += [(form, call) for form in others for call in calls]
        for form, call in tried:
            if form.is_promised(call[0]):
                yield statement(self.function, call, self.values, form)
