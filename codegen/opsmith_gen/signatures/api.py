"""A library as Python sees it. The emitters read this and decide nothing about it."""

from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from typing import Literal, NamedTuple, TypeAlias

from .. import typetable
from ..model.library import Library, Operator
from ..model.schema import Argument, Constant, Type, Value
from ..typetable.kinds import TORCH

# "self" and "hidden" parameters are not written in a call: the first is the object before the
# dot, and the second always has its default.
Passing: TypeAlias = Literal[
    "self", "positional_only", "positional", "varargs", "keyword", "hidden"
]
Role: TypeAlias = Literal["function", "method", "operator", "property", "setter", "constructor"]


class Parameter(NamedTuple):
    """`argument` is what the schema says, and `slot` its index there; `out=` follows the last."""

    name: str
    passing: Passing
    argument: Argument
    slot: int
    required: bool
    choices: typetable.Choices = ()

    @property
    def takes_keyword(self) -> bool:
        return self.passing in ("positional", "keyword")

    @property
    def type(self) -> Type:
        """The type of what the caller writes, which for varargs is one item."""
        type_ = self.argument.type
        return type_.element if self.passing == "varargs" and type_.element else type_

    @property
    def expected(self) -> str:
        return typetable.expected(self.type, self.choices)

    @property
    def default(self) -> str | None:
        """The default as Python source. A constant, such as `int64`, has no module before it."""
        default = self.argument.default
        return None if self.required or default is None else _source(default.value)


def _source(value: Value) -> str:
    if isinstance(value, Constant):
        return value.name
    if isinstance(value, tuple):
        return f"[{', '.join(map(_source, value))}]"
    if isinstance(value, float) and repr(value).endswith("inf"):
        return repr(value).replace("inf", "1e999")
    return ascii(value)


class ResultClass(NamedTuple):
    """The named tuple that holds an operator's named results."""

    name: str
    fields: tuple[str, ...]
    types: tuple[Type, ...]


@dataclass(frozen=True, eq=False)
class Signature:
    """One way to call one operator.

    Attributes:
        bound: Every parameter, those that the caller does not write included.
        out_name: The overload that a call with `out=` matches, if the signature has `out=`.
        in_place: The result is written to the first argument, which is returned.
    """

    operator: Operator
    bound: tuple[Parameter, ...]
    result_class: ResultClass | None = None
    out_name: str = ""
    in_place: bool = False

    @cached_property
    def parameters(self) -> tuple[Parameter, ...]:
        """The parameters that the caller writes, in order."""
        return tuple(p for p in self.bound if p.passing not in ("self", "hidden"))

    @cached_property
    def positional(self) -> tuple[Parameter, ...]:
        """Those of `parameters` that can be given by position."""
        return tuple(p for p in self.parameters if p.passing != "keyword")

    @property
    def has_self(self) -> bool:
        """Whether it has an object before the dot, which is then the first of `bound`."""
        return bool(self.bound) and self.bound[0].passing == "self"

    @property
    def has_varargs(self) -> bool:
        return any(p.passing == "varargs" for p in self.parameters)

    def is_out(self, parameter: Parameter) -> bool:
        return parameter.slot == len(self.operator.schema.arguments)

    @property
    def returns_self(self) -> bool:
        """Whether the one result is the object before the dot."""
        schema = self.operator.schema
        if self.has_self and len(schema.returns) == 1:
            returned = schema.returned_argument(schema.returns[0])
            return self.in_place or returned == self.bound[0].argument
        return False


@dataclass(frozen=True, eq=False)
class Function:
    """Anything with a name that Python can call or read, with its overloads in the order tried.

    An "operator" is a special method that gives `NotImplemented` for types that it does not take.
    `module` is empty for the package itself and for members of Tensor. A property that can be
    assigned to has a `setter`, which is not itself among the library's functions.
    """

    name: str
    role: Role
    module: str
    signatures: tuple[Signature, ...]
    setter: "Function | None" = None

    @property
    def is_member(self) -> bool:
        return self.role != "function"

    @property
    def path(self) -> str:
        """The name within the package, such as `linalg.det` or `Tensor.size`."""
        owner = "Tensor" if self.is_member else self.module
        return f"{owner}.{self.name}" if owner else self.name


def takes_name_of_torch(function: Function) -> bool:
    return "torch" in (function.module, function.path)


@dataclass(frozen=True)
class Api:
    """`classes` and `constants` are the names that the package exports from its `_types` module."""

    library: Library
    functions: tuple[Function, ...]
    result_classes: tuple[ResultClass, ...]
    classes: tuple[str, ...]
    constants: dict[str, str]

    @cached_property
    def submodules(self) -> tuple[str, ...]:
        return tuple(sorted(self.by_module.keys() - {""}))

    @cached_property
    def by_module(self) -> dict[str, list[Function]]:
        """The functions of each submodule, and under "" those of the package and of Tensor."""
        modules: dict[str, list[Function]] = {"": []}
        for function in self.functions:
            modules.setdefault(function.module, []).append(function)
        return modules

    @cached_property
    def result_names(self) -> frozenset[str]:
        return frozenset(record.name for record in self.result_classes)

    @cached_property
    def registers_with_torch(self) -> bool:
        """Whether it has the module `torch`. An operator or a submodule may have had the name."""
        return TORCH in self.library.kinds and not any(map(takes_name_of_torch, self.functions))

    @property
    def has_classes(self) -> bool:
        """Whether it has the module `_types`, which those for gradients and torch use too."""
        return bool(self.classes) or any(kind.has_gradients for kind in self.library.kinds)

    @cached_property
    def has_cuda_kernels(self) -> bool:
        return any(operator.cuda_kernel for operator in self.operators)

    @cached_property
    def has_sparse_kernels(self) -> bool:
        return any(operator.sparse_kernel and not operator.builtin for operator in self.operators)

    @cached_property
    def digest(self) -> str:
        """Of what both the stubs and the bindings depend on, so that an import can compare them."""
        operators = [
            (
                str(op.schema),
                op.module,
                op.symbol,
                sorted(op.variants),
                dict(op.choices),
                [g.dtypes for g in op.groups],
                [pattern.text for pattern in op.shapes.patterns],
                op.follows_numpy,
            )
            for op in self.operators
        ]
        return sha256(repr([self.library.arrays, operators]).encode()).hexdigest()[:16]

    @cached_property
    def entry_points(self) -> tuple[Function, ...]:
        """The functions and their setters."""
        return (*self.functions, *(f.setter for f in self.functions if f.setter))

    @cached_property
    def operators(self) -> tuple[Operator, ...]:
        """The operators that a call can reach."""
        return tuple({s.operator: None for f in self.entry_points for s in f.signatures})
