"""A concrete call, and how Python spells it."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple, TypeAlias

from ..model.library import BINARY_OPERATORS, COMPARISONS, UNARY_OPERATORS
from ..names import unused
from ..signatures.api import Function
from ..typetable.dtypes import DEFAULT_DTYPE
from ..typetable.kinds import OWN, ArrayKind
from ..typetable.samples import EXPORTER, Array, Items, Plain, Sample

# Where an argument stands in a call: a position, or a keyword.
Key: TypeAlias = int | str
# The arguments in the order written. The object before the dot, if any, comes first.
Call: TypeAlias = Mapping[Key, Sample]
RECEIVER = -1

REFLECTED = {f"__r{stem}__": symbol for symbol, stem in BINARY_OPERATORS.items()}
AUGMENTED = {f"__i{stem}__": symbol for symbol, stem in BINARY_OPERATORS.items()}
_SYNTAX = {
    **{f"__{stem}__": f"{{0}} {s} {{1}}" for s, stem in (BINARY_OPERATORS | COMPARISONS).items()},
    **{name: f"{{1}} {symbol} {{0}}" for name, symbol in REFLECTED.items()},
    **{name: f"{{0}} {symbol}= {{1}}" for name, symbol in AUGMENTED.items()},
}
_UNARY_SYNTAX = {
    f"__{stem}__": f"{symbol}({{}})" if symbol.isalpha() else f"{symbol}{{}}"
    for symbol, stem in UNARY_OPERATORS.items()
}


class Example(NamedTuple):
    """A Python statement, and what each of its variables stands for."""

    source: str
    variables: tuple[tuple[str, str], ...] = ()


def receiver(function: Function) -> Sample:
    """An object of a member's class."""
    return function.owner.row.samples[0] if function.owner else Array(OWN)


def has_operator_syntax(function: Function, call: Call) -> bool:
    """Whether the call is written with a symbol: not if the other operand's class could step in."""
    if function.role != "operator" or 0 not in call:
        return False
    other = call[0]
    if isinstance(other, Plain):
        return other.atom in (
            "int",
            "float",
            "complex",
            "True",
            "False",
            "None",
            str(function.owner),
        )
    return isinstance(other, Array) and other.kind.is_own


class CallFormatter(NamedTuple):
    """Writes calls to a package. Names of arrays leave `kind` and the default dtype unsaid."""

    package: str
    kind: ArrayKind

    def example(self, function: Function, call: Call) -> Example:
        variables: dict[str, str] = {}
        sources = {key: self._spell(value, variables) for key, value in call.items()}
        owner = sources.pop(RECEIVER, self.package)
        arguments = ", ".join(f"{k}={s}" if isinstance(k, str) else s for k, s in sources.items())
        if has_operator_syntax(function, call):
            source = _SYNTAX[function.name].format(owner, arguments)
        elif function.role == "method" and function.name in _UNARY_SYNTAX and not arguments:
            source = _UNARY_SYNTAX[function.name].format(owner)
        elif function.role == "property":
            source = f"{owner}.{function.name}"
        elif function.role == "setter":
            source = f"{owner}.{function.name} = {arguments}"
        else:
            source = (
                f"{owner}.{function.name if RECEIVER in call else function.callee}({arguments})"
            )
        return Example(source, tuple(variables.items()))

    def _spell(self, value: Sample, variables: dict[str, str]) -> str:
        if isinstance(value, Items):
            items = ", ".join(self._spell(item, variables) for item in value.values)
            return f"({items})" if value.is_tuple else f"[{items}]"
        if isinstance(value, Array):
            name = unused("_".join(self._name_parts(value)), [self.package])
            variables[name] = self._describe(value)
            return name
        if value == EXPORTER:
            name = unused(value.source, [self.package])
            variables[name] = "an object of another library that has a __dlpack__ method"
            return name
        return f"{self.package}.{value.source}" if value.is_own else value.source

    def _name_parts(self, array: Array) -> Iterator[str]:
        yield array.letter
        usual = (self.kind.name, DEFAULT_DTYPE, "cpu")
        parts = (array.kind.name, array.dtype, array.device)
        yield from (part for part in parts if part not in usual)

    def _describe(self, array: Array) -> str:
        class_ = f"{self.package}.Tensor" if array.kind.is_own else array.kind.short_name
        place = "" if array.device == "cpu" else f" on {array.device}"
        return f"{class_} of {array.dtype}{place}, with shape {array.shape}"
