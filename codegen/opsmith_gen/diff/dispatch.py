"""Finds the overload that a call reaches, as Python and the binding do: by types alone."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from .. import typetable
from ..model.library import BINARY_OPERATORS
from ..samples.calls import AUGMENTED, RECEIVER, Call, Key, has_operator_syntax
from ..samples.values import arrays_in, leaves, python_value, takes
from ..signatures.api import Api, Function, Parameter, Signature
from ..signatures.deferral import obstacle
from ..typetable.kinds import OWN, ArrayKind
from ..typetable.samples import Plain, Sample

_MIRRORS = {"__lt__": "__gt__", "__le__": "__ge__", "__eq__": "__eq__", "__ne__": "__ne__"}
_MIRRORS |= {right: left for left, right in _MIRRORS.items()}


@dataclass(frozen=True, eq=False)
class Match:
    """A call, the overload that it reaches, and the parameter that takes each argument.

    `kind` is the kind of array that the call gives back.
    """

    call: Call
    signature: Signature
    parameters: Mapping[Key, Parameter]
    kind: ArrayKind

    @cached_property
    def keys(self) -> dict[str, Key]:
        """Where the call gives each of the schema's arguments. `out=` is none of those."""
        arguments = self.signature.operator.schema.arguments
        return {
            arguments[p.slot].name: key
            for key, p in self.parameters.items()
            if p.slot < len(arguments)
        }

    @cached_property
    def out(self) -> Key | None:
        """The argument that is written to in place of a new result."""
        if self.signature.in_place:
            return self.key_of(self.signature.bound[0])
        keys = (key for key, p in self.parameters.items() if self.signature.is_out(p))
        return next((key for key in keys if arrays_in(self.call[key])), None)

    def key_of(self, parameter: Parameter) -> Key | None:
        return next((key for key, p in self.parameters.items() if p is parameter), None)

    def value_of(self, parameter: Parameter) -> object:
        """What the kernel gets for a parameter, whether the call gives it or not."""
        given = [python_value(self.call[k]) for k, p in self.parameters.items() if p is parameter]
        if parameter.passing == "varargs":
            return tuple(given)
        default = parameter.argument.default
        value = given[0] if given else default and default.value
        type_ = parameter.type.required
        if isinstance(value, int) and typetable.repeats_one_int(type_):
            return (value,) * (type_.size or 0)
        return value

    def argument(self, name: str) -> object:
        """Like `value_of`, by the name in the schema."""
        slot = self.signature.operator.schema.index(name)
        return self.value_of(next(p for p in self.signature.bound if p.slot == slot))


class Target:
    """What one side does with calls that are spelt as calls of `spelling`, which it may lack."""

    def __init__(self, api: Api, functions: Mapping[str, Function], spelling: Function) -> None:
        self.spelling = spelling
        self.kinds: tuple[ArrayKind, ...] = (OWN,) if spelling.is_of_tensor else api.library.kinds
        self._classes = {
            *api.classes,
            *(a for t in api.library.types for a in t.declared.row.atoms),
        }
        self.signatures = self._overloads(functions, spelling.path)
        name = spelling.name
        # Python tries `a + b` after `a += b`, and `b > a` after `a < b`.
        second = f"__{BINARY_OPERATORS[AUGMENTED[name]]}__" if name in AUGMENTED else None
        second = _MIRRORS.get(name, second) if spelling.role == "operator" else None
        self.fallbacks = self._overloads(functions, f"{spelling.scope}.{second}") if second else ()

    @staticmethod
    def _overloads(functions: Mapping[str, Function], path: str) -> tuple[Signature, ...]:
        return functions[path].signatures if path in functions else ()

    def resolve(self, call: Call) -> Match | None:
        return next(self._matches(call), None)

    def _matches(self, call: Call) -> Iterator[Match]:
        for signature in self.signatures:
            if match := self._match(signature, call):
                yield match
        if not has_operator_syntax(self.spelling, call):
            return
        is_mirrored = self.spelling.name in _MIRRORS
        for signature in self.fallbacks:
            if not is_mirrored:
                if match := self._match(signature, call):
                    yield match
            elif self.takes(signature.bound[0], call[0]) and (
                match := self._match(signature, {RECEIVER: call[0], 0: call[RECEIVER]})
            ):
                this, other = match.parameters[RECEIVER], match.parameters[0]
                yield Match(call, signature, {RECEIVER: other, 0: this}, match.kind)

    def _match(self, signature: Signature, call: Call) -> Match | None:
        parameters = self.bind(signature, call)
        if parameters is None or missing(signature, parameters):
            return None
        kinds = {
            array.kind
            for key, parameter in parameters.items()
            if parameter.type.row.is_array
            for array in arrays_in(call[key])
        }
        if len(kinds) > 1:
            return None
        match = Match(call, signature, parameters, kinds.pop() if kinds else self.kinds[0])
        is_refused = match.kind.is_deferred and (obstacle(signature) or match.out is not None)
        return None if is_refused else match

    def bind(self, signature: Signature, call: Call) -> dict[Key, Parameter] | None:
        """The parameter for each argument, if each has one that takes it."""
        parameters: dict[Key, Parameter] = {}
        filled: set[str] = set()
        for key, value in call.items():
            parameter = parameter_at(signature, key)
            if parameter is None or not self.takes(parameter, value):
                return None
            if isinstance(key, str) and key in filled:
                return None
            parameters[key] = parameter
            filled.add(parameter.name)
        return parameters

    def takes(self, parameter: Parameter, value: Sample) -> bool:
        return takes(parameter.type, parameter.choices, value, self.kinds) and all(
            leaf.atom in self._classes
            for leaf in leaves(value)
            if isinstance(leaf, Plain) and leaf.is_own
        )


def parameter_at(signature: Signature, key: Key) -> Parameter | None:
    if isinstance(key, str):
        named = (p for p in signature.parameters if p.takes_keyword)
        return next((p for p in named if p.name == key), None)
    if key == RECEIVER:
        return signature.bound[0] if signature.has_self else None
    if signature.has_varargs:
        return signature.positional[0]
    return signature.positional[key] if key < len(signature.positional) else None


def missing(signature: Signature, given: Mapping[Key, Parameter]) -> tuple[str, ...]:
    names = {parameter.name for parameter in given.values()}
    return tuple(p.name for p in signature.parameters if p.required and p.name not in names)
