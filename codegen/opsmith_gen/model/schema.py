"""An operator's schema. `str()` of each part parses back to an equal part."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from ..names import cpp_name
from ..typetable.defaults import Constant, Fresh, Value
from ..typetable.types import TENSOR, Type

__all__ = [
    "TENSOR",
    "Alias",
    "Argument",
    "Constant",
    "Default",
    "Fresh",
    "Return",
    "Schema",
    "Type",
    "Value",
]


@dataclass(frozen=True, slots=True)
class Default:
    value: Value
    text: str = field(compare=False)


class Alias(NamedTuple):
    """An alias mark. `Tensor(a!)` has the label "a"; `Tensor!` has an empty one."""

    label: str
    mutable: bool
    after: str = ""

    def __str__(self) -> str:
        if not self.label:
            return "!"
        return f"({self.label}{'!' * self.mutable}{self.after and ' -> ' + self.after})"


def _marked(type_: Type, alias: Alias | None) -> str:
    return f"{type_.base}{alias or ''}{str(type_).removeprefix(type_.base)}"


@dataclass(frozen=True, slots=True)
class Argument:
    name: str
    type: Type
    alias: Alias | None = None
    default: Default | None = None
    keyword_only: bool = False
    positional_only: bool = False
    offset: int = field(default=0, compare=False)
    variadic: bool = False

    @property
    def mutable(self) -> bool:
        return self.alias is not None and self.alias.mutable

    def __str__(self) -> str:
        default = f"={self.default.text}" if self.default else ""
        type_ = f"{self.type.element}..." if self.variadic else _marked(self.type, self.alias)
        return f"{type_} {self.name}{default}"


@dataclass(frozen=True, slots=True)
class Return:
    type: Type
    name: str = ""
    alias: Alias | None = None
    offset: int = field(default=0, compare=False)

    def __str__(self) -> str:
        return f"{_marked(self.type, self.alias)} {self.name}".rstrip()


@dataclass(frozen=True, slots=True)
class Schema:
    namespace: str
    name: str
    overload: str
    arguments: tuple[Argument, ...]
    returns: tuple[Return, ...]

    @property
    def full_name(self) -> str:
        """The name that tells this overload from every other, such as `add.out`."""
        namespace = self.namespace and f"{self.namespace}::"
        return f"{namespace}{self.name}{self.overload and '.' + self.overload}"

    @property
    def default_kernel(self) -> str:
        return cpp_name("_".join(filter(None, [self.name, self.overload])))

    @property
    def outputs(self) -> tuple[Argument, ...]:
        """The arguments that make this an `.out` overload."""
        if not self.overload:
            return ()
        return tuple(a for a in self.arguments if a.keyword_only and a.mutable and not a.default)

    @property
    def effects(self) -> tuple[Argument | Return, ...]:
        """The results, and then the arguments that are written to but not returned."""
        returned = [self._marked_like(result) for result in self.returns]
        return (*self.returns, *(a for a in self.arguments if a.mutable and a not in returned))

    @property
    def makes_arrays(self) -> bool:
        """Whether it returns or writes to anything that a gradient could pass through."""
        writes = any(argument.mutable for argument in self.arguments)
        return writes or any(r.type.row.is_handle or r.type.holds_objects for r in self.returns)

    @property
    def writes_arrays(self) -> bool:
        return any(a.mutable and not a.type.holds_objects for a in self.arguments)

    @property
    def lenders(self) -> list[Argument]:
        """The objects whose memory a result is a view of."""
        labels = {r.alias.label for r in self.returns if r.alias and r.type.base == "Tensor"}
        return [
            a
            for a in self.arguments
            if a.type.holds_objects and a.alias and a.alias.label in labels
        ]

    @property
    def makes_views(self) -> bool:
        return any(self.viewed_argument(r) or self.possible_argument(r) for r in self.returns)

    @property
    def parts(self) -> tuple[Argument | Return, ...]:
        return (*self.arguments, *self.returns)

    def index(self, name: str) -> int:
        return [argument.name for argument in self.arguments].index(name)

    def argument(self, name: str) -> Argument:
        return self.arguments[self.index(name)]

    def returned_argument(self, result: Return) -> Argument | None:
        """The mutable argument that `result` always hands back, if it is one."""
        return None if self.accumulator(result) else self._marked_like(result)

    def accumulator(self, result: Return) -> Argument | None:
        """The mutable `Tensor?` that `result` is where the call gives it. Otherwise that is new."""
        argument = self._marked_like(result)
        is_optional = argument and argument.type == Type("optional", TENSOR)
        return argument if is_optional and result.type == TENSOR else None

    def _marked_like(self, result: Return) -> Argument | None:
        if result.alias and result.alias.mutable:
            for argument in self.arguments:
                if argument.alias and argument.alias[:2] == result.alias[:2]:
                    return argument
        return None

    def viewed_argument(self, result: Return) -> Argument | None:
        """The Tensor argument that `result` is a view of, if it is one."""
        if result.alias and not result.alias.mutable:
            for argument in self.arguments:
                if argument.alias and argument.alias.label == result.alias.label:
                    return argument if argument.type.base == "Tensor" else None
        return None

    def possible_argument(self, result: Return) -> Argument | None:
        """The argument that a result marked `(a|*)` may be."""
        label = result.alias.label if result.alias else ""
        marked = (a for a in self.arguments if a.alias and label == f"{a.alias.label}|*")
        return next(marked, None) if result.type == TENSOR else None

    def __str__(self) -> str:
        parts = [str(a) for a in self.arguments if a.positional_only]
        if parts:
            parts.append("/")
        parts += [str(a) for a in self.arguments if not a.positional_only and not a.keyword_only]
        if keywords := [str(a) for a in self.arguments if a.keyword_only]:
            parts += ["*", *keywords]
        returns = ", ".join(map(str, self.returns))
        if len(self.returns) != 1:
            returns = f"({returns})"
        return f"{self.full_name}({', '.join(parts)}) -> {returns}"
